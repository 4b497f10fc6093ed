"""Tells a path through the tree of positions as events, and mends what it has told."""

import math
from collections.abc import Callable, Iterator
from itertools import takewhile

import chess

from edge import events
from edge.events import Event
from edge.games.chess.positions import Position, variant_of
from edge.games.chess.starts import Start


class Record:
    """A game is told in parts: each is an unbroken run of legal moves."""

    def __init__(self, game_id: str, start: Start) -> None:
        self.game_id, self._start = game_id, start
        self.told = self.confirmed = start.root
        self.part = 0  # none until the game has started
        self.first = self.last = start.root  # of the present part

    @property
    def plies(self) -> int:
        return self.last.depth - self.first.depth

    @property
    def unconfirmed(self) -> list[Position]:
        return self.last.since(self.confirmed.depth)

    def holds(self, position: Position) -> bool:
        """Whether legal moves lead there from the start of this part."""
        steps = position.since(self.first.depth)
        return position.follows(self.first) and all(step.is_recordable for step in steps)

    def begin(self, position: Position) -> Event:
        self._open_part(position)
        board, kind = position.board, self._start.kind if position is self._start.root else "camera"
        return events.GameStarted(self.game_id, board.fen(), variant_of(board), kind)

    def take_up(self, position: Position, part: int, confirmed: int) -> None:
        """All this has been told already."""
        self.told = self.last = position
        self.part, self.confirmed = part, position.ancestor(confirmed)

    def extend(
        self, position: Position, lead: Callable[[Position], float], unordered: range
    ) -> Iterator[Event]:
        """Tell the steps to a position that follows the last one told."""
        for step in position.since(self.told.depth):
            self.told = step
            assert step.before
            if step.is_recordable:
                yield from self._go_on_from(step.before)
                yield self._move(step, lead(step), step.depth in unordered)
            elif self.part and (event := self._irregularity(step)):
                yield event

    def revise(self, position: Position, taken_back: bool) -> Iterator[Event]:
        """Leave the path told, for as much of the way to the position as the part can hold."""
        self.told = fork = position.fork_with(self.told)
        # Otherwise only a break is undone, or the next move opens a part.
        if not fork.follows(self.last):
            yield from self._restate(fork if taken_back else position, taken_back)

    def restore(self, position: Position) -> Iterator[Event]:
        """Go back to a line that was told earlier."""
        if position is not self.last:
            yield from self._restate(position, taken_back=False)

    def _restate(self, position: Position, taken_back: bool) -> Iterator[Event]:
        if not position.follows(self.first):
            return
        steps = list(takewhile(lambda step: step.is_recordable, position.since(self.first.depth)))
        self.told = self.last = steps[-1] if steps else self.first
        self.confirmed = self.confirmed.fork_with(self.last)
        revision = events.Takeback if taken_back else events.Correction
        yield revision(self.game_id, tuple(map(_uci, steps)), self.last.board.fen())

    def confirm(self, position: Position) -> Event:
        self.confirmed = position
        return events.Confirmed(self.game_id, position.depth - self.first.depth)

    def _open_part(self, position: Position) -> None:
        self.part += 1
        self.first = self.last = self.confirmed = position

    def _go_on_from(self, position: Position) -> Iterator[Event]:
        if not self.part:
            yield self.begin(position)
        elif position is not self.last:
            breaks = [step.broken for step in position.since(self.last.depth) if step.broken]
            reason = breaks[0].detail if breaks else "The board went back to an earlier position"
            self._open_part(position)
            yield events.PositionSet(self.game_id, position.board.fen(), reason, self.part)

    def _move(self, step: Position, lead: float, unordered: bool) -> Event:
        self.last = step
        confidence = round(1 / (1 + math.exp(-lead)), 3)
        fen = step.board.fen()
        return events.Move(
            self.game_id, self.plies, _uci(step), _san(step), fen, confidence, unordered
        )

    def _irregularity(self, step: Position) -> Event | None:
        if step.broken and step.broken.kind != "illegal":
            return None
        reason = step.broken.detail if step.broken else f"{_san(step)} in an illegal position"
        squares = tuple(chess.square_name(square) for square in step.touched)
        return events.IllegalPosition(self.game_id, reason, squares, step.board.board_fen())


def _uci(step: Position) -> str:
    assert step.move
    return step.move.uci()


def _san(step: Position) -> str:
    assert step.before and step.move
    return step.before.board.san(step.move)
