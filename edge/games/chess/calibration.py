"""Where the board lay when it was last seen. It is only ever a hint."""

import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from edge import values
from edge.arrays import Picture
from edge.shapes import build
from edge.storage import write_whole
from edge.vision.chequers import chequering
from edge.vision.finder import MIN_CHEQUERING, Finder
from edge.vision.grid import Grid

# Of a1, h1, h8 and a8, as fractions of the picture.
Corners = Annotated[tuple[float, ...], values.corners]

SAME = 0.01  # of the picture; a smaller change is not worth a write to the card

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Calibration:
    corners: Corners
    others: tuple[Corners, ...] = ()  # boards that are not this table's
    is_named: bool = False  # a person gave the corners, perhaps because the finder errs here
    is_mirrored: bool = False
    dark_is_white: bool = False
    format: Literal[1] = 1

    def is_like(self, other: "Calibration") -> bool:
        is_near = np.abs(np.subtract(self.corners, other.corners)).max() < SAME
        return bool(is_near) and self._traits == other._traits

    def recall(self, boards: list[Grid], finder: Finder, picture: Picture) -> Grid | None:
        """This table's board among those found, turned as it was."""
        saved, others = grid_in(picture, self.corners), self.others_in(picture)
        near = next(filter(saved.overlaps, boards), None) or finder.snap(saved, picture)
        if self.is_named:
            rival = 0.9 * abs(chequering(near, picture)) if near else 0
            if abs(chequering(saved, picture)) >= max(rival, MIN_CHEQUERING):
                return saved
        unclaimed = (each for each in boards if not any(one.overlaps(each) for one in others))
        found = near or next(unclaimed, None)
        return found and found.aligned_with(saved)

    def others_in(self, picture: Picture) -> list[Grid]:
        return [grid_in(picture, corners) for corners in self.others]

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self)).encode())

    @staticmethod
    def load(path: Path) -> "Calibration | None":
        try:
            return build(Calibration, json.loads(path.read_text("utf-8-sig")))
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            _log.warning("%s is not used: %s", path, error)
            return None

    @property
    def _traits(self) -> tuple[object, ...]:
        return len(self.others), self.is_named, self.is_mirrored, self.dark_is_white


def grid_in(picture: Picture, corners: tuple[float, ...]) -> Grid:
    return Grid(values.corners(corners) * picture.shape[1::-1])


def corners_of(grid: Grid, size: tuple[int, int]) -> tuple[float, ...]:
    return tuple((grid.corners[::-1] / size).round(4).ravel().tolist())
