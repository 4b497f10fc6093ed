"""Tells a hand from the robot's own body, by where and how fast squares become hidden."""

from collections.abc import Iterator

import chess
import cv2
import numpy as np

from edge.arrays import Floats, Mask
from firmware_bridge.robot.driver import Leg
from firmware_bridge.robot.geometry import Geometry

REACH = 3.5  # squares; seen at a slant, the head hides squares this far from its path
MEMORY_S = 3.0  # a thin link is not seen in every reading
GROWTH_S = 0.25  # the body spreads by a square in this time; a hand is quicker
HAND_SQUARES = 2

_AROUND = np.ones((3, 3), np.uint8)


class Cover:
    """Arrays are 8 by 8, a1 first."""

    def __init__(self, geometry: Geometry, is_overhead: bool) -> None:
        points = [geometry.point(file, rank) for rank in range(8) for file in range(8)]
        self._centres = np.array(points)[:, :2].reshape(8, 8, 2) / geometry.square_size
        self._size, self._is_overhead = geometry.square_size, is_overhead
        self.player = chess.WHITE  # whose side the person sits on
        self._body_t = np.full((8, 8), -np.inf)  # when each square was last under the body
        self._allowed, self._vouched = np.zeros((2, 8, 8), bool)
        self._grown_t = -np.inf

    def accept(self, t: float, hidden: Mask) -> None:
        """A person says that this is all the robot, which may then come in this way again."""
        hidden = hidden.reshape(8, 8)
        self._vouched |= hidden & ~self._allowed
        self._body_t[hidden] = t

    def has_hand(self, t: float, hidden: Mask, leg: Leg | None, is_moving: bool) -> bool:
        strange = hidden = hidden.reshape(8, 8)
        if self._is_overhead:
            known = t - self._body_t < MEMORY_S
            if (steps := int(min((t - self._grown_t) / GROWTH_S, 3))) > 0:
                self._allowed, self._grown_t = _spread(known, steps * is_moving), t
            strange = hidden & ~self._allowed & ~_spread(known)
            for patch in _patches(strange) if is_moving else ():
                if self._may_be_body(patch, known, leg):
                    self._allowed |= patch
                    strange = strange & ~patch
            self._body_t[(hidden & self._allowed) | (known & (not is_moving))] = t
        return bool(strange.sum() >= HAND_SQUARES)

    def _may_be_body(self, patch: Mask, known: Mask, leg: Leg | None) -> bool:
        """A long link or a gantry's beam comes into view all at once."""
        home, far = (patch[0], patch[7]) if self.player == chess.WHITE else (patch[7], patch[0])
        is_entering = known.sum() < HAND_SQUARES
        if not known.any() and not (patch & ~self._vouched).any():
            return True
        if home.any() and not (patch[:, 0].any() and patch[:, 7].any()):
            return False
        if patch.sum() < HAND_SQUARES or (patch & _spread(known, 2)).any():
            return True
        return bool(is_entering and (far.any() or (patch & self._near(leg)).any()))

    def _near(self, leg: Leg | None) -> Mask:
        if not leg:
            return np.ones((8, 8), bool)
        start, end = (np.array(point[:2]) / self._size for point in leg)
        way: Floats = np.linspace(start, end, 30)
        gaps = np.linalg.norm(self._centres[:, :, None] - way, axis=-1)
        return np.asarray(gaps.min(axis=-1) <= REACH)


def _spread(squares: Mask, steps: int = 1) -> Mask:
    return np.asarray(cv2.dilate(squares.astype(np.uint8), _AROUND, iterations=steps) > 0)


def _patches(squares: Mask) -> Iterator[Mask]:
    count, labels = cv2.connectedComponents(squares.astype(np.uint8))
    return (labels == label for label in range(1, count))
