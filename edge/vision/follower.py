"""Keeps hold of a board that is nudged, or whose camera drifts."""

from collections.abc import Sequence

import cv2
import numpy as np

from edge.arrays import Picture
from edge.vision.chequers import chequering
from edge.vision.finder import Finder
from edge.vision.grid import Grid, Window, lattice

DRIFT = 0.04  # cells; a corner error of 0.1 already costs the reader a little

_WINDOW = Window(cell_pixels=12, margin=1, far_margin=1)
_POINTS = ((lattice(np.arange(1, 8, 1.5)) + 1) * _WINDOW.cell_pixels).astype(np.float32)


class Follower:
    """Optical flow tells whether the board has moved. Only then does the finder's net run."""

    def __init__(
        self, finder: Finder, grid: Grid, picture: Picture, others: Sequence[Grid]
    ) -> None:
        """The `others` are boards that must not be taken for this one while it is hidden."""
        self._finder, self._others = finder, others
        self._hold(grid, picture)

    def follow(self, picture: Picture, upheaval: bool) -> Grid | None:
        """The same grid if the board has not moved, another if it has, None if it is not seen.

        Flow cannot see a slide by whole squares, so say when much of the view has changed.
        """
        if not upheaval and self._drift(picture) < DRIFT:
            return self.grid
        found = self._finder.snap(self.grid, picture)
        if not found and chequering(self.grid, picture) / self.chequering > 0.4:
            return self.grid  # partly covered, but what shows is in its place
        found = found or next(filter(self._is_ours, self._finder.find_all(picture)), None)
        if not found:
            return None
        found = found.aligned_with(self.grid)
        moved = self.grid.offset_of(found) > 3 * DRIFT or self._drift(picture) >= DRIFT
        self._hold(found if moved else self.grid, picture)
        return self.grid

    def _is_ours(self, board: Grid) -> bool:
        return not any(other.overlaps(board) for other in self._others)

    def _hold(self, grid: Grid, picture: Picture) -> None:
        self.grid = grid
        self._anchor = self._view(picture)
        self.chequering = chequering(grid, picture) or 1

    def _view(self, picture: Picture) -> Picture:
        grey = cv2.cvtColor(self.grid.rectify(picture, _WINDOW), cv2.COLOR_BGR2GRAY)
        mean, spread = cv2.meanStdDev(grey)
        gain = 45 / (spread.item() + 1)
        return cv2.addWeighted(grey, gain, grey, 0, 128 - gain * mean.item())

    def _drift(self, picture: Picture) -> float:
        moved, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._anchor, self._view(picture), _POINTS, _POINTS.copy(), winSize=(11, 11), maxLevel=0
        )
        distances = np.where(tracked.ravel(), np.linalg.norm(moved - _POINTS, axis=1), np.inf)
        return float(np.median(distances)) / _WINDOW.cell_pixels
