"""Compares what was published with what was played."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import chess

from edge import events, pipeline
from edge.capture.source import Frame
from edge.events import Entry
from edge.games.chess.game import ChessGame, Setup
from edge.games.chess.pgn import Scoresheet, games_in
from edge.log import EventLog
from edge.state import shared_length

Line = tuple[str, ...]


def record(frames: Iterable[Frame], fen: str | None = None) -> list[Entry]:
    log = EventLog("evaluate")
    pipeline.play_out(frames, ChessGame(Setup(chess.Board(fen) if fen else None)), log)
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
    sheet = Scoresheet()
    before: Line = ()
    for entry in entries:
        sheet.add(entry)
        after = tuple(sheet.parts[-1].moves) if sheet.parts else ()
        yield entry, before, after
        before = after


def withdrawn(entries: Iterable[Entry]) -> int:
    """Moves that were published and later removed, by a take-back too."""
    revised = (each for each in lines_told(entries) if isinstance(each[0].event, events.Revision))
    return sum(len(before) - shared_length(before, after) for _, before, after in revised)


@dataclass
class Score:
    plies: int
    right: int
    perfect: bool
    moves: list[str]
    published: int = 0
    withdrawn: int = 0
    first_told: dict[int, float] = field(default_factory=dict)  # the time, by index of true ply


def score(entries: Sequence[Entry], fen: str, true: Sequence[str], stops: Sequence[int]) -> Score:
    """No move is right if the game is told from another position than `fen`."""
    parts = [part for sheet in games_in(entries) for part in sheet.parts]
    moves = parts[0].moves if parts and parts[0].fen.split()[0] == fen.split()[0] else []
    right = plies_right(moves, list(true), stops)
    result = Score(len(true), right, right == len(true) == len(moves) and len(parts) == 1, moves)
    result.withdrawn = withdrawn(entries)
    for entry, before, after in lines_told(entries):
        if isinstance(entry.event, events.Move | events.Revision):
            kept = shared_length(before, after)
            result.published += len(after) - kept
            for ply in range(kept, min(len(after), right)):
                if after[ply] == moves[ply]:
                    result.first_told.setdefault(ply, entry.t)
    return result
