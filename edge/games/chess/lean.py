"""Which way the pieces lean in a straightened view.

The pieces themselves are asked, since the board's outline cannot tell in a picture that was cropped
or is already straight.
"""

from dataclasses import dataclass

import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.grid import UNIT_SQUARE, Grid, Window, lattice, project
from edge.vision.model import Model, sigmoid
from edge.vision.spot import Spot

WINDOW = Window(cell_pixels=16, margin=1, far_margin=1)
CENTRES = lattice(np.arange(8) + 0.5)
USUAL_SPREAD = 0.07  # a camera 14 squares up

CROP_WIDTH, BELOW = 1.32, 0.63  # squares


@dataclass(frozen=True, eq=False)
class Lean:
    """How far a point moves across the view for each square that it is above the board."""

    middle: Floats  # at the middle of the board
    spread: float  # what it grows by with each square from there

    @staticmethod
    def under(camera: Floats) -> "Lean":
        return Lean((4 - camera[:2]) / camera[2], 1 / camera[2])

    def at(self, cells: Floats) -> Floats:
        return np.asarray(self.middle + self.spread * (cells - 4))

    @property
    def quarters(self) -> int:
        """The turn that puts the camera's side at the bottom."""
        x, y = self.middle
        return int(np.argmax([-y, x, y, -x]))

    def spot(self, grid: Grid, index: int) -> Spot:
        """The part of the picture in which a piece on that cell stands upright and unstretched."""
        centre = CENTRES[index]
        lean = self.at(centre) - [0, 1e-6]
        reach = float(np.hypot(*lean))
        stretch, up = np.hypot(reach, 1), lean / reach
        length = max(1.9, 1.25 + 1.55 * reach / stretch)
        cell = project(grid.homography, centre + UNIT_SQUARE[[0, 1, 3]] / 100)
        right, above = np.array([(-up[1], up[0]), up * stretch]) @ (cell[1:] - cell[0]) * 100
        middle = cell[0] + above * (length / 2 - BELOW)
        return Spot(middle, np.array([right * CROP_WIDTH, -above * length]))


class LeanFinder:
    def __init__(self) -> None:
        self.model = Model("piece_lean")

    def __call__(self, grid: Grid, picture: Picture) -> Lean:
        view = grid.rectify(picture, WINDOW)
        (output,) = self.model(view, view)
        squares = output[1:-1, 1:-1].reshape(64, 3)
        weights = sigmoid(squares[:, 2]) ** 2 + 1e-3
        centre, lean = (np.average(each, 0, weights) for each in (CENTRES, squares[:, :2]))
        offsets = CENTRES - centre
        # The pieces of an ending may stand too close together to show the spread.
        growth = weights @ (offsets * squares[:, :2]).sum(axis=1) + 20 * USUAL_SPREAD
        spread = max(growth / (weights @ (offsets**2).sum(axis=1) + 20), 0.02)
        return Lean(lean + spread * (4 - centre), spread)
