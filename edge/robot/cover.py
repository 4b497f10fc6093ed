"""Tells a hand from the robot's own body, by where and how fast squares become hidden."""

import cv2
import numpy as np

from edge.arrays import Floats, Mask
from firmware_bridge.robot.driver import Leg
from firmware_bridge.robot.geometry import Geometry

REACH = 3.0  # squares; seen at a slant, the head hides squares this far from its place
MEMORY_S = 3.0  # a thin link is not seen in every reading
GROWTH_S = 0.25  # the body spreads by at most a square in this time; a hand is quicker
HAND_SQUARES = 2

_AROUND = np.ones((3, 3), np.uint8)


class Cover:
    """Arrays are 8 by 8, a1 first."""

    def __init__(self, geometry: Geometry, is_overhead: bool) -> None:
        points = [geometry.point(file, rank) for rank in range(8) for file in range(8)]
        self._centres = np.array(points)[:, :2].reshape(8, 8, 2) / geometry.square_size
        self._size, self._is_overhead = geometry.square_size, is_overhead
        self._body_t = np.full((8, 8), -np.inf)  # when each square was last under the body
        self._allowed, self._grown_t = np.zeros((8, 8), bool), -np.inf

    def accept(self, t: float, hidden: Mask) -> None:
        """A person says that this is all the robot."""
        self._body_t[hidden.reshape(8, 8)] = t

    def has_hand(self, t: float, hidden: Mask, leg: Leg | None, is_moving: bool) -> bool:
        hidden = hidden.reshape(8, 8)
        if self._is_overhead:
            known = t - self._body_t < MEMORY_S
            if (steps := int(min((t - self._grown_t) / GROWTH_S, 8))) > 0:
                self._allowed, self._grown_t = _spread(known, steps * is_moving), t
            if is_moving and known.sum() < HAND_SQUARES:  # it comes into view all at once
                self._allowed |= _joined(hidden, self._near(leg))
            self._body_t[(hidden & self._allowed) | (known & (not is_moving))] = t
            hidden = hidden & ~self._allowed & ~_spread(known)
        return bool(hidden.sum() >= HAND_SQUARES)

    def _near(self, leg: Leg | None) -> Mask:
        if not leg:
            return np.ones((8, 8), bool)
        start, end = (np.array(point[:2]) / self._size for point in (leg.start, leg.end))
        way: Floats = np.linspace(start, end, 30)
        gaps = np.linalg.norm(self._centres[:, :, None] - way, axis=-1)
        return np.asarray(gaps.min(axis=-1) <= REACH)


def _spread(squares: Mask, steps: int = 1) -> Mask:
    return np.asarray(cv2.dilate(squares.astype(np.uint8), _AROUND, iterations=steps) > 0)


def _joined(squares: Mask, seeds: Mask) -> Mask:
    _, patches = cv2.connectedComponents(_spread(squares).astype(np.uint8))
    return np.asarray(squares & np.isin(patches, patches[squares & seeds]))
