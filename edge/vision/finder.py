"""Finds a board with pieces on it.

One small net marks the playing area and its inner crossings, hidden ones too. The area gives a
rough outline in the whole picture. The net then looks at the view straightened by that outline,
where the crossings are evenly spaced, and a lattice fitted to them gives a better one.
"""

from itertools import product

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.chequers import chequering, runs_on
from edge.vision.grid import UNIT_SQUARE, Grid, Window, inside, lattice, project
from edge.vision.lattice import Lattice, fit_lattice
from edge.vision.model import Model, sigmoid

VIEW_PIXELS = 192
STRIDE = 4
OFFSET_GAIN = 6  # brings offsets to the range of the logits, with which they share an int8 scale

MIN_CHEQUERING = 0.3
MIN_CROSSINGS_SHARE = 0.6
MAX_PASSES = 5
MAX_BOARDS = 3

_WHOLE = Window(cell_pixels=24, margin=0, far_margin=0)
_CLOSE = Window(cell_pixels=16, margin=2, far_margin=2)
# Overlapping parts of the picture, in eighths, for a board too small to see in the whole.
_PARTS = [UNIT_SQUARE * 5 + at for at in ((1.5, 1.5), (0, 0), (3, 0), (0, 3), (3, 3))]
_SAMPLES_PER_CELL = _CLOSE.cell_pixels / STRIDE


def whole_picture(picture: Picture) -> Grid:
    return Grid(UNIT_SQUARE * picture.shape[1::-1])


class Finder:
    def __init__(self) -> None:
        self.model = Model("grid_finder")

    def find_all(self, picture: Picture) -> list[Grid]:
        """The boards in the picture, largest first."""
        whole = whole_picture(picture)
        for region in (whole, *(Grid(project(whole.homography, part)) for part in _PARTS)):
            boards = [self.snap(guess, picture) for guess in self._guesses(region, picture)]
            if found := [board for board in boards if board]:
                return sorted(found, key=lambda board: -board.cell_pixels)
        return []

    def snap(self, guess: Grid, picture: Picture) -> Grid | None:
        """The board that lies near the guess, turned as the guess is."""
        for _ in range(MAX_PASSES):
            crossings, area = self._look(guess.rectify(picture, _CLOSE))
            fitted = fit_lattice(crossings / _SAMPLES_PER_CELL - _CLOSE.margin)
            if fitted:
                corners, matched = _playing_area(fitted, area)
            elif outlines := _outlines(area):
                corners, matched = outlines[0] / _SAMPLES_PER_CELL - _CLOSE.margin, 0
            else:
                return None
            grid = Grid(project(guess.homography, corners))
            if not grid.is_plausible:
                return None
            settled = guess.offset_of(grid) < 0.3
            if settled and fitted:
                break
            guess = grid
        enough = matched >= MIN_CROSSINGS_SHARE * max(inside(grid.crossings, picture).sum(), 40)
        is_chequered = abs(chequering(grid, picture)) >= MIN_CHEQUERING
        return grid if enough and is_chequered and not runs_on(grid, picture) else None

    def _guesses(self, region: Grid, picture: Picture) -> list[Grid]:
        _, area = self._look(region.rectify(picture, _WHOLE))
        to_picture = region.view_to_picture(_WHOLE)
        guesses = (
            Grid(project(to_picture, each * STRIDE)) for each in _outlines(area)[:MAX_BOARDS]
        )
        return [guess for guess in guesses if guess.is_plausible]

    def _look(self, view: Picture) -> tuple[Floats, Floats]:
        """The crossings and the chance of playing area, in samples of the net's output."""
        (output,) = self.model(view, view)
        heat = np.ascontiguousarray(output[..., 0])
        rows, columns = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > -1.4))
        offsets = output[rows, columns, 1:3] / OFFSET_GAIN
        return np.column_stack([columns, rows]) + 0.5 + offsets, sigmoid(output[..., 3])


def _outlines(area: Floats) -> list[Floats]:
    """A clockwise quadrilateral round each patch of playing area, largest first."""
    zoom = 4
    mask = (cv2.resize(area, None, fx=zoom, fy=zoom) > 0.5).astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outlines = []
    for contour in sorted(contours, key=cv2.contourArea, reverse=True):
        hull = cv2.convexHull(contour).astype(np.float32)
        if len(hull) >= 4 and cv2.contourArea(hull) > 12 * zoom**2:
            corners = (cv2.approxPolyN(hull, 4).reshape(-1, 2) + 0.5) / zoom
            x, y = (corners - corners.mean(axis=0)).T
            outlines.append(corners[np.arctan2(y, x).argsort()])
    return [outline for outline in outlines if len(outline) == 4]


def _playing_area(fitted: Lattice, area: Floats) -> tuple[Floats, int]:
    """The corners of the 8x8 cells of the lattice that best match, and the crossings in them."""
    reach = 9
    cells = project(fitted.homography, lattice(np.arange(-reach, reach) + 0.5))
    samples = ((cells + _CLOSE.margin) * _SAMPLES_PER_CELL - 0.5).astype(np.float32)
    across, down = samples.T.reshape(2, 2 * reach, -1)
    playing = cv2.remap(area, across, down, cv2.INTER_LINEAR)
    crossed = np.zeros_like(playing)
    crossed[fitted.indices[:, 1] + reach, fitted.indices[:, 0] + reach] = 1

    def crossings(left: int, top: int) -> int:
        return int(crossed[top + 1 : top + 8, left + 1 : left + 8].sum())

    def match(origin: tuple[int, ...]) -> float:
        left, top = origin
        return float(crossings(left, top) + playing[top : top + 8, left : left + 8].sum())

    left, top = max(product(range(1, reach + 1), repeat=2), key=match)
    corners = UNIT_SQUARE * 8 + (left - reach, top - reach)
    return project(fitted.homography, corners), crossings(left, top)
