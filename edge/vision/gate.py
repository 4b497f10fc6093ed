"""The stillness gate: the only work done on most frames.

It compares small grey views of a region, cell by cell, and says where things move and where
they have come to rest looking different.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Mask, Picture
from edge.vision.grid import Grid, Window

SETTLE_S = 0.06
LINGER_S = 0.3  # what may be an arm must rest this long to be worth a look
SEPARATE_VIEWS_S = 0.45  # frames further apart than this say nothing about motion
PATIENCE_S = 2.0  # a flicker or a shaking camera must not hold a change back for ever
ARM_CELLS = 9

# Mean differences over a cell, in standard deviations of the region.
MOVING, CHANGED, MOST_NOISE = 0.07, 0.1, 0.15

_WINDOW = Window(cell_pixels=12, margin=0, far_margin=0)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Motion:
    moving: Mask  # cells at or next to movement
    pending: Mask  # cells that differ from when they were last looked at
    is_settled: bool  # some change has come to rest, and is worth a look


class Gate:
    def __init__(self, region: Grid, picture: Picture) -> None:
        self._cells = (region.cells, region.cells)
        self._size = region.view_size(_WINDOW)
        self.move_to(region, picture)
        self._looked = np.full_like(self._view, 99)
        self._t = -np.inf
        self._moved_t = np.full(self._cells, -np.inf)
        self._same_t = np.full(self._cells, -np.inf)

    def update(self, t: float, picture: Picture) -> Motion:
        view, noise = self._shrink(picture), 0.0
        is_separate = t - self._t > SEPARATE_VIEWS_S
        if not is_separate:
            step = self._difference(view, self._view)
            # Noise and shake reach every cell, and a hand does not.
            noise = min(float(np.sort(step, axis=None)[step.size // 4]), MOST_NOISE)
            self._moved_t[step > MOVING + 2 * noise] = t
        self._t, self._view = t, view
        pending = self._difference(view, self._looked) > CHANGED + 1.5 * noise
        self._same_t[~pending] = t
        moving = self._moving_within(SETTLE_S)
        if not pending.any():
            return Motion(moving, pending, False)
        if t - self._same_t.min() > PATIENCE_S and moving.mean() > 0.8:
            return Motion(np.zeros_like(moving), pending, True)
        return Motion(moving, pending, is_separate or self._is_settled(pending, moving))

    def move_to(self, region: Grid, picture: Picture) -> None:
        """Watch another region from this, the latest frame, on."""
        self._to_picture = region.view_to_picture(_WINDOW)
        self._view = self._shrink(picture)

    def looked_at(self, cells: Mask) -> None:
        """Take the latest frame as what these cells are known to look like."""
        zoom = len(self._view) // len(cells)
        pixels = cells.repeat(zoom, axis=0).repeat(zoom, axis=1)
        self._looked[pixels] = self._view[pixels]
        self._same_t[cells] = self._t

    def _moving_within(self, seconds: float) -> Mask:
        moved = (self._t - self._moved_t < seconds).astype(np.uint8)
        return np.asarray(cv2.dilate(moved, _NEIGHBOURS) > 0)

    def _is_settled(self, pending: Mask, moving: Mask) -> bool:
        if not moving.any() and pending.sum() < ARM_CELLS:
            return True
        # The middle of a plain sleeve looks still, but it is large or joined to what moves.
        count, patches = cv2.connectedComponents(pending.astype(np.uint8))
        is_small = np.bincount(patches.ravel(), minlength=count) < ARM_CELLS
        is_small[patches[moving]] = False
        return bool((pending & (is_small[patches] | ~self._moving_within(LINGER_S))).any())

    def _shrink(self, picture: Picture) -> Floats:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpPerspective(picture, self._to_picture, self._size, flags=flags)
        grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.float32)
        small = cv2.resize(grey, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
        mean, spread = cv2.meanStdDev(small)
        return np.asarray((small - mean.item()) / (spread.item() + 4), np.float32)

    def _difference(self, view: Floats, other: Floats) -> Floats:
        return cv2.resize(cv2.absdiff(view, other), self._cells, interpolation=cv2.INTER_AREA)
