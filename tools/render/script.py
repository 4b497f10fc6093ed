"""What people do at a table, and when: hands, pieces and the room, with no pixels."""

import math
from dataclasses import dataclass, field

import chess
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats

AWAY = 4.5  # squares beyond the board's edge, where a hand is out of the way


def centre_of(square: chess.Square) -> Floats:
    return np.array([chess.square_file(square) + 0.5, chess.square_rank(square) + 0.5, 0])


@dataclass(frozen=True)
class Change:
    """From `lifted_t` the piece on `origin` is in a hand; from `t` the pieces stand as `after`."""

    lifted_t: float
    t: float
    origin: chess.Square | None
    target: chess.Square | None
    after: chess.BaseBoard
    side: chess.Color


@dataclass(frozen=True)
class Spell:
    """Something that happens to the whole picture, and builds up from `start` to `end`."""

    kind: str  # blocked, lamp, shadow or nudge
    start: float
    end: float
    amount: Floats

    def progress(self, t: float) -> float:
        return min(max((t - self.start) / (self.end - self.start), 0), 1)


@dataclass
class Hand:
    """The fingertips' path. Their height is above the top of a piece."""

    home: Floats
    times: list[float] = field(default_factory=list)
    points: list[Floats] = field(default_factory=list)

    def at(self, t: float) -> Floats | None:
        """None while the hand is away."""
        index = int(np.searchsorted(self.times, t))
        if not 0 < index < len(self.times):
            return None
        start, end = self.points[index - 1 : index + 1]
        if start is end is self.home:
            return None
        share = (t - self.times[index - 1]) / (self.times[index] - self.times[index - 1])
        arc = np.array([0, 0, min(float(np.linalg.norm(end - start)) / 3, 0.9)]) * np.sin(
            np.pi * share
        )
        return np.asarray(start + (end - start) * share**2 * (3 - 2 * share) + arc)


class Script:
    """Each method adds to the end of the script. `pace` stretches every gesture."""

    def __init__(self, rng: Generator, start: chess.BaseBoard, pace: float = 1) -> None:
        self.rng, self.pace, self.t = rng, pace, 0.6
        self.changes = [Change(0, 0, None, None, _placement(start), chess.WHITE)]
        self.spells: list[Spell] = []
        homes = {chess.WHITE: (6, -AWAY, 0.5), chess.BLACK: (2, 8 + AWAY, 0.5)}
        self.hands = {side: Hand(np.array(home)) for side, home in homes.items()}

    @property
    def pieces(self) -> chess.BaseBoard:
        return self.changes[-1].after

    def wait(self, seconds: float) -> None:
        self.t += seconds

    def reach(self, side: chess.Color, square: chess.Square, height: float = 0) -> None:
        hand = self.hands[side]
        if not hand.points or hand.points[-1] is hand.home:
            self.t = max(self.t, hand.times[-1] + 0.01 if hand.times else 0)
            self._go(hand, hand.home, 0)
        elif self.t > hand.times[-1]:
            self._go(hand, hand.points[-1], 0)
        target = centre_of(square) + np.array([0, 0, height])
        self._go(hand, target, self._travel(hand, target))
        self._go(hand, target, self.rng.uniform(0.08, 0.18) * self.pace)

    def leave(self, side: chess.Color) -> float:
        """Returns when the fingertips cross the edge of the board."""
        hand = self.hands[side]
        if self.t > hand.times[-1]:
            self._go(hand, hand.points[-1], 0)
        start = self.t
        self._go(hand, hand.home, self._travel(hand, hand.home))
        moments = np.linspace(start, self.t, 30)[1:]
        return float(next(t for t in moments if (at := hand.at(t)) is None or not 0 < at[1] < 8))

    def carry(
        self,
        side: chess.Color,
        origin: chess.Square | None,
        target: chess.Square | None,
        after: chess.BaseBoard | None = None,
    ) -> None:
        """Move one piece, or take one off or put one on. The hand stays where it ends."""
        if after is None:
            assert origin is not None
            after = _placement(self.pieces)
            piece = after.remove_piece_at(origin)
            if target is not None:
                after.set_piece_at(target, piece)
        if origin is not None:
            self.reach(side, origin)
        lifted_t = self.t
        if target is not None:
            self.reach(side, target)
        put_t = max(self.hands[side].times[-2], lifted_t)
        self.changes.append(Change(lifted_t, put_t, origin, target, _placement(after), side))

    def cut_to(self, pieces: chess.BaseBoard) -> None:
        """The pieces change with no hand seen, as behind someone who blocks the view."""
        self.changes.append(Change(self.t, self.t, None, None, _placement(pieces), chess.WHITE))

    def spell(self, kind: str, seconds: float, *amount: float) -> None:
        """It starts now, and play goes on meanwhile."""
        self.spells.append(Spell(kind, self.t, self.t + seconds, np.array(amount)))

    def _travel(self, hand: Hand, target: Floats) -> float:
        distance = float(np.linalg.norm(target - hand.points[-1]))
        return (0.16 + 0.1 * math.sqrt(distance)) * self.rng.uniform(0.85, 1.25) * self.pace

    def _go(self, hand: Hand, point: Floats, seconds: float) -> None:
        self.t += seconds
        hand.times.append(self.t)
        hand.points.append(point)


def _placement(board: chess.BaseBoard) -> chess.BaseBoard:
    return chess.BaseBoard(board.board_fen())
