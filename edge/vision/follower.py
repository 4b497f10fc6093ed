"""Keeps hold of a board that is nudged, or whose camera drifts."""

from collections.abc import Sequence

import cv2
import numpy as np

from edge.arrays import Picture
from edge.vision.chequers import chequering
from edge.vision.finder import Finder
from edge.vision.grid import Grid, Window, lattice

DRIFT = 0.05  # cells; a corner error of 0.1 already costs the reader a little

# Shares of the board's usual chequering.
IN_PLACE = 0.4  # enough to show that a partly covered board has not moved
IN_FULL_VIEW = 0.72  # a grid fitted to less of the board than this is a guess

RESTS_EVERY = 40  # looks that need no net; a shaky camera must not load it anew for each

_WINDOW = Window(cell_pixels=12, margin=1, far_margin=1)
_POINTS = ((lattice(np.arange(1, 8, 2)) + 1) * _WINDOW.cell_pixels).astype(np.float32)


class Follower:
    """Optical flow and the chequering tell whether it has moved. Only then does a net run."""

    def __init__(
        self, finder: Finder, grid: Grid, picture: Picture, others: Sequence[Grid]
    ) -> None:
        """The `others` are boards that must not be taken for this one while it is hidden."""
        self._finder, self._others = finder, others
        self._calm_looks = 0
        self._hold(grid, picture)

    def follow(self, picture: Picture, in_doubt: bool) -> Grid | None:
        """The same grid if the board has not moved, another if it has, None if it is not seen.

        A slide by exactly two squares escapes both cheap checks, so say when `in_doubt`.
        """
        drift = self._drift(picture)
        in_place = chequering(self.grid, picture) / self.chequering
        if in_place > IN_PLACE and not in_doubt and drift < DRIFT:
            if self._calm_looks % RESTS_EVERY == 0:
                self._finder.model.rest()
            self._calm_looks += 1
            return self.grid
        found = self._finder.snap(self.grid, picture)
        if not (found and self._is_ours(found, picture)):
            if in_place > IN_PLACE:
                return self.grid
            boards = self._finder.find_all(picture)
            found = next((board for board in boards if self._is_ours(board, picture)), None)
        if not found:
            return None
        found = found.aligned_with(self.grid)
        moved = self.grid.offset_of(found) > (DRIFT if drift >= DRIFT else 3 * DRIFT)
        self._hold(found if moved else self.grid, picture)
        return self.grid

    def _is_ours(self, board: Grid, picture: Picture) -> bool:
        in_view = abs(chequering(board, picture) / self.chequering) > IN_FULL_VIEW
        return in_view and not board.is_on(self._others)

    def _hold(self, grid: Grid, picture: Picture) -> None:
        self.grid = grid
        self._anchor = self._view(picture)
        self.chequering = chequering(grid, picture) or 0.01

    def _view(self, picture: Picture) -> Picture:
        grey = cv2.cvtColor(self.grid.rectify(picture, _WINDOW), cv2.COLOR_BGR2GRAY)
        mean, spread = cv2.meanStdDev(grey)
        gain = 45 / (spread.item() + 1)
        return cv2.addWeighted(grey, gain, grey, 0, 128 - gain * mean.item())

    def _drift(self, picture: Picture) -> float:
        moved, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._anchor, self._view(picture), _POINTS, _POINTS.copy(), winSize=(11, 11), maxLevel=0
        )
        distances = np.where(tracked.ravel(), np.linalg.norm(moved - _POINTS, axis=1), 9)
        # Hands and moved pieces disturb some of the points; a moved board shifts nearly all.
        return float(np.quantile(distances, 0.35)) / _WINDOW.cell_pixels
