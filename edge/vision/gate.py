"""The stillness gate: the only work done on most frames.

It compares small grey views of a region, cell by cell, and says where things move and where
they have come to rest looking different.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.arrays import Floats, Mask, Picture
from edge.capture.source import Frame
from edge.vision.grid import Grid, Window

SETTLE_S = 0.06
LINGER_S = 0.3  # what may be an arm must rest this long to be worth a look
SEPARATE_VIEWS_S = 0.45  # frames further apart than this say nothing about motion
PATIENCE_S = 2.0  # a flicker or a shaking camera must not hold a change back for ever
FAMILIAR_S = 6.0  # what stays this long beside the region is no hand
CALM_S, GLANCE_S = 0.5, 0.12  # a table that has been calm so long is only glanced at, so often
ARM_CELLS = 9
HAND_CELLS = 0.95

# Mean differences over a cell, in standard deviations of the region.
MOVING, CHANGED, INTRUDING, MOST_NOISE = 0.07, 0.1, 0.25, 0.15

_MARGIN = 2
_WINDOW = Window(cell_pixels=12, margin=_MARGIN, far_margin=_MARGIN)
_SAMPLES = 4  # a cell, each way
_INNER = np.s_[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Motion:
    moving: Mask  # cells at or next to movement
    pending: Mask  # cells that differ from when they were last looked at
    reached_into: Mask  # cells at the edge, with something new just outside them
    is_settled: bool  # some change has come to rest, and is worth a look


def is_between_glances(t: float, stirred_t: float, glanced_t: float) -> bool:
    """No hand comes and goes between two glances, and every frame counts once it is there."""
    return glanced_t - stirred_t > CALM_S and t - glanced_t < GLANCE_S


def spare_camera(frame: Frame, stirred_t: float) -> None:
    """After a glance. What comes before the next one is not worth decoding."""
    frame.spare_s = GLANCE_S * (frame.t - stirred_t > CALM_S)


class Gate:
    _view: Floats
    _motion: Motion

    def __init__(self, region: Grid, frame: Frame) -> None:
        self._size = region.view_size(_WINDOW)
        self._cells = (region.cells + 2 * _MARGIN, region.cells + 2 * _MARGIN)
        self._t, self._stirred_t = -np.inf, frame.t
        self.move_to(region, frame)
        self._looked, self._uncovered = np.full((2, *self._view.shape), 99, np.float32)
        self._familiar = self._view.copy()
        self._moved_t, self._same_t = np.full((2, region.cells, region.cells), -np.inf)
        self._familiar_t = np.full(self._cells, -np.inf)

    def update(self, frame: Frame, is_urgent: bool = False) -> Motion:
        if is_urgent or not is_between_glances(frame.t, self._stirred_t, self._t):
            self._motion = motion = self._compare(frame)
            if (motion.moving | motion.pending | motion.reached_into).any():
                self._stirred_t = frame.t
            if not is_urgent:
                spare_camera(frame, self._stirred_t)
        return self._motion

    def _compare(self, frame: Frame) -> Motion:
        t, view, noise = frame.t, self._shrink(frame.preview), 0.0
        is_separate = t - self._t > SEPARATE_VIEWS_S
        if not is_separate:
            step = self._difference(view, self._view)[_INNER]
            # Noise and shake reach every cell, and a hand does not.
            noise = min(float(np.sort(step, axis=None)[step.size // 4]), MOST_NOISE)
            self._moved_t[step > MOVING + 2 * noise] = t
        self._t, self._view = t, view
        pending = self._difference(view, self._looked)[_INNER] > CHANGED + 1.5 * noise
        self._same_t[~pending] = t
        moving, is_settled = self._moving_within(SETTLE_S), False
        if pending.any():
            if t - self._same_t.min() > PATIENCE_S and moving.mean() > 0.8:
                moving, is_settled = np.zeros_like(moving), True
            is_settled = is_settled or is_separate or self._is_settled(pending, moving)
        return Motion(moving, pending, self._reached_into(), is_settled)

    def move_to(self, region: Grid, frame: Frame) -> None:
        """Follow the region a short way, from this, the latest frame, on."""
        scale = np.diag([*np.divide(frame.preview.shape[1::-1], frame.size), 1])
        self._to_picture = scale @ region.view_to_picture(_WINDOW)
        self._view = self._shrink(frame.preview)

    def forget(self) -> None:
        """Every cell is worth a look again."""
        self._looked[:], self._stirred_t = 99, self._t

    def looked_at(self, cells: Mask, covered: Mask) -> None:
        """Take the latest frame as what these cells are known to look like, some under a hand."""
        self._copy_view(np.pad(cells & ~covered, _MARGIN), self._uncovered)
        self._copy_view(np.pad(cells, _MARGIN), self._looked)
        self._same_t[cells] = self._t

    def _reached_into(self) -> Mask:
        """A hand that holds a piece on an edge square hardly covers the board itself."""
        differs = (cv2.absdiff(self._view, self._familiar) > INTRUDING).astype(np.float32)
        strange = cv2.resize(differs, self._cells, interpolation=cv2.INTER_AREA)
        strange[_INNER] = 0
        self._familiar_t[strange == 0] = self._t
        if strange.any():
            self._copy_view(self._t - self._familiar_t > FAMILIAR_S, self._familiar)
        # A hand is wide both beside the cell and further out; the head of a leaning piece is not.
        beside = cv2.boxFilter(strange, -1, (3, 3), normalize=False)
        strange[1:-1, 1:-1] = 0
        further = cv2.boxFilter(strange, -1, (5, 5), normalize=False)
        return np.asarray(np.minimum(beside, further)[_INNER] > HAND_CELLS)

    def _moving_within(self, seconds: float) -> Mask:
        moved = (self._t - self._moved_t < seconds).astype(np.uint8)
        return np.asarray(cv2.dilate(moved, _NEIGHBOURS) > 0)

    def _is_settled(self, pending: Mask, moving: Mask) -> bool:
        if not moving.any():
            # An arm that has left changes many cells too, but back to how they were.
            novel = self._difference(self._view, self._uncovered)[_INNER] > 2 * CHANGED
            if (pending & novel).sum() < ARM_CELLS:
                return True
        # The middle of a plain sleeve looks still, but it is large or joined to what moves.
        count, labels = cv2.connectedComponents(pending.astype(np.uint8))
        patches = labels.astype(int)
        is_small = np.bincount(patches.ravel(), minlength=count) < ARM_CELLS
        is_small[patches[moving]] = False
        return bool((pending & (is_small[patches] | ~self._moving_within(LINGER_S))).any())

    def _shrink(self, picture: Picture) -> Floats:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpPerspective(picture, self._to_picture, self._size, flags=flags)
        grey = (view if view.ndim == 2 else cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)).astype("f4")
        small = cv2.resize(grey, (self._cells[0] * _SAMPLES,) * 2, interpolation=cv2.INTER_AREA)
        edge = _MARGIN * _SAMPLES
        mean, spread = cv2.meanStdDev(small[edge:-edge, edge:-edge])
        return np.asarray((small - mean.item()) / (spread.item() + 4), np.float32)

    def _difference(self, view: Floats, other: Floats) -> Floats:
        return cv2.resize(cv2.absdiff(view, other), self._cells, interpolation=cv2.INTER_AREA)

    def _copy_view(self, cells: Mask, into: Floats) -> None:
        np.copyto(into, self._view, where=cells.repeat(_SAMPLES, axis=0).repeat(_SAMPLES, axis=1))
