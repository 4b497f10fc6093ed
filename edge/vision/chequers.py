"""Checks a grid against the pixels: do light and dark squares meet at its crossings?"""

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.grid import Grid, Window

_WINDOW = Window(cell_pixels=6, margin=2, far_margin=2)


def chequering(grid: Grid, picture: Picture) -> float:
    """How chequered the grid is, from 0 to 1; negative if its first cell is dark."""
    return float(_crossing_signs(grid, picture)[2:-2, 2:-2].mean())


def runs_on(grid: Grid, picture: Picture) -> bool:
    """Whether the pattern goes on past a side of the grid, as on a cloth or a floor."""
    signs = _crossing_signs(grid, picture)
    inner = signs[2:-2, 2:-2].mean()
    sides = (np.rot90(signs, quarters)[:2, 2:-2].mean() for quarters in range(4))
    return any(side * inner > 0.8 * inner**2 for side in sides)


def _crossing_signs(grid: Grid, picture: Picture) -> Floats:
    """At each crossing up to one cell outside the grid, which way the squares alternate.

    It is 1 where they alternate as if the first cell were light, -1 as if it were dark, else 0.
    """
    grey = cv2.cvtColor(grid.rectify(picture, _WINDOW), cv2.COLOR_BGR2GRAY).astype(np.float32)
    thirds = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    before, after = slice(2, -1, 3), slice(3, None, 3)
    falling = np.stack([thirds[before, before], thirds[after, after]])
    rising = np.stack([thirds[before, after], thirds[after, before]])
    signs = 1.0 * (falling.min(0) > rising.max(0)) - (rising.min(0) > falling.max(0))
    return np.asarray(signs * (-1) ** np.indices(signs.shape).sum(axis=0))
