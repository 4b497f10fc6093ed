"""The pictures that the user taught with. From them, other models can learn the same sets."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from edge.arrays import Ints, Picture
from edge.capture.photos import jpeg, load_photo
from edge.errors import InputError
from edge.games.chess.calibration import Corners, corners_of, grid_in
from edge.games.chess.reading import SYMBOLS
from edge.storage import load, save, write_whole
from edge.vision.grid import Grid

MOST_LESSONS = 16
MARGIN, MOST_CELL_PIXELS = 2.5, 96  # the margin, in squares, holds the heads of the pieces

_MARKS = SYMBOLS + "?"  # an unknown square holds -1

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Lesson:
    picture: Picture
    grid: Grid
    contents: Ints  # laid out as the grid is

    def trimmed(self) -> "Lesson":
        """Without the room around the board."""
        corners, reach = self.grid.corners, MARGIN * self.grid.cell_pixels
        start = (corners.min(axis=0) - reach).clip(0).astype(int)
        (left, top), (right, bottom) = start, (corners.max(axis=0) + reach).astype(int)
        scale = min(MOST_CELL_PIXELS / self.grid.cell_pixels, 1)
        cut = self.picture[top:bottom, left:right]
        small = cv2.resize(cut, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return Lesson(small, Grid((corners - start) * scale), self.contents)


@dataclass(frozen=True)
class _Label:
    corners: Corners
    squares: str
    format: Literal[1] = 1

    def __post_init__(self) -> None:
        self.contents()

    def contents(self) -> Ints:
        marks = np.array([_MARKS.index(mark) for mark in self.squares]).reshape(8, 8)
        return np.where(marks < len(SYMBOLS), marks, -1)


def add_lessons(lessons: Sequence[Lesson], folder: Path) -> None:
    first = 1 + max((int(path.stem) for path in _labels(folder)), default=0)
    for number, lesson in enumerate(lessons, first):
        corners = corners_of(lesson.grid, lesson.picture.shape[1::-1])
        squares = "".join(_MARKS[each] for each in lesson.contents.flat)
        write_whole(folder / f"{number:06}.jpg", jpeg(lesson.picture, 96))
        save(_Label(corners, squares), folder / f"{number:06}.json")
    keep_lessons(MOST_LESSONS, folder)


def keep_lessons(latest: int, folder: Path) -> None:
    for path in _labels(folder)[::-1][latest:]:
        path.unlink()
        path.with_suffix(".jpg").unlink(missing_ok=True)


def lessons_in(folder: Path) -> Iterator[Lesson]:
    """Oldest first. One that cannot be read is passed over."""
    for path in _labels(folder):
        if label := load(_Label, path):
            try:
                picture = load_photo(path.with_suffix(".jpg"))
            except InputError as error:
                _log.warning("a lesson is not used: %s", error)
            else:
                yield Lesson(picture, grid_in(picture, label.corners), label.contents())


def _labels(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]" * 6 + ".json"))
