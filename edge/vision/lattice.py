"""Fits a regular lattice to crossings found in a roughly straightened view."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Ints
from edge.vision.grid import project

TOLERANCE = 0.22  # cells
SEEDS = 4


@dataclass(frozen=True, eq=False)
class Lattice:
    homography: Floats  # from whole-number indices to the points
    indices: Ints  # of the points that fit


def fit_lattice(points: Floats) -> Lattice | None:
    """The points must be about one unit apart, in rows and columns that are about straight."""
    if len(points) < 12:
        return None
    central = np.linalg.norm(points - np.median(points, axis=0), axis=1).argsort()
    best = None
    for seed in points[central[:SEEDS]]:
        grown = _grow(points, seed)
        if grown and (not best or len(grown.indices) > len(best.indices)):
            best = grown
        if best and len(best.indices) > 0.9 * len(points):
            break
    return best


def _grow(points: Floats, seed: Floats) -> Lattice | None:
    homography = np.array([[1, 0, seed[0]], [0, 1, seed[1]], [0, 0, 1]])
    fits = np.zeros(len(points), bool)
    for reach, tolerance in ((1, 0.35), (2, 0.3), (3, TOLERANCE), (5, TOLERANCE), (7, TOLERANCE)):
        places = project(np.linalg.inv(homography), points)
        indices, before = places.round(), fits
        fits = (np.abs(places - indices).max(axis=1) < tolerance) & (
            np.abs(indices).max(axis=1) <= reach
        )
        if reach > 3 and (fits == before).all():  # it has stopped growing
            break
        known = np.column_stack([indices[fits], np.ones(fits.sum())])
        if len(known) < 4 or np.linalg.det(known.T @ known) < 0.5:  # all in one line
            return None
        if reach > 1 and len(known) >= 10:
            homography = cv2.findHomography(indices[fits], points[fits])[0]
        else:
            homography = np.vstack([np.linalg.lstsq(known, points[fits], None)[0].T, [0, 0, 1]])
        if homography is None or not 0.2 < np.linalg.det(homography) < 5:
            return None
    return Lattice(homography, np.unique(indices[fits].astype(int), axis=0))
