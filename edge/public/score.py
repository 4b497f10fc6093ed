"""A game as the public gets it: the main line alone, cheap to extend, to store and to write.

A hall makes hundreds of moves a second, so nothing here plays through a game for one more move.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import chess

from edge import events
from edge.state import shared_length


class Ply(NamedTuple):
    uci: str
    san: str
    spent: float | None = None
    left: float | None = None


class Part(NamedTuple):
    """An unbroken run of legal moves."""

    number: int
    fen: str
    plies: tuple[Ply, ...] = ()
    skipped: int = 0  # plies of the table's part that lie before it, if some never arrived

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(ply.uci for ply in self.plies)


@dataclass(frozen=True)
class Score:
    id: str
    variant: str = "standard"
    parts: tuple[Part, ...] = (Part(1, chess.STARTING_FEN),)
    fen: str = chess.STARTING_FEN
    tags: Mapping[str, str] = field(default_factory=dict)
    date: str | None = None
    first_tags: Mapping[str, str] | None = None  # as they stood when it ceased to be blank
    result: str | None = None
    reason: str | None = None
    t: float | None = None  # since when the player to move has been thinking, if that is known

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        """What `vars` gave, after a trip through JSON."""
        parts = (
            Part(number, fen, tuple(map(Ply._make, plies)), skipped)
            for number, fen, plies, skipped in stored["parts"]
        )
        return cls(**{**stored, "parts": tuple(parts)})

    @property
    def ply(self) -> int:
        return self.parts[-1].skipped + len(self.parts[-1].plies)

    @property
    def has_moves(self) -> bool:
        return any(part.plies for part in self.parts)

    @property
    def is_blank(self) -> bool:
        return not self.has_moves and self.result in (None, "*")

    def board(self, fen: str | None = None) -> chess.Board:
        return chess.Board(fen or self.fen, chess960=self.variant == "chess960")

    def after(self, event: events.Event, t: float | None) -> "Score":
        """A Move is trusted. A Revision that is not legal raises ValueError."""
        return self._after(event, t)._named()

    def continued(self, part: Part) -> "Score":
        return replace(self, parts=(*self.parts, part), fen=part.fen, t=None)

    def restated(self, number: int, fen: str | None, moves: Sequence[str]) -> "Score":
        """With these as all the moves of that part. Those that it had already keep their times."""
        earlier = tuple(part for part in self.parts if part.number < number)
        old = next((part for part in self.parts if part.number == number), Part(number, ""))
        fen = fen or old.fen
        kept = shared_length(old.moves, moves) if fen == old.fen and not old.skipped else 0
        is_extended = old == self.parts[-1] and 0 < kept == len(old.plies)
        board, plies = self.board(self.fen if is_extended else fen), list(old.plies[:kept])
        for ply in () if is_extended else plies:
            board.push(chess.Move.from_uci(ply.uci))
        for uci in moves[kept:]:
            move = legal_move(board, uci)
            plies.append(Ply(move.uci(), board.san_and_push(move)))
        parts = (*earlier, Part(number, fen, tuple(plies)))
        return replace(self, parts=parts, fen=board.fen(), t=None)._named()

    def summary(self) -> dict[str, Any]:
        """In the form of a table's own, less what only its links need."""
        part = self.parts[-1]
        return {
            "game_id": self.id,
            "variant": self.variant,
            "part": part.number,
            "start_fen": part.fen,
            "moves": part.moves,
            "san": tuple(ply.san for ply in part.plies),
            "last_move": part.plies[-1].san if part.plies else None,
            "fen": self.fen,
            "turn": "black" if " b " in self.fen else "white",
            "tags": self.tags,
            "result": self.result,
            "reason": self.reason,
        }

    def _after(self, event: events.Event, t: float | None) -> "Score":
        part = self.parts[-1]
        match event:
            case events.GameStarted():
                parts = (Part(1, event.fen),)
                return Score(self.id, event.variant, parts, event.fen, self.tags, event.date, t=t)
            case events.Move():
                spent = None if t is None or self.t is None or t < self.t else round(t - self.t, 1)
                plies = (*part.plies, Ply(event.uci, event.san, spent))
                return replace(self, parts=self._with(plies), fen=event.fen, t=t)
            case events.ClockTime() if part.skipped < event.ply <= self.ply:
                at = event.ply - part.skipped - 1
                timed = part.plies[at]._replace(left=event.seconds)
                plies = (*part.plies[:at], timed, *part.plies[at + 1 :])
                return replace(self, parts=self._with(plies))
            case events.Revision():
                return replace(self.restated(part.number, None, event.moves), t=t)
            case events.PositionSet():
                return self.continued(Part(event.part, event.fen))
            case events.Tags():
                return replace(self, tags={**self.tags, **event.tags})
            case events.GameEnded():
                return replace(self, result=event.result, reason=event.reason)
            case events.GameResumed():
                return replace(self, result=None, reason=None, t=None)
        return self

    def _with(self, plies: tuple[Ply, ...]) -> tuple[Part, ...]:
        return (*self.parts[:-1], self.parts[-1]._replace(plies=plies))

    def _named(self) -> "Score":
        is_due = self.first_tags is None and not self.is_blank
        return replace(self, first_tags=self.tags) if is_due else self


def legal_move(board: chess.Board, uci: str) -> chess.Move:
    if not (move := board.parse_uci(uci)):
        raise ValueError("a null move")
    return move
