"""Sees where a table with no board moves, and where it differs from the bare table.

The gate measures against a board's contrast. A plain cloth has none, so this counts grey levels.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from edge.arrays import Floats, Mask
from edge.capture.source import Frame
from edge.vision.gate import SEPARATE_VIEWS_S, is_between_glances, spare_camera
from edge.vision.spot import Box

SIZE = (128, 96)
MOVING, CHANGED = 9.0, 14.0  # grey levels
SLOW_S = 0.5  # between looks for a change too slow to be motion
FAMILIAR_S = 15.0  # what stays this long is no arm
CLEAR_SHIFT = 0.2  # of phase correlation
NEW_SCENE = 0.5  # of the picture
SHADOW, RING = 0.25, 0.1  # margins round a thing, in its own sizes
ARM, WRIST = 0.015, 4  # at least: a share of the picture, and samples along its edge

_EDGE = np.pad(np.zeros(np.subtract(SIZE[::-1], 2), bool), 1, constant_values=True)
_MEAN = np.full((1, 3), 1 / 3)
_AROUND = np.ones((3, 3), np.uint8)


class Tabletop:
    def __init__(self, frame: Frame) -> None:
        self._view = self._known = _shrunk(frame)
        self._t = self._compared_t = self.moved_t = frame.t
        self._same_t = np.full(SIZE[::-1], frame.t)
        self.moving = self.changed = np.zeros(SIZE[::-1], bool)
        self.news = ~self.changed  # since the last look
        self._looked: Floats | None = None
        self.is_separate = True

    @property
    def is_new_scene(self) -> bool:
        """The camera has moved, or the light has changed."""
        return bool(self.changed.mean() > NEW_SCENE)

    def moved_by(self, way: Floats, slack: float) -> bool:
        """Whether the whole table may have moved so, in fractions of the picture."""
        if not self.is_new_scene:
            return False
        shift, fit = cv2.phaseCorrelate(self._known.mean(axis=2), self._view.mean(axis=2))
        return bool(fit < CLEAR_SHIFT or np.hypot(*np.divide(shift, SIZE) - way) < slack)

    def update(self, frame: Frame) -> None:
        if is_between_glances(frame.t, self.moved_t, self._t) and not self.is_separate:
            return
        view, self.is_separate = _shrunk(frame), frame.t - self._t > SEPARATE_VIEWS_S
        self.moving = _differs(view, self._view, MOVING) & (not self.is_separate)
        self._t, self._view = frame.t, view
        if self.moving.any():
            self.moved_t = frame.t
        spare_camera(frame, self.moved_t)
        if self.moved_t < self._compared_t > frame.t - SLOW_S and not self.is_separate:
            return
        self._compared_t, self.changed = frame.t, _differs(view, self._known, CHANGED)
        self._same_t[~self.changed | self.moving] = frame.t
        if self._looked is not None:
            self.news = _differs(view, self._looked, CHANGED)
        if (is_familiar := frame.t - self._same_t > FAMILIAR_S).any():
            self._learn(is_familiar)
            self._looked, self.news = None, is_familiar

    def note_look(self) -> None:
        self._looked, self.news = self._view, np.zeros_like(self.news)

    def learn(self, boxes: Iterable[Box] | None = None) -> None:
        """These places, or all, are as they should be."""
        self._learn(np.ones_like(self.changed) if boxes is None else area(boxes, SHADOW))

    def arms(self, explained: Iterable[Box]) -> Mask:
        """What reaches in from the picture's edge, and is none of the `explained` things."""
        count, labels = cv2.connectedComponents(cv2.dilate(self.changed.astype(np.uint8), _AROUND))
        patches, strange = labels.astype(int), self.changed & ~area(explained, RING)
        is_arm = np.bincount(patches[self.changed], minlength=count) > ARM * patches.size
        is_arm &= np.bincount(patches[strange & _EDGE], minlength=count) >= WRIST
        return np.asarray(is_arm[patches])

    def _learn(self, where: Mask) -> None:
        relit = self._known * np.float32(_gain(self._view, self._known))
        self._known = np.where(where[..., None], self._view, relit)
        self.changed = self.changed & ~where
        self._same_t[where] = self._t


def area(boxes: Iterable[Box], margin: float = 0) -> Mask:
    inside = np.zeros(SIZE[::-1], bool)
    for box in boxes:
        low, high = np.reshape(box, (2, 2)) * SIZE
        reach = margin * (high - low).min()
        (left, top), (right, bottom) = np.clip([low - reach, high + reach + 1], 0, None).astype(int)
        inside[top:bottom, left:right] = True
    return inside


def is_under(box: Box, arms: Mask) -> bool:
    return bool(arms[area([box], RING)].any())


def _shrunk(frame: Frame) -> Floats:
    """In colour if there is any, since skin can be as light as green felt."""
    view = cv2.resize(frame.preview, (2 * SIZE[0], 2 * SIZE[1]))
    small = np.atleast_3d(cv2.resize(view, SIZE, interpolation=cv2.INTER_AREA))
    return np.asarray(small + np.float32(8), np.float32)


def _gain(view: Floats, other: Floats) -> float:
    ratios = np.sort(view[::8, ::8] / other[::8, ::8], axis=None)
    return float(ratios[len(ratios) // 2])


def _differs(view: Floats, other: Floats, levels: float) -> Mask:
    difference = cv2.absdiff(view, other * np.float32(_gain(view, other)))
    grey = difference if view.shape[2] == 1 else cv2.transform(difference, _MEAN)
    return np.asarray(cv2.blur(grey, (3, 3)) > levels)
