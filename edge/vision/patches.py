"""The patches of playing area that a finder's net shows. Places are in samples of its output."""

from itertools import product

import cv2
import numpy as np

from edge.arrays import Floats
from edge.vision.grid import UNIT_SQUARE, Grid, lattice, project

MAX_IN_A_ROW = 3


def outlines_of(area: Floats) -> list[Floats]:
    """A clockwise quadrilateral round each patch of playing area, largest first."""
    zoom = 4
    mask = (cv2.resize(area, None, fx=zoom, fy=zoom) > 0.5).astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outlines = []
    for contour in sorted(contours, key=cv2.contourArea, reverse=True):
        hull = cv2.convexHull(contour).astype(np.float32)
        if len(hull) >= 4 and cv2.contourArea(hull) > 12 * zoom**2:
            corners = (cv2.approxPolyN(hull, 4).reshape(-1, 2) + 0.5) / zoom
            x, y = (corners - corners.mean(axis=0)).T
            outlines.append(corners[np.arctan2(y, x).argsort()])
    return [outline for outline in outlines if len(outline) == 4]


def middle_board(marks: Floats, area: Floats) -> tuple[Floats, Floats]:
    """Without the neighbours, whose marks may line up with its own."""
    _, patches = cv2.connectedComponents((area > 0.5).astype(np.uint8), connectivity=4)
    places = np.argwhere(patches)
    if not len(places):
        return marks[:0], area
    nearest = places[np.linalg.norm(places - len(area) / 2, axis=1).argmin()]
    patch = patches == patches[tuple(nearest)]
    reach = cv2.dilate(patch.astype(np.uint8), np.ones((5, 5)))
    columns, rows = marks.astype(int).clip(0, len(area) - 1).T
    return marks[reach[rows, columns] > 0], area * reach


def parted(outline: Floats, marks: Floats, cells: int, rim: float) -> list[Floats]:
    """The corners of each board in a patch. The spacing of its marks tells how many have merged."""
    to_patch = Grid(outline, 1).homography
    places = project(np.linalg.inv(to_patch), marks)
    places = places[(np.abs(places - 0.5) < 0.6).all(axis=1)]
    spans = np.arange(1, MAX_IN_A_ROW + 1) * cells - 2 * rim
    waves = np.exp(2j * np.pi * places[..., None, None] * np.outer(spans, [0.94, 1, 1.06]))
    counts = np.abs(waves.sum(axis=0)).max(axis=2).argmax(axis=1) + 1
    if len(places) < counts.prod() * cells**2 / 2:
        counts[:] = 1
    return [
        project(to_patch, ((UNIT_SQUARE + seat) * cells - rim) / spans[counts - 1])
        for seat in product(*map(range, counts))
    ]


def solidity(area: Floats, corners: Floats) -> float:
    """The mean chance of playing area over the middle of a board."""
    middle = project(Grid(corners, 1).homography, lattice(np.linspace(0.2, 0.8, 8)))
    columns, rows = middle.astype(int).clip(0, len(area) - 1).T
    return float(area[rows, columns].mean())
