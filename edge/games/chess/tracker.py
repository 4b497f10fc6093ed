"""Follows one game: a pure function of readings and time, with no pixels and no I/O.

It keeps rival histories and decides how far the best can be trusted: enough to be told, which
is quick and may be corrected, or enough to be confirmed, which others act on.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edge.arrays import Ints, Mask
from edge.games.chess.evidence import AROUND, SQUARES, Witness, by_square
from edge.games.chess.positions import Position
from edge.games.chess.reading import EMPTY, PAWNS, Reading
from edge.games.chess.search import MARGIN, Line, Search

# Leads over the best rival, in nats.
TELL_LEAD, REVISE_LEAD, RESUME_LEAD, CONFIRM_LEAD = 1.5, 2.0, 5.0, 6.0
FADE, FADED = 1.5, 7.0  # an old rival that nothing disproves must not block confirming for ever

# Misfits, in nats.
ONE_SQUARE, TWO_SQUARES = 5.0, 8.5
MOST_DOUBT = 5.0

# Chances that a square is hidden. The lower counts only if something reaches in beside it.
HAND, FINGERS = 0.3, 0.02

RESTING_HAND_S = 1.5
PUZZLED_S = 3.0
CONFIRM_S = 0.3  # from when the piece was let go


class Tracker:
    def __init__(self, lines: Sequence[Line], witness: Witness | None = None) -> None:
        self.lines = sorted(lines, key=lambda line: line.cost)
        self.witness = witness or Witness()
        # Of the best line, in the latest reading.
        self.misfit = self.usual_misfit = self._unexplained = 0.0
        self.seen, self._hand, self._fingers, self._pawns = np.zeros((4, 64), bool)
        self._is_pinched = False  # the piece that has moved last, from beyond the edge
        self.expected: str | None = None  # a move that is whole when it is seen
        self._leading_t, self._let_go_t, self._puzzled_t = 0.0, np.inf, np.inf

    @property
    def best(self) -> Line:
        return self.lines[0]

    @property
    def contents_as_read(self) -> Ints:
        return self.best.facing.as_read(self.best.position.contents)

    @property
    def fits_badly(self) -> bool:
        return self._puzzled_t < np.inf

    @property
    def is_waiting_for_hand(self) -> bool:
        return self._let_go_t == np.inf

    def observe(self, t: float, reading: Reading, moving: Mask, told: Position) -> None:
        before = self.best
        at_rest = replace(reading, hidden=np.maximum(reading.hidden, moving))
        evidence = self.witness.weigh(at_rest, self.contents_as_read)
        hesitation = float((1 - by_square(reading.sides).max(axis=1)) @ evidence.seen)
        doubt = min(self.usual_misfit, MOST_DOUBT) + max(hesitation - 1, 0)
        self.lines = Search(evidence, told, doubt).extend(self.lines)
        best = self.best
        if best.position is not before.position:
            self._leading_t, self._let_go_t = t, np.inf
            self.lines = sorted(map(self._faded, self.lines), key=lambda line: line.cost)
        evidence, contents = best.facing.apply(evidence), best.position.contents
        self.misfit = float(evidence.misfit[SQUARES, contents].sum())
        self._unexplained = float(evidence.fresh_misfit[SQUARES, contents].sum())
        is_unsettled = self.misfit > TWO_SQUARES + 2 * self.usual_misfit
        self._puzzled_t = min(self._puzzled_t, t) if is_unsettled else np.inf
        self.usual_misfit += min(self.misfit - self.usual_misfit, TWO_SQUARES) / 6
        self.seen = evidence.seen
        hidden = by_square(reading.hidden)[best.facing.squares]
        self._hand, self._fingers = hidden > HAND, hidden > FINGERS
        self._pawns = np.isin(by_square(reading.chances).argmax(axis=1)[best.facing.squares], PAWNS)

    def tick(self, t: float, moving: Mask, reached_into: Mask) -> None:
        """For every frame, read or not, while waiting for the hand to let go."""
        if self._is_in_view():
            squares = self.best.facing.squares
            fingers, moving = by_square(reached_into)[squares] & self._fingers, by_square(moving)
            self._is_pinched = bool(fingers[self._landings()].any())
            if not (self._is_pinched or self._is_near_the_piece(self._hand | moving[squares])):
                self._let_go_t = t

    def rule(self, position: Position, was_played: bool) -> None:
        """A person says whether the move that led here was played."""
        lines = [line for line in self.lines if line.position.follows(position) == was_played]
        fallback = position if was_played else position.before or position
        lines = lines or [Line.at(fallback, facing=self.best.facing)]
        self.lines = [replace(line, cost=line.cost - lines[0].cost) for line in lines]

    def is_puzzled(self, t: float) -> bool:
        """Whether even the best line has fitted the board badly for a while."""
        return t - self._puzzled_t >= PUZZLED_S

    def lead(self, position: Position) -> float:
        """How much better the best line through the position is than the best that avoids it."""
        through = (line.cost for line in self.lines if line.position.follows(position))
        avoiding = (line.cost for line in self.lines if not line.position.follows(position))
        return next(avoiding, MARGIN) - next(through, MARGIN)

    def worth_telling(self, t: float, told: Position, final: bool) -> Position:
        """The furthest position on the best line that the record should now reach."""
        best = self.best.position
        if best is told or self.fits_badly:
            return told
        reached = fork = best.fork_with(told)
        if fork is not told and self.lead(told) > (0 if final else -REVISE_LEAD):
            return told
        rested = final or t - self._leading_t >= RESTING_HAND_S
        is_held = self._is_pinched or self._is_near_the_piece(self._hand)
        is_put_down = self._is_in_view() and (rested or not is_held)
        for position in best.since(fork.depth):
            is_doubtful = self.lead(position) < (0 if final else TELL_LEAD)
            if is_doubtful or (position is best and not is_put_down):
                break
            if position.resumes and self._lead_over_unbroken(position) < RESUME_LEAD:
                break
            reached = position
        if reached is fork and not final:
            # Lifting the piece that has just moved is not yet a take-back.
            is_undone = fork is best and self.seen[told.touched].all()
            return fork if is_undone else told
        return reached

    def is_sure(self, position: Position) -> bool:
        """Whether the move that led here is beyond doubt, and complete."""
        best, unexplained = self.best.position, max(self._unexplained, self.best.account.paid.sum())
        if position is best:
            complete = (
                self._let_go_t < np.inf and unexplained < ONE_SQUARE and not self.may_be_begun()
            )
            return bool(complete and self.lead(position) >= CONFIRM_LEAD)
        if unexplained >= TWO_SQUARES or self.lead(position) < CONFIRM_LEAD:
            return False
        reply = best.ancestor(position.depth + 1)
        return reply.move is not None and self.lead(reply) >= TELL_LEAD

    def is_confirmed(self, t: float, position: Position) -> bool:
        held = position is not self.best.position or t - self._let_go_t >= CONFIRM_S
        return held and self.is_sure(position)

    def _lead_over_unbroken(self, position: Position) -> float:
        """A new part cannot be withdrawn, so a legal explanation must be well behind."""
        rivals = (line.cost for line in self.lines if line.position.breaks < position.breaks)
        return next(rivals, MARGIN)

    def _is_in_view(self) -> bool:
        return bool(self.seen[self.best.position.touched].all())

    def _landings(self) -> Ints:
        position = self.best.position
        return np.asarray(position.touched[position.contents[position.touched] != EMPTY])

    def _is_near_the_piece(self, squares: Mask) -> bool:
        return bool((AROUND[self._landings()] & squares).any())

    def may_be_begun(self) -> bool:
        """A rook before its king castles, or a pawn not yet swapped."""
        position = self.best.position
        if position.move and position.move.uci() == self.expected:
            return False
        is_pawn = position.move and position.move.promotion and self._pawns[position.move.to_square]
        return bool(is_pawn) or position.may_start_castling

    def _faded(self, line: Line) -> Line:
        best = self.best.position
        if line.cost < FADED and best.depth - line.position.fork_with(best).depth >= 2:
            return replace(line, cost=min(line.cost + FADE, FADED))
        return line
