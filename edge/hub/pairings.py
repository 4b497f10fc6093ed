"""Who plays where, from a PGN or CSV file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import chess.pgn

from edge.commands import one_line
from edge.errors import InputError

MAX_BYTES = 10_000_000
MAX_BOARDS = 2000

_PLAYER_TAGS = [
    f"{s}{t}" for s in ("White", "Black") for t in ("", "Elo", "Title", "FideId", "Team")
]
_TAGS = ("Event", "Site", "Date", "TimeControl", *_PLAYER_TAGS)
_COLUMNS = {name.lower(): name for name in (*_TAGS, "Round", "Board", "Table")} | {
    **dict.fromkeys(("bo", "bd", "boardno", "boardnumber"), "Board"),
    **dict.fromkeys(("tableid", "tablename", "tableno", "tablenumber"), "Table"),
    **dict.fromkeys(("whiteplayer", "whitename"), "White"),
    **dict.fromkeys(("blackplayer", "blackname"), "Black"),
    **{"whiterating": "WhiteElo", "blackrating": "BlackElo", "rd": "Round"},
}
_NOBODY = ("", "bye", "not paired", "-")


@dataclass(frozen=True)
class Pairing:
    round: str | None
    board: int
    table: str | None  # a name, or the number that ends one
    tags: dict[str, str]


def number_in(name: str) -> int | None:
    """As in `7`, `t007` or `hall2-7`, but not in a name made from a serial number."""
    found = re.fullmatch(r"(?:\D*|.*[-_ ])(\d{1,4})", name)
    return int(found[1]) if found else None


def round_label(name: str) -> str:
    """`Round 3` and `3` are the same round."""
    found = re.fullmatch(r"(?:round|rd|r)?\W*(\d{1,4})(?:\.0)?", name, re.IGNORECASE)
    return str(int(found[1])) if found else name


def read(path: Path) -> list[Pairing]:
    """Of every round that the file holds."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise ValueError(f"a pairings file holds at most {MAX_BYTES // 10**6} MB")
        is_pgn = re.search(r'^\s*\[(White|Event)\s+"', text, re.MULTILINE)
        return _pairings(_games(text) if is_pgn else _rows(text))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: save it as CSV UTF-8, or as PGN in UTF-8") from error
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from error


def _games(text: str) -> Iterator[tuple[str, Mapping[str, str]]]:
    stream = io.StringIO(text)
    for index, tags in enumerate(iter(lambda: chess.pgn.read_headers(stream), None), 1):
        known = {name: text for name, text in tags.items() if text.strip("?. ")}
        if "White" in known or "Black" in known:
            yield f"game {index}", {"White": "?", "Black": "?", **known}


def _rows(text: str) -> Iterator[tuple[str, Mapping[str, str]]]:
    """The header is the first row that names both colours, with whichever delimiter."""
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        if header := next(
            (row for row in map(_columns, rows) if {"White", "Black"} <= {*row}), None
        ):
            break
    else:
        raise ValueError("no row names the columns; head them such as Board,White,Black")
    for row in rows:
        if any(map(str.strip, row[len(header) :])):
            hint = f"put a name that holds {delimiter!r} in quotes"
            raise ValueError(f"line {rows.line_num} has more cells than the header; {hint}")
        if _columns(row) != header:
            yield f"line {rows.line_num}", dict(zip(header, row, strict=False))


def _columns(row: list[str]) -> list[str]:
    return [_COLUMNS.get(re.sub(r"[\W_]", "", cell).lower(), "") for cell in row]


def _pairings(records: Iterator[tuple[str, Mapping[str, str]]]) -> list[Pairing]:
    found: list[Pairing] = []
    counts: Counter[str | None] = Counter()
    seen: dict[tuple[str | None, str], str] = {}
    round_name = None  # a merged cell names it only in its first row
    for where, given in records:
        cells = {name: one_line(text)[:255] for name, text in given.items() if text.strip()}
        if both := re.fullmatch(r"(\d+)\.(0*[1-9]\d*)(\.\d+)*", cells.get("Round", "")):
            cells = {"Board": both[2], **cells, "Round": both[1]}
        is_paired = not any(cells.get(side, "").lower() in _NOBODY for side in ("White", "Black"))
        if "Round" in cells and (is_paired or round_label(cells["Round"]).isdecimal()):
            round_name = round_label(cells["Round"])
        if not is_paired:
            continue
        counts[round_name] += 1
        if counts[round_name] > MAX_BOARDS:
            raise ValueError(f"a round holds at most {MAX_BOARDS} boards")
        table, board = (re.sub(r"[.,]0*$", "", cells.get(name, "")) for name in ("Table", "Board"))
        if board and not number_in(board):
            raise ValueError(f"{where}: the board must be a number, not {board!r}")
        table = table or ("" if board.isdecimal() else board)
        number = number_in(board or table) or counts[round_name]
        for place in (f"board {number}", f"table {table or number}"):
            if (first := seen.setdefault((round_name, place), where)) != where:
                raise ValueError(f"{where}: {place} is in {first} too; give each its own Board")
        found.append(Pairing(round_name, number, table or None, _tags(cells)))
    if not found:
        raise ValueError("it holds no pairing with both a White and a Black")
    return found


def _tags(cells: dict[str, str]) -> dict[str, str]:
    """Spreadsheets rewrite numbers and dates. The table knows the date anyway."""
    tags = {name: cells[name] for name in _TAGS if name in cells}
    for name in [name for name in tags if name.endswith(("Elo", "FideId"))]:
        tags[name] = re.sub(r"[.,]00?$|[.,' ]", "", tags[name])
        if not tags[name].isdecimal():
            del tags[name]
    if not re.fullmatch(r"[\d?]{4}\.[\d?]{2}\.[\d?]{2}", tags.get("Date", "")):
        tags.pop("Date", None)
    return tags
