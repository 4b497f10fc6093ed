"""A small straight view of a board, which tells with no net whether anything on it has changed."""

from functools import cached_property

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.tiny_towns.decoding import squares_where
from edge.games.tiny_towns.pieces import SIDE
from edge.games.tiny_towns.squares import ALL, Squares
from edge.vision.grid import Grid, Window

PIXELS, RIM = 16, 3  # of a square, and of its rim, into which the neighbours lean
DIFFERENT, SPOT = 0.15, 4  # a log of a ratio of levels, in at least so many pixels
SAME_PLACE, ALIKE = 0.6, 0.5  # pixels of shift, and the fit of a phase correlation
FADED = 0.6  # of its contrast

_WINDOW = Window(PIXELS, margin=0, far_margin=0)
_TAPER = cv2.createHanningWindow((SIDE * PIXELS, SIDE * PIXELS), cv2.CV_32F)
_AROUND = np.ones((3, 3), np.uint8)


class Glance:
    """Each square's own brightness is taken out, so that a lamp or a soft shadow is no change."""

    def __init__(self, grid: Grid, picture: Picture) -> None:
        self._view = view = np.atleast_3d(np.log(grid.rectify(picture, _WINDOW) + np.float32(16)))
        ranked = np.sort(_by_square(view).reshape(len(ALL), -1, view.shape[2]), axis=1)
        level = ranked[:, ranked.shape[1] // 2, None, None]  # `np.median` is several times slower
        self._levels, self._least, self._most = (
            _by_square(each) - level
            for each in (view, cv2.erode(view, _AROUND), cv2.dilate(view, _AROUND))
        )

    def changed_since(self, older: "Glance") -> Squares:
        if older._levels.shape != self._levels.shape:  # one is grey
            return Squares(ALL)
        beyond = np.maximum(self._beyond(older), older._beyond(self))
        differs = np.logical_or.reduce(list(np.moveaxis(beyond > DIFFERENT, 3, 0)))
        return squares_where(differs.sum(axis=(1, 2)) >= SPOT)

    def lies_as(self, older: "Glance") -> bool:
        (across, down), fit = cv2.phaseCorrelate(older._tapered, self._tapered)
        is_lit = self._tapered.std() > FADED * older._tapered.std()
        return bool(is_lit and fit > ALIKE and np.hypot(across, down) < SAME_PLACE)

    @cached_property
    def _tapered(self) -> Floats:
        grey = self._view.mean(axis=2)
        return np.asarray((grey - grey.mean()) * _TAPER)

    def _beyond(self, other: "Glance") -> Floats:
        """How far each pixel is from all of the other's around it, since pictures shake."""
        below, above = other._least - self._levels, self._levels - other._most
        return np.asarray(np.maximum(below, above))


def _by_square(view: Floats) -> Floats:
    squares = view.reshape(SIDE, PIXELS, SIDE, PIXELS, -1).swapaxes(1, 2)
    return squares.reshape(SIDE * SIDE, PIXELS, PIXELS, -1)[:, RIM:-RIM, RIM:-RIM]
