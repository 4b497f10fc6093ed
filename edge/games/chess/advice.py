"""How the mounting and the light could be better, in plain words."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.grid import UNIT_SQUARE, Grid, Window, inside, project

LOW_DEGREES = 38  # moves are missed from 30 down
SMALL_PIXELS = 26  # the reader works at 32 a square
DARK, GLARING, GLARE_SHARE = 70, 252, 0.08
UNEVEN = 1.6  # the brightest quarter of the board over the dimmest
BLURRED = 0.17  # the width of a square's edge, in squares
FLICKER = 0.04

_PIXELS = 32
_BOARD = Window(_PIXELS, margin=0, far_margin=0)


def elevation(grid: Grid) -> int:
    """Of the camera above the table, in degrees."""
    return round(math.degrees(math.asin(grid.foreshortening)))


def advice(grid: Grid, picture: Picture, in_a_row: Sequence[Picture] = ()) -> list[str]:
    """Frames `in_a_row` show flicker."""
    grey = cv2.cvtColor(grid.rectify(picture, _BOARD), cv2.COLOR_BGR2GRAY).astype(np.float32)
    levels = [grid.rectify(each, _BOARD).mean() for each in in_a_row]
    return [*_mounting(grid, picture, grey), *_light(grey, levels)]


def _mounting(grid: Grid, picture: Picture, grey: Floats) -> Iterator[str]:
    if elevation(grid) < LOW_DEGREES:
        yield "Raise the camera, or bring it over the board: from this low, pieces hide each other."
    if grid.cell_pixels < SMALL_PIXELS:
        yield "The board is small in the picture. Move the camera closer, or raise camera.width."
    elif _edge_width(grey) > BLURRED:
        yield "The picture is blurred. Clean and focus the lens, or set camera.focus_cm."
    if not inside(project(grid.homography, UNIT_SQUARE * 8.4 - 0.2), picture).all():
        yield "The board touches the picture's edge. Aim or move back to leave a square all round."


def _light(grey: Floats, levels: Sequence[float]) -> Iterator[str]:
    lights = _light_squares(grey)
    if np.median(lights) < DARK:
        yield "The board is dark. Add a lamp, above and to one side."
    elif (grey >= GLARING).mean() > GLARE_SHARE:
        yield "Part of the board is washed out. Move or dim the lamp, or lower camera.exposure_ms."
    elif lights.max() > UNEVEN * lights.min():
        yield "The light is uneven. Shade the board from the sun, or light it from both sides."
    if levels and np.median(np.abs(np.diff(levels))) > FLICKER * np.mean(levels):
        yield "The light flickers. Set camera.flicker to your mains frequency, or change the lamp."


def _light_squares(grey: Floats) -> Floats:
    """Their level in each quarter of the board, taken at the corners that pieces leave bare."""
    near = [_PIXELS // 8, _PIXELS - _PIXELS // 8 - 1]
    corners = grey.reshape(8, _PIXELS, 8, _PIXELS)[:, near][..., near]
    pairs = np.median(corners, axis=(1, 3)).reshape(2, 4, 2, 2, 2).max(axis=-1)
    return np.asarray(np.median(pairs, axis=(1, 3)))


def _edge_width(grey: Floats) -> float:
    """The step across the lines between squares, over its steepest slope."""
    reach = _PIXELS // 4
    across = np.arange(1, 8)[:, None] * _PIXELS + np.arange(-reach, reach)
    profiles = np.vstack([each[:, across].reshape(-1, 2 * reach) for each in (grey, grey.T)])
    steps = np.abs(profiles[:, -1] - profiles[:, 0])
    clear = steps >= np.median(steps)
    slopes = np.abs(np.diff(profiles[clear])).max(axis=1) + 1e-3
    return float(np.median(steps[clear] / slopes)) / _PIXELS
