"""Sees the kings lifted and put back, which is how a player with no screen says yes or no."""

from collections.abc import Iterator

import numpy as np

from edge.arrays import Ints, Mask
from edge.events import Gesture
from edge.games.chess.reading import EMPTY, KINGS, QUEENS, SIDES
from edge.games.chess.view import View

GESTURE_S = 10.0  # after which a king is simply missing
LIFTED_S = 1.0  # for one king, which may also be lifted in play


class Kings:
    def __init__(self) -> None:
        self._standing: Ints = np.zeros(64, int)  # before any king was lifted
        self.forget()

    def forget(self) -> None:
        self.lifted = self._most_lifted = 0  # kings, with nothing else changed
        self._changed_t = self._lifted_t = np.inf  # since the board was last as it should be
        self._is_plain = True  # so one king that is lifted cannot be half of a yes
        self._other: Mask = np.zeros(64, bool)  # where the other king stands

    def are_up(self, t: float) -> bool:
        return bool(self.lifted) and t - self._changed_t < GESTURE_S

    def note_hand(self, squares: Mask) -> None:
        """The other king may be lifted under it, unseen."""
        self._is_plain &= not (squares & self._other).any()

    def see(self, t: float, view: View, told: Ints | None) -> Iterator[Gesture]:
        standing = self._standing if told is None else told
        kings = np.isin(standing, [*KINGS, *QUEENS] if told is None else KINGS)  # read alike
        differing = SIDES[view.contents] != SIDES[standing]
        lifted = differing & kings & (view.contents == EMPTY)
        sides = list(set(SIDES[standing[lifted]]))
        self.lifted = 0 if (differing & ~lifted).any() else len(sides)
        self._changed_t = min(self._changed_t, t)
        if self.lifted:
            self._lifted_t = min(self._lifted_t, t)
            self._most_lifted = max(self._most_lifted, self.lifted)
            self._other = kings & ~np.isin(SIDES[standing], sides)
            self.note_hand(view.hidden)
            return
        if not differing.any() and t - self._changed_t < GESTURE_S:
            if self._most_lifted == 2:
                yield Gesture("both_kings")
            elif self._most_lifted and self._is_plain and t - self._lifted_t >= LIFTED_S:
                yield Gesture("one_king")
        self._standing, self._most_lifted, self._is_plain = view.contents, 0, False
        if told is None or not differing.any():
            self.forget()
