"""Checks a grid against the pixels: is each square a plot of earth between greener lanes?"""

import numpy as np

from edge.arrays import Picture
from edge.games.tiny_towns.pieces import SIDE
from edge.vision.grid import Grid, Window

MIN_PLOTTING = 0.05  # about 0.3 on a town, and 0.1 on one that is full and seen from low
MAX_NEARNESS = 1  # no side of a board is nearly three times as far away as its opposite
MIN_GROUND_SHARE = 0.2

_WINDOW = Window(cell_pixels=12, margin=0, far_margin=0)
_PLACES = (np.arange(SIDE * _WINDOW.cell_pixels) + 0.5) / _WINDOW.cell_pixels
_WAVE = -np.cos(2 * np.pi * _PLACES)  # highest in the middle of a square


def plotting(grid: Grid, picture: Picture) -> float:
    """How well the ground's redness follows the squares, up to 1, in the worse direction."""
    blue, green, red = np.log(grid.rectify(picture, _WINDOW) + np.float32(5)).transpose(2, 0, 1)
    redness, yellowness = red - green, green - blue
    ground = (yellowness > 0.25) & (redness < 0.35) & (green > green.mean() - 0.3)
    if ground.any():
        ground &= np.abs(redness - np.median(redness[ground])) < 0.16
    if ground.mean() < MIN_GROUND_SHARE:
        return 0
    swing = redness[ground] - redness[ground].mean()
    waves = _WAVE[np.argwhere(ground)].T
    return float((waves @ swing).min() / (len(swing) * (swing.std() + 0.005) * _WAVE.std()))


def is_plotted(grid: Grid, picture: Picture) -> bool:
    return grid.nearness.max() < MAX_NEARNESS and plotting(grid, picture) >= MIN_PLOTTING
