"""Reads every square of a grid with one net: what stands on it, and whether it is hidden."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.grid import Grid, Window, inside
from edge.vision.model import Model, sigmoid, softmax


@dataclass(frozen=True, eq=False)
class Squares:
    """Laid out as the grid is."""

    chances: Floats  # of each thing that can stand on a square
    hidden: Floats  # the chance that a hand or the picture's edge covers it
    extras: list[Floats]  # the net's further outputs
    view: Picture  # the playing area, straightened


@dataclass(frozen=True)
class Layout:
    """How a net sees a board. Its outputs have a place for each whole cell of the window."""

    cells: int
    window: Window
    light: Callable[[Picture], Picture] = np.asarray  # from the playing area to `Model`'s sample

    @property
    def squares(self) -> tuple[slice, slice]:
        """The rows and columns of the net's outputs that are the board's."""
        return self._board(1)

    def playing_area(self, view: Picture) -> Picture:
        return view[self._board(self.window.cell_pixels)]

    def _board(self, step: int) -> tuple[slice, slice]:
        top, left = int(self.window.far_margin * step), int(self.window.margin * step)
        return slice(top, top + self.cells * step), slice(left, left + self.cells * step)


def read_squares(
    model: Model, layout: Layout, grid: Grid, picture: Picture, mirrored: bool = False
) -> Squares:
    """The nets read best when the grid's last row is on the camera's side."""
    view = grid.rectify(picture, layout.window)
    area = layout.playing_area(view)
    outputs = model(cv2.flip(view, 1) if mirrored else view, layout.light(area))
    logits, *extras = (each[layout.squares][:, :: -1 if mirrored else 1] for each in outputs)
    out_of_frame = ~inside(grid.centres, picture).reshape(grid.cells, grid.cells)
    hidden = np.maximum(sigmoid(logits[..., -1]), out_of_frame)
    return Squares(softmax(logits[..., :-1]), hidden, extras, area)
