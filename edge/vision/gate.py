"""The stillness gate: the only work done on most frames.

It compares small grey views of a region, cell by cell, and says where things move and where
they have come to rest looking different.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Mask, Picture
from edge.vision.grid import Grid, Window

SETTLE_S = 0.07
SEPARATE_VIEWS_S = 0.45  # frames further apart than this say nothing about motion
PATIENCE_S = 2.0  # a flicker or a shaking camera must not hold a change back for ever

# Mean differences over a cell, in standard deviations of the region.
MOVING, CHANGED = 0.07, 0.1

_WINDOW = Window(cell_pixels=12, margin=0, far_margin=0)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Motion:
    moving: Mask  # cells at or next to movement
    pending: Mask  # cells that differ from when they were last looked at


class Gate:
    def __init__(self, region: Grid) -> None:
        self._cells = (region.cells, region.cells)
        self._size = region.view_size(_WINDOW)
        self._to_picture = region.view_to_picture(_WINDOW)
        self._t = self._looked_t = -np.inf
        self._moved_t = np.full(self._cells, -np.inf)
        self._view: Floats | None = None
        self._looked: Floats | None = None

    def update(self, t: float, picture: Picture) -> Motion:
        view = self._shrink(picture)
        if self._view is not None and t - self._t < SEPARATE_VIEWS_S:
            step = self._difference(view, self._view)
            # Noise and shake reach every cell, and a hand does not.
            noise = float(np.partition(step, step.size // 4, axis=None)[step.size // 4])
            self._moved_t[step > MOVING + 2 * min(noise, 0.15)] = t
        else:
            noise = 0
        self._t, self._view = t, view
        moving = cv2.dilate((t - self._moved_t < SETTLE_S).astype(np.uint8), _NEIGHBOURS) > 0
        if self._looked is None:
            pending = np.ones(self._cells, bool)
        else:
            pending = self._difference(view, self._looked) > CHANGED + 1.5 * min(noise, 0.15)
        if not pending.any():
            self._looked_t = t
        overdue = t - self._looked_t > PATIENCE_S
        if overdue and moving.mean() > 0.7:
            moving[:] = False
        return Motion(moving, pending)

    def move_to(self, region: Grid, picture: Picture) -> None:
        """Watch another region from this, the latest frame, on."""
        self._to_picture = region.view_to_picture(_WINDOW)
        self._view = self._shrink(picture)

    def looked_at(self, cells: Mask) -> None:
        """Take the latest frame as what these cells are known to look like."""
        assert self._view is not None
        zoom = len(self._view) // len(cells)
        pixels = cells.repeat(zoom, axis=0).repeat(zoom, axis=1)
        self._looked = np.where(pixels, self._view, 0 if self._looked is None else self._looked)
        self._looked_t = self._t

    def _shrink(self, picture: Picture) -> Floats:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpPerspective(picture, self._to_picture, self._size, flags=flags)
        grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.float32)
        small = cv2.resize(grey, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
        mean, spread = cv2.meanStdDev(small)
        return np.asarray((small - mean.item()) / (spread.item() + 2), np.float32)

    def _difference(self, view: Floats, other: Floats) -> Floats:
        return cv2.resize(cv2.absdiff(view, other), self._cells, interpolation=cv2.INTER_AREA)
