"""Compares what was published with what was played."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import chess

from edge import events, pipeline
from edge.capture.source import Frame
from edge.events import Entry
from edge.games.chess.game import ChessGame
from edge.games.chess.pgn import Scoresheet, games_in
from edge.log import EventLog

Line = tuple[str, ...]


def record(frames: Iterable[Frame], fen: str | None = None) -> list[Entry]:
    log = EventLog("evaluate")
    pipeline.play(frames, ChessGame(given=chess.Board(fen) if fen else None), log)
    log.close()
    return list(log.follow())


def plies_right(moves: Sequence[str], true: Sequence[str], stops: Sequence[int]) -> int:
    """The plies before the first error. Between two `stops`, any order of the same moves counts."""
    for start, end in pairwise(stops):
        if sorted(moves[start:end]) != sorted(true[start:end]):
            agreeing = (at for at in range(start, end) if moves[at : at + 1] != true[at : at + 1])
            return next(agreeing)
    return len(true)


def lines_told(entries: Iterable[Entry]) -> Iterator[tuple[Entry, Line, Line]]:
    """Each entry, with the moves of the present part before and after it."""
    sheet, before = Scoresheet(), ()  # type: tuple[Scoresheet, Line]
    for entry in entries:
        sheet.add(entry)
        after = tuple(sheet.parts[-1].moves) if sheet.parts else ()
        yield entry, before, after
        before = after


@dataclass(frozen=True)
class Score:
    plies: int
    right: int
    perfect: bool
    published: int
    withdrawn: int
    first_told: dict[int, float]  # when each true ply was first published
    moves: list[str]


def score(entries: Sequence[Entry], true: Sequence[str], stops: Sequence[int]) -> Score:
    parts = [part for sheet in games_in(entries) for part in sheet.parts]
    moves = parts[0].moves if parts else []
    right = plies_right(moves, list(true), stops)
    perfect = right == len(true) == sum(len(part.moves) for part in parts) and len(parts) == 1
    published, withdrawn, first_told = 0, 0, {}  # type: tuple[int, int, dict[int, float]]
    for entry, before, after in lines_told(entries):
        if isinstance(entry.event, events.Move | events.Correction):
            kept = next(
                (at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b),
                min(len(before), len(after)),
            )
            withdrawn += len(before) - kept
            published += len(after) - kept
            for ply in range(kept, min(len(after), right)):
                if after[ply] == moves[ply]:
                    first_told.setdefault(ply, entry.t)
    return Score(len(true), right, perfect, published, withdrawn, first_told, moves)
