"""Follows one game: a pure function of readings and time, with no pixels and no I/O.

It keeps rival histories and decides how far the best can be trusted: enough to be told, which
can be corrected, or enough to be confirmed, which cannot.
"""

from collections.abc import Sequence
from dataclasses import replace

import chess
import numpy as np

from edge.arrays import Mask
from edge.games.chess.evidence import SQUARES, Witness, by_square
from edge.games.chess.positions import Position
from edge.games.chess.reading import EMPTY, SYMBOLS, Reading
from edge.games.chess.search import MARGIN, Line, Search

# Leads over the best rival, in nats.
TELL_LEAD, REVISE_LEAD, BREAK_LEAD, CONFIRM_LEAD = 1.5, 2.0, 5.0, 6.0
FADE, FADED = 1.5, 7.0  # an old rival that nothing disproves must not block confirming for ever

UNEXPLAINED = 10.0  # a line that leaves this much of a reading unexplained tells nothing new
RESTING_HAND_S = 1.5
CONFIRM_S = 0.4

_AROUND = np.array([[chess.square_distance(a, b) <= 1 for b in SQUARES] for a in SQUARES])


class Tracker:
    def __init__(self, lines: Sequence[Line], lasting: Reading | None) -> None:
        """Whatever misfits in the `lasting` reading is taken to be a misreading, not a move."""
        self.lines = sorted(lines, key=lambda line: line.cost)
        self._witness = Witness()
        if lasting:
            self._witness.weigh(lasting)
            self._witness.settle()
        self.misfit = 0.0
        self._leading_since = 0.0
        self._unexplained = 0.0
        self._seen = np.ones(64, bool)
        self._hand = np.zeros(64, bool)
        self._pawns = np.zeros(64, bool)

    @property
    def best(self) -> Line:
        return self.lines[0]

    @property
    def is_puzzled(self) -> bool:
        """Whether a square has changed in a way that the best line does not explain."""
        return self._unexplained >= UNEXPLAINED / 2

    def observe(self, t: float, reading: Reading, moving: Mask, told: Position) -> None:
        before = self.best
        evidence = self._witness.weigh(replace(reading, hidden=np.maximum(reading.hidden, moving)))
        self.lines = Search(evidence, told).extend(self.lines)
        best = self.best
        if best.position is not before.position:
            self._leading_since = t
            self.lines = sorted(map(self._faded, self.lines), key=lambda line: line.cost)
        evidence = best.facing.apply(evidence)
        contents = best.position.contents
        self._unexplained = float(evidence.fresh_misfit[SQUARES, contents].sum())
        self.misfit = float(evidence.misfit[SQUARES, contents].sum())
        self._seen = evidence.seen
        self._hand = by_square(reading.hidden)[best.facing.squares] > 0.5
        kinds = by_square(reading.chances).argmax(axis=1)[best.facing.squares]
        self._pawns = np.isin(kinds, [SYMBOLS.index("P"), SYMBOLS.index("p")])

    def lead(self, position: Position) -> float:
        """How much better the best line through the position is than the best that avoids it."""
        costs = {line.position.follows(position): line.cost for line in reversed(self.lines)}
        return costs.get(False, MARGIN) - costs.get(True, MARGIN)

    def worth_telling(self, t: float, told: Position, final: bool) -> Position:
        """The furthest position on the best line that the record should now reach."""
        best = self.best.position
        if best is told or self._unexplained > UNEXPLAINED:
            return told
        reached = fork = best.fork_with(told)
        if fork is not told and self.lead(told) > (0 if final else -REVISE_LEAD):
            return told
        for position in best.since(fork.depth):
            if self.lead(position) < (
                BREAK_LEAD if position.resumes else 0.2 if final else TELL_LEAD
            ):
                break
            if position is best and not self._is_let_go(t, final):
                break
            reached = position
        # Lifting the piece that has just moved is not yet a take-back.
        lifted = fork is not told and not self._seen[told.touched].all()
        return (
            told if reached is fork and (reached is not best or lifted) and not final else reached
        )

    def is_sure(self, position: Position, moving: Mask) -> bool:
        """Whether the move that led here is beyond doubt, and complete."""
        if self.lead(position) < CONFIRM_LEAD:
            return False
        best = self.best.position
        if position is not best:
            reply = best.ancestor(position.depth + 1)
            return self._unexplained < UNEXPLAINED and self.lead(reply) >= TELL_LEAD
        complete = not (self._may_be_begun(position) or self._hand_is_near(moving))
        return complete and not self.is_puzzled and self._seen[best.touched].all()

    def is_confirmed(self, t: float, position: Position, moving: Mask) -> bool:
        held = position is not self.best.position or t - self._leading_since >= CONFIRM_S
        return held and self.is_sure(position, moving)

    def _is_let_go(self, t: float, final: bool) -> bool:
        rested = final or t - self._leading_since >= RESTING_HAND_S
        seen = self._seen[self.best.position.touched].all()
        return bool(seen and (rested or not self._hand_is_near(None)))

    def _hand_is_near(self, moving: Mask | None) -> bool:
        best = self.best
        hand = self._hand if moving is None else self._hand | by_square(moving)[best.facing.squares]
        touched = best.position.touched
        return bool((_AROUND[touched[best.position.contents[touched] != EMPTY]] & hand).any())

    def _may_be_begun(self, position: Position) -> bool:
        """A rook before its king castles, or a pawn not yet swapped."""
        move, before = position.move, position.before
        if not (move and before):
            return False
        if move.promotion:
            return bool(self._pawns[move.to_square])
        rook = int(before.contents[move.from_square])
        for castling in before.board.generate_castling_moves():
            changes = before.changes(castling)
            if (
                castling != move
                and move.from_square in changes
                and changes.get(move.to_square) == rook
            ):
                return True
        return False

    def _faded(self, line: Line) -> Line:
        best = self.best.position
        is_old = best.depth - line.position.fork_with(best).depth >= 2
        return (
            replace(line, cost=min(line.cost + FADE, FADED))
            if is_old and line.cost < FADED
            else line
        )
