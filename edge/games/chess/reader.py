"""From pixels to a reading of the 64 squares."""

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.chess.reading import Reading
from edge.vision.grid import Grid, Window
from edge.vision.model import Model
from edge.vision.squares import Layout, read_squares

# The far margin holds the heads of pieces that lean away from the camera.
LAYOUT = Layout(8, Window(cell_pixels=32, margin=1, far_margin=2))

CLEAR_PERSPECTIVE = 0.06  # in Grid.nearness
LOW_CAMERA_DOUBT = (0.36, 0.5), (0.2, 0)  # full at about 21 degrees, none from 30

_NO_IDEA = np.array([0.5] + [0.5 / 12] * 12)


class Reader:
    """The net reads best with the camera's side of the board at the bottom of its view."""

    def __init__(self) -> None:
        self.model = Model("chess_reader")

    def read(self, grid: Grid, picture: Picture, quarters: int) -> Reading:
        """Laid out as the grid is, however the net's view is turned."""
        return self.read_features(grid, picture, quarters, mirrored=False)[0]

    def read_features(
        self, grid: Grid, picture: Picture, quarters: int, mirrored: bool
    ) -> tuple[Reading, Floats]:
        squares = read_squares(self.model, LAYOUT, grid.turned(quarters), picture, mirrored)
        parts = (_doubted_behind_pieces(squares.chances, grid), squares.hidden, *squares.extras)
        chances, hidden, features = (np.rot90(part, -quarters) for part in parts)
        return Reading(chances, hidden, _looks(squares.view, -quarters)), features

    def rate_turns(self, grid: Grid, picture: Picture) -> Floats:
        """How well each quarter turn puts the camera's side at the bottom."""
        if grid.nearness.max() > CLEAR_PERSPECTIVE:
            return grid.nearness * 100
        # From overhead, or in a picture that is already straightened, only the pieces can tell.
        readings = [self.read(grid, picture, quarters) for quarters in range(4)]
        return np.array(
            [np.log(each.chances.max(-1) * each.sides.max(-1)).sum() for each in readings]
        )


def _doubted_behind_pieces(chances: Floats, grid: Grid) -> Floats:
    """From a low camera the net is sure of squares that it cannot see. The last row is nearest."""
    if not (doubt := np.interp(grid.foreshortening, *LOW_CAMERA_DOUBT)):
        return chances
    occupied: Floats = np.pad(1 - chances[..., :1], ((0, 2), (0, 0), (0, 0)))
    share: Floats = doubt * np.maximum(occupied[1:-1], occupied[2:])
    return np.asarray((1 - share) * chances + share * _NO_IDEA)


def _looks(squares: Picture, quarters: int) -> Floats:
    """The middle of each square as 5x5 colours, on a scale where light adds rather than scales."""
    small = cv2.resize(squares, (64, 64), interpolation=cv2.INTER_AREA)
    logs = np.log(np.arange(256, dtype=np.float32) + 0.25 * sum(cv2.mean(small)) / 3 + 1)
    levels = cv2.LUT(np.rot90(small, quarters), logs)
    patches = cv2.blur(levels, (2, 2)).reshape(8, 8, 8, 8, 3)[:, 2:7, :, 2:7]
    spread = float(cv2.meanStdDev(levels)[1].mean()) + 0.02
    return np.asarray(patches.transpose(0, 2, 1, 3, 4).reshape(8, 8, -1, 3) / spread)
