"""From pixels to a reading of the 64 squares."""

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.chess.reading import Reading
from edge.vision.grid import Grid, Window, inside
from edge.vision.model import Model, sigmoid

# The far margin holds the heads of pieces that lean away from the camera.
WINDOW = Window(cell_pixels=32, margin=1, far_margin=2)
ROWS = slice(WINDOW.far_margin, WINDOW.far_margin + 8)
COLUMNS = slice(WINDOW.margin, WINDOW.margin + 8)

CLEAR_PERSPECTIVE = 0.06  # in Grid.nearness
LOW_CAMERA_DOUBT = (0.36, 0.5), (0.3, 0)  # full at about 21 degrees, none from 30

_NO_IDEA = np.array([0.5] + [0.5 / 12] * 12)


def playing_area(view: Picture) -> Picture:
    step = WINDOW.cell_pixels
    return view[ROWS.start * step : ROWS.stop * step, COLUMNS.start * step : COLUMNS.stop * step]


class Reader:
    """The net reads best with the camera's side of the board at the bottom of its view."""

    def __init__(self) -> None:
        self.model = Model("chess_reader")

    def read(self, grid: Grid, picture: Picture, quarters: int, mirrored: bool = False) -> Reading:
        """Laid out as the grid is, however the net's view is turned or mirrored."""
        view = grid.turned(quarters).rectify(picture, WINDOW)
        squares = playing_area(view)
        logits, _features = self.model(cv2.flip(view, 1) if mirrored else view, squares)
        logits = logits[ROWS, COLUMNS][:, :: -1 if mirrored else 1]
        odds = np.exp(logits[..., :-1] - logits[..., :-1].max(axis=-1, keepdims=True))
        chances = _doubted_behind_pieces(odds / odds.sum(axis=-1, keepdims=True), grid)
        out_of_frame = ~inside(grid.centres, picture).reshape(8, 8)
        hidden = np.maximum(np.rot90(sigmoid(logits[..., -1]), -quarters), out_of_frame)
        return Reading(np.rot90(chances, -quarters), hidden, _looks(squares, -quarters))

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
    doubt = np.interp(grid.foreshortening, *LOW_CAMERA_DOUBT)
    occupied = np.pad(1 - chances[..., :1], ((0, 2), (0, 0), (0, 0)))
    share = doubt * np.maximum(occupied[1:-1], occupied[2:])
    return np.asarray((1 - share) * chances + share * _NO_IDEA)


def _looks(squares: Picture, quarters: int) -> Floats:
    """The middle of each square as 5x5 colours, on a scale where light adds rather than scales."""
    small = cv2.resize(squares, (64, 64), interpolation=cv2.INTER_AREA).astype(np.float32)
    levels = np.log(np.rot90(small, quarters) + 0.25 * small.mean() + 1)
    patches = cv2.blur(levels, (2, 2)).reshape(8, 8, 8, 8, 3)[:, 2:7, :, 2:7]
    spread = levels.std(axis=(0, 1)).mean() + 0.02
    return np.asarray(patches.transpose(0, 2, 1, 3, 4).reshape(8, 8, -1, 3) / spread)
