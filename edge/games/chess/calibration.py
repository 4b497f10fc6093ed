"""Where the board lay when it was last seen. It is only ever a hint."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from edge import values
from edge.arrays import Picture
from edge.vision.chequers import chequering, runs_on
from edge.vision.finder import MIN_CHEQUERING, Finder
from edge.vision.grid import Grid

# Of a1, h1, h8 and a8, as fractions of the picture.
Corners = Annotated[tuple[float, ...], values.corners]

SAME = 0.01  # of the picture; a smaller change is not worth a write to the card


@dataclass(frozen=True)
class Calibration:
    corners: Corners
    others: tuple[Corners, ...] = ()  # boards that are not this table's
    is_named: bool = False  # a person gave the corners, perhaps because the finder errs here
    format: Literal[1] = 1

    def is_like(self, other: "Calibration") -> bool:
        is_near = np.abs(np.subtract(self.corners, other.corners)).max() < SAME
        return bool(is_near) and (len(self.others), self.is_named) == (
            len(other.others),
            other.is_named,
        )

    def recall(self, boards: list[Grid], finder: Finder, picture: Picture) -> Grid | None:
        """This table's board among those found, turned as it was."""
        saved, others = grid_in(picture, self.corners), self.others_in(picture)
        near = next(filter(saved.overlaps, boards), None) or finder.snap(saved, picture)
        rival = 0.9 * abs(chequering(near, picture)) if near else 0
        is_there = abs(chequering(saved, picture)) >= max(rival, MIN_CHEQUERING)
        if is_there and (self.is_named or not runs_on(saved, picture)):
            return saved
        unclaimed = (each for each in boards if not each.is_on(others))
        found = near or next(unclaimed, None)
        return found and found.aligned_with(saved)

    def others_in(self, picture: Picture) -> list[Grid]:
        return [grid_in(picture, corners) for corners in self.others]


def grid_in(picture: Picture, corners: tuple[float, ...]) -> Grid:
    return Grid(values.corners(corners) * picture.shape[1::-1])


def corners_of(grid: Grid, size: tuple[int, ...]) -> tuple[float, ...]:
    return tuple((grid.corners[::-1] / size).round(4).ravel().tolist())
