"""Watches the pieces apart from the rules: for set-up positions, gestures and a robot's guard.

Like the tracker it goes by change, from the last position that was sure.
"""

from collections.abc import Iterator

import numpy as np

from edge.arrays import Floats, Ints
from edge.events import Gesture
from edge.games.chess.decoding import decode
from edge.games.chess.evidence import by_square, visibility
from edge.games.chess.kings import Kings
from edge.games.chess.orientation import Facing, Orientation, guess_quarters, quarters_to_a8
from edge.games.chess.reading import KINGS, QUEENS, SIDES, SYMBOLS, Reading, Sight
from edge.games.chess.view import View

Bearing = tuple[Orientation, Facing]

SURE = 0.8
REARRANGED = 10  # squares; with more changed, what stood there before says nothing
# The odds of a piece that has appeared, against one that was lifted. Sets have spare queens.
NEWCOMER, SPARE_QUEEN = 0.01, 0.3


class Onlooker:
    def __init__(self) -> None:
        self.view: View | None = None
        self.calm_t = np.inf  # since when no hand has been seen and nothing has moved
        self._bearing: Bearing | None = None
        self._sure: Ints | None = None
        self._sides, self._sides_then = np.zeros((2, 64), int)
        self._touched = np.zeros(64, bool)
        self.kings = Kings()
        self.is_gesturing = False  # no new question should be put, or it is answered unheard

    @property
    def quarters(self) -> int:
        return quarters_to_a8(*self._bearing) if self._bearing else 0

    def lose_sight(self) -> None:
        self.calm_t = np.inf

    def see(
        self, t: float, sight: Sight, bearing: Bearing | None, told: Ints | None
    ) -> Iterator[Gesture]:
        """A game gives the `bearing` of the board, and the position that it has `told`."""
        if sight.reading:
            self._turn(sight.reading, sight, bearing)
            before, self.view = self.view, self._viewed(sight.reading, told)
            if not (before and (before.contents == self.view.contents).all()):
                self.calm_t = np.inf
            yield from self.kings.see(t, self.view, told)
        self.is_gesturing = self.kings.are_up(t)
        if self.is_gesturing and self._bearing:
            orientation, facing = self._bearing
            moving = by_square(np.rot90(sight.moving, orientation.quarters))
            self.kings.note_hand(moving[facing.squares])
        is_busy = self.is_gesturing or sight.moving.any() or sight.reached_into.any()
        if is_busy or not self.view or self.view.hidden.any():
            self.calm_t = np.inf
        else:
            self.calm_t = min(self.calm_t, t)

    def see_again(self, bearing: Bearing | None, told: Ints | None) -> None:
        """The game has drawn its conclusions from the latest reading."""
        if self.view and bearing:
            if bearing != self._bearing:
                self._bearing, self._sure = bearing, None
            self.view = self._viewed(self.view.reading, told)
            self.kings.forget()

    def trust(self, contents: Ints) -> None:
        """This is what the latest reading showed, whatever it misread."""
        self._sure, self._sides_then = contents, self._sides.copy()
        self._touched[:] = False
        if view := self.view:
            self.view = View(view.reading, contents, view.hidden, np.zeros(64, bool))

    def _turn(self, reading: Reading, sight: Sight, bearing: Bearing | None) -> None:
        if not bearing and (sight.jumped or self._sure is None):
            guess = 0 if sight.is_oriented else guess_quarters(reading, sight.first_is_light)
            bearing = Orientation(guess), Facing.AS_READ
        if bearing and (sight.jumped or bearing != self._bearing):
            self._bearing, self._sure = bearing, None

    def _viewed(self, reading: Reading, told: Ints | None) -> View:
        assert self._bearing
        orientation, facing = self._bearing
        oriented = orientation.apply(reading)
        chances = by_square(oriented.chances)[facing.squares][:, facing.symbols]
        sides = np.add.reduceat(chances, [0, 1, 7], axis=1)
        is_visible = visibility(oriented)[facing.squares] > 0
        self._sides[is_visible] = sides.argmax(axis=1)[is_visible]
        is_changed = (self._sides != self._sides_then) | (self._sure is None)
        self._touched |= is_changed
        seen = (
            self._sides
            if self._sure is None
            else np.where(is_changed, self._sides, SIDES[self._sure])
        )
        if told is not None and (seen == SIDES[told]).all() and not self._may_be_swapped(told):
            contents = told
        elif self._sure is None or is_changed.sum() > REARRANGED:
            contents = facing.as_read(decode(oriented)[0])
        else:
            contents = self._kinds(self._sure, seen, chances)
        hidden = by_square(oriented.hidden)[facing.squares] > 0.5
        return View(reading, contents, hidden, is_changed & (sides.max(axis=1) < SURE))

    def _may_be_swapped(self, told: Ints) -> bool:
        """A king that was lifted may have come back as a queen, which is a signal to picochess."""
        return told is self._sure and bool((self._touched & np.isin(told, KINGS)).any())

    def _kinds(self, sure: Ints, seen: Ints, chances: Floats) -> Ints:
        odds = np.full(len(SYMBOLS), NEWCOMER)
        odds[QUEENS] = SPARE_QUEEN
        odds[sure[self._touched]] = 1
        fitting = (chances + 1e-3) * odds * (seen[:, None] == SIDES)
        return np.where(self._touched, fitting.argmax(axis=1), sure)
