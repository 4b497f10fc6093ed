"""From pixels to the towns in a picture and what stands on their squares."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.tiny_towns.pieces import SIDE
from edge.games.tiny_towns.plots import is_plotted, plotting
from edge.vision.finder import Finder, Pattern, tiles
from edge.vision.grid import Grid, Window
from edge.vision.model import Model
from edge.vision.squares import Layout, read_squares


def brightness(view: Picture) -> Picture:
    """Two greys to standardise by. The view itself would take its colour out, and clip darks."""
    levels = np.maximum.reduce(cv2.split(view[::8, ::8])).ravel()
    rank = len(levels) * 49 // 50
    white = float(np.partition(levels, rank)[rank])
    return np.full((3, 1, 2), [white / 4, white * 3 / 4], np.float32).transpose(1, 2, 0).copy()


# Nine inner crossings are too few to fit, and outer ones run together where boards touch.
PATTERN = Pattern(
    "town_finder",
    cells=SIDE,
    first_mark=0.5,
    rim=0.5,
    rounds=[tiles(2, 0.625), tiles(3, 0.42)],
    is_crowded=True,
    clarity=plotting,
    check=is_plotted,
    light=brightness,
)
LAYOUT = Layout(SIDE, Window(cell_pixels=48, margin=1 / 3, far_margin=1), brightness)


@dataclass(frozen=True, eq=False)
class Seen:
    """Arrays are laid out as the grid is: row 0 runs from its first corner to its second."""

    grid: Grid
    chances: Floats  # of each of PIECES
    hidden: Floats  # the chance that a hand or the picture's edge covers the square


class TownReader:
    def __init__(self) -> None:
        self.finder, self.model = Finder(PATTERN), Model("town_reader")

    def read(self, picture: Picture, known: Sequence[Grid] = ()) -> list[Seen]:
        """Every town but the `known`, largest first, with the camera's side as its last row."""
        grids = (each for each in self.finder.find_all(picture, known) if not each.is_on(known))
        return [self.read_on(grid.turned(_camera_side(grid)), picture) for grid in grids]

    def read_on(self, grid: Grid, picture: Picture) -> Seen:
        quarters = _camera_side(grid)
        facing = grid.turned(quarters)
        plain, mirrored = (
            read_squares(self.model, LAYOUT, facing, picture, flip) for flip in (False, True)
        )
        chances, hidden = plain.chances + mirrored.chances, plain.hidden + mirrored.hidden
        return Seen(grid, np.rot90(chances / 2, -quarters), np.rot90(hidden / 2, -quarters))


def _camera_side(grid: Grid) -> int:
    """The turn that puts it last. With too little perspective to tell, it is the lowest side."""
    lowness = [grid.turned(quarters).corners[2:, 1].mean() for quarters in range(4)]
    return int(np.argmax(grid.nearness + 0.02 * np.array(lowness) / grid.cell_pixels))
