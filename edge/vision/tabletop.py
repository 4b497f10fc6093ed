"""Sees where a table with no board moves, and where it differs from the bare table.

The gate measures against a board's contrast. A plain cloth has none, so this counts grey levels.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from edge.arrays import Floats, Mask
from edge.capture.source import Frame
from edge.vision.gate import SEPARATE_VIEWS_S
from edge.vision.spot import Box

SIZE = (128, 96)
MOVING, CHANGED = 9.0, 14.0  # grey levels
FAMILIAR_S = 15.0  # what stays this long is no arm
NEW_SCENE = 0.5  # of the picture
SHADOW, RING = 0.25, 0.1  # margins round a thing, in its own sizes
ARM = 0.012  # of the picture, at least

_AROUND = np.ones((3, 3), np.uint8)


class Tabletop:
    def __init__(self, frame: Frame) -> None:
        self._view = self._known = _shrunk(frame)
        self._t = self.moved_t = frame.t
        self._same_t = np.full(SIZE[::-1], frame.t)
        self.moving = self.changed = np.zeros(SIZE[::-1], bool)
        self._looked: Floats | None = None
        self.is_separate = True

    @property
    def is_new_scene(self) -> bool:
        """The camera has moved, or the light has changed."""
        return bool(self.changed.mean() > NEW_SCENE)

    @property
    def has_news(self) -> bool:
        """Since the last look."""
        return self._looked is None or bool(_differs(self._view, self._looked, CHANGED).any())

    def update(self, frame: Frame) -> None:
        view, self.is_separate = _shrunk(frame), frame.t - self._t > SEPARATE_VIEWS_S
        self.moving = _differs(view, self._view, MOVING) & (not self.is_separate)
        self.moved_t = frame.t if self.moving.any() else self.moved_t
        self._t, self._view = frame.t, view
        self.changed = _differs(view, self._known, CHANGED)
        self._same_t[~self.changed | self.moving] = frame.t
        if (is_familiar := frame.t - self._same_t > FAMILIAR_S).any():
            self._learn(is_familiar)
            self._looked = None

    def note_look(self) -> None:
        self._looked = self._view

    def learn(self, boxes: Iterable[Box] | None = None) -> None:
        """These places, or all, are as they should be."""
        self._learn(np.ones_like(self.changed) if boxes is None else area(boxes, SHADOW))

    def is_covered(self, box: Box, explained: Iterable[Box]) -> bool:
        """Whether more than the `explained` things reaches to the box from the picture's edge."""
        count, labels = cv2.connectedComponents(cv2.dilate(self.changed.astype(np.uint8), _AROUND))
        patches, strange = labels.astype(int), self.changed & ~area([box, *explained], SHADOW)
        is_arm = np.bincount(patches[strange], minlength=count) > ARM * patches.size
        is_arm &= np.isin(range(count), [*patches[[0, -1]].flat, *patches[:, [0, -1]].flat])
        return bool(is_arm[patches[area([box], RING) & self.changed]].any())

    def _learn(self, where: Mask) -> None:
        relit = self._known * _gain(self._view, self._known)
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


def _shrunk(frame: Frame) -> Floats:
    """In colour if there is any, since skin can be as light as green felt."""
    view = cv2.resize(frame.preview, (3 * SIZE[0], 3 * SIZE[1]))
    return np.atleast_3d(cv2.resize(view, SIZE, interpolation=cv2.INTER_AREA)).astype("f4") + 8


def _gain(view: Floats, other: Floats) -> Floats:
    return np.asarray(np.median(view[::6, ::6] / other[::6, ::6], axis=(0, 1)))


def _differs(view: Floats, other: Floats, levels: float) -> Mask:
    difference = np.atleast_3d(cv2.blur(cv2.absdiff(view, other * _gain(view, other)), (3, 3)))
    return np.asarray(difference.sum(axis=2) > levels * view.shape[2])
