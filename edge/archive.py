"""The games in a data folder: the PGN files, and whatever the journal holds beyond them."""

import io
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chess.pgn

from edge.errors import InputError
from edge.games.chess.pgn import Scoresheet
from edge.journal import Journal
from edge.storage import DataDir

FILES_MARK = "pgn"  # the PGN files hold every event up to this mark

# Each starts with a plain character, for which `re` scans far faster than for a choice.
_TAG, _COMMENT, _VARIATION = map(re.compile, (r'\[\w+\s+".*', r"\{[^}]*\}", r"\([^()]*\)"))
_MOVE = re.compile(r"[a-hKQRBNO](?<![\w=-].)\w*")


@dataclass(frozen=True)
class Listing:
    game_id: str
    date: str
    white: str
    black: str
    result: str
    plies: int


class Archive:
    """It can be read while the daemon runs."""

    def __init__(self, folder: DataDir) -> None:
        self._folder, self._journal = folder, Journal(folder.journal, only_reads=True)
        self._unwritten = self._journal.games_changed_after(self._journal.mark(FILES_MARK) or 0)
        self._files: set[str] = set()
        with suppress(FileNotFoundError):
            names = (name for name in os.listdir(folder.games) if name[0] != ".")  # noqa: PTH208
            self._files = {name.removesuffix(".pgn") for name in names if name.endswith(".pgn")}

    def ids(self) -> list[str]:
        """Oldest first."""
        return list(self.newest())[::-1]

    def newest(self, before: str | None = None) -> Iterator[str]:
        """Newest first, and only as far as is asked for."""
        ids = self._candidates()
        ids = ids[: ids.index(before)] if before in ids else ids
        return filter(self._exists, reversed(ids))

    def find(self, name: str) -> str:
        """By its id, by a part of it that no other has, or as `last`."""
        ids = self._candidates()
        alike = [name] if name in ids else [each for each in ids if name and name in each]
        found = list(islice(self.newest(), 1) if name == "last" else filter(self._exists, alike))
        if len(found) != 1:
            cause = f"{len(found)} games match" if found else "no game matches"
            raise InputError(f"{cause} {name!r} in {self._folder.root}; see `tablesight games`")
        return found[0]

    def pgn(self, game_id: str) -> str:
        if game_id in self._files and game_id not in self._unwritten:
            return self._path(game_id).read_text("utf-8-sig", errors="replace")
        return self._fold(game_id)

    def listings(self, ids: list[str]) -> Iterator[Listing]:
        for game_id in ids:
            text = self.pgn(game_id)
            # The last part has the result. Its moves would only be skipped, and slowly.
            head = text[text.rfind('\n[Event "') + 1 : text.rfind('"]') + 2]
            tags = chess.pgn.read_headers(io.StringIO(head)) or chess.pgn.Headers()
            names = ("Date", "White", "Black", "Result")
            date, white, black, result = (tags.get(name, "?") for name in names)
            yield Listing(game_id, date, white, black, result, _plies(text))

    def delete(self, game_id: str) -> None:
        latest = self._journal.latest_game()
        if latest and latest[0].game_id == game_id and self._folder.is_claimed():
            raise InputError(f"{game_id} is the running table's latest game; start a new one first")
        try:
            if self._folder.journal.exists():
                Journal(self._folder.journal).delete(game_id)
        except sqlite3.Error as error:
            raise InputError(f"{self._folder.journal}: {error}") from error
        if game_id in self._files:
            self._path(game_id).unlink()
            self._files.remove(game_id)

    def _candidates(self) -> list[str]:
        """Oldest first, by the journal's order where there is one: a Pi's clock may be wrong."""
        journaled = self._journal.game_ids()
        return sorted(self._files.difference(journaled)) + journaled

    def _exists(self, game_id: str) -> bool:
        """A board that was only set up is no game."""
        return game_id in self._files or bool(self._fold(game_id))

    def _path(self, game_id: str) -> Path:
        return self._folder.games / f"{game_id}.pgn"

    def _fold(self, game_id: str) -> str:
        sheet = Scoresheet.of(self._journal.game(game_id))
        return "" if sheet.is_blank else sheet.pgn()


def _plies(pgn: str) -> int:
    """Counted in the text, since playing through 10,000 games would take minutes."""
    return len(_MOVE.findall(_VARIATION.sub("", _COMMENT.sub("", _TAG.sub("", pgn)))))
