"""Where a square grid lies in a picture, and the straightened views that the nets look at."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge.arrays import Floats, Mask, Picture

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)

_halves: dict[int, Picture] = {}


def project(homography: Floats, points: Floats) -> Floats:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def lattice(steps: Floats) -> Floats:
    """Every (x, y) pair of the steps, row by row."""
    return np.asarray(np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2), float)


@dataclass(frozen=True)
class Window:
    """A straight view of a grid: its scale, and the cells of margin kept around it."""

    cell_pixels: int
    margin: float
    far_margin: float


@dataclass(frozen=True, eq=False)
class Grid:
    """Cell coordinates run from (0, 0) at the first corner to (cells, cells) at the third."""

    corners: Floats  # pixels from the picture's top left edge, clockwise
    cells: int = 8

    @cached_property
    def homography(self) -> Floats:
        """From cell coordinates to pixels."""
        return cv2.getPerspectiveTransform(
            UNIT_SQUARE * self.cells, self.corners.astype(np.float32)
        )

    @cached_property
    def cell_pixels(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)))) / self.cells

    @property
    def is_plausible(self) -> bool:
        """Whether a camera could see a board so: convex, clockwise, and some pixels a cell."""
        outline = self.corners.astype(np.float32)
        area = cv2.contourArea(outline, oriented=True)
        return bool(area > (3 * self.cells) ** 2 and cv2.isContourConvex(outline))

    @cached_property
    def centres(self) -> Floats:
        """The centres of the cells, in pixels."""
        return project(self.homography, lattice(np.arange(self.cells) + 0.5))

    @property
    def nearness(self) -> Floats:
        """How much nearer the camera each side is than its opposite: bottom, left, top, right.

        A value is the log of the ratio of their distances; 0 is level.
        """
        depth = UNIT_SQUARE * self.cells @ self.homography[2, :2] + 1
        sides = np.log(np.abs(depth + np.roll(depth, -1)))  # top, right, bottom, left
        return np.asarray(sides - np.roll(sides, 2))

    @cached_property
    def foreshortening(self) -> float:
        """About the sine of the camera's elevation."""
        middle = project(self.homography, UNIT_SQUARE + self.cells / 2)
        most, least = np.linalg.svd(middle[[1, 3]] - middle[0], compute_uv=False)
        return float(least / most)

    def turned(self, quarters: int) -> "Grid":
        """The same grid with its view turned anticlockwise, as `numpy.rot90` turns an array."""
        return self._turns[quarters % 4 - 1] if quarters % 4 else self

    @cached_property
    def _turns(self) -> list["Grid"]:
        """Kept, with what each has worked out, since a board is read again and again."""
        return [Grid(self.corners[np.arange(at, at + 4) % 4], self.cells) for at in (1, 2, 3)]

    def offset_of(self, other: "Grid") -> float:
        """How far the other's worst corner is from this one's, in cells."""
        theirs = project(np.linalg.inv(self.homography), other.corners)
        return float(np.linalg.norm(theirs - UNIT_SQUARE * self.cells, axis=1).max())

    def overlaps(self, other: "Grid") -> bool:
        """Whether the other's middle is on this grid."""
        middle = project(np.linalg.inv(self.homography), other.corners.mean(axis=0))
        return bool(((middle > 0) & (middle < self.cells)).all())

    def is_on(self, others: Iterable["Grid"]) -> bool:
        return any(other.overlaps(self) for other in others)

    def aligned_with(self, other: "Grid") -> "Grid":
        """The turn of this grid whose corners match the other's."""
        return min((self.turned(quarters) for quarters in range(4)), key=other.offset_of)

    def view_size(self, window: Window) -> tuple[int, int]:
        across = self.cells + 2 * window.margin
        down = self.cells + window.margin + window.far_margin
        return round(across * window.cell_pixels), round(down * window.cell_pixels)

    def view_to_picture(self, window: Window) -> Floats:
        step = 1 / window.cell_pixels
        to_cells = np.array([[step, 0, -window.margin], [0, step, -window.far_margin], [0, 0, 1]])
        return np.asarray(self.homography @ to_cells)

    def rectify(self, picture: Picture, window: Window) -> Picture:
        return warp(picture, self.view_to_picture(window), self.view_size(window))


def inside(points: Floats, picture: Picture) -> Mask:
    return np.asarray(((points >= 0) & (points < picture.shape[1::-1])).all(axis=-1))


def _halved(picture: Picture) -> Picture:
    """Kept while the picture lives, since several views are cut from each. It must not change."""
    if (half := _halves.get(id(picture))) is None:
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        half = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        _halves[id(picture)] = half
        weakref.finalize(picture, _halves.pop, id(picture), None)
    return half


def warp(picture: Picture, view_to_picture: Floats, size: tuple[int, int]) -> Picture:
    """Resample a view, black outside the picture, without aliasing where it shrinks."""
    centre = np.array(size) / 2 + UNIT_SQUARE
    stride = np.sqrt(cv2.contourArea(project(view_to_picture, centre).astype(np.float32)))
    while stride > 1.7 and min(picture.shape[:2]) > 32:
        picture = _halved(picture)
        view_to_picture = np.diag([0.5, 0.5, 1]) @ view_to_picture
        stride /= 2
    # OpenCV counts from the centre of the first pixel, not from its edge.
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    matrix = np.linalg.inv(half) @ view_to_picture @ half
    return cv2.warpPerspective(picture, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
