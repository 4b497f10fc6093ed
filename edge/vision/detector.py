"""Finds small things at any size and rotation: the one detector design for cards and dice.

The net knows each thing over a narrow range of sizes, and looks at the picture again and again at
half the size. Each of its cells says whether a thing is centred there, and where its sides run.
"""

from cmath import rect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import atan2, cos, log, pi, sin, sqrt

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.model import Model, sigmoid
from edge.vision.spot import Spot

STRIDE = 8
GEOMETRY = 9  # numbers for each kind of thing in each cell; see `encoded`
MOST_PIXELS = 480_000  # of the finest look
LEAST_SIDE = 20
SMALL_LOOK = 100  # a thing may fill it, so it gets a rim
LEAST_SCORE = 0.33
SAME_THING = 0.42  # of its sides
MOST_THINGS = 160  # of a kind


@dataclass(frozen=True)
class Kind:
    """A kind of thing that a detector knows."""

    lengths: tuple[float, float]  # pixels, in the look that is to find it
    symmetry: int  # in how many of its turns it looks the same; 0 if it has no way up

    @property
    def usual(self) -> float:
        return sqrt(self.lengths[0] * self.lengths[1])


@dataclass(frozen=True, eq=False)
class Found:
    spot: Spot
    owner: Floats  # the middle of what it is part of, as a place of the spot
    score: float

    def presence(self, log_odds: float) -> float:
        """The chance that it is real, given the verdict of a net that has seen it closely."""
        return float(sigmoid(np.array(log_odds + (min(self.score, 0.8) - 0.65) * 6)))


def encoded(kind: Kind, spot: Spot, owner: Floats, cells: Floats) -> Floats:
    """What each of the cells, given by its middle, should say of the spot."""
    (across_x, across_y), (down_x, down_y) = spot.sides.tolist()
    turn = atan2(-down_x, down_y)
    shear = (atan2(across_y, across_x) - turn + pi) % (2 * pi) - pi
    sizes = (2 * log(side / kind.usual) for side in (spot.width, spot.length))
    way = cos(turn * kind.symmetry), sin(turn * kind.symmetry)
    numbers = np.empty((len(cells), GEOMETRY))
    numbers[:, :2] = (spot.middle - cells) / STRIDE
    numbers[:, 2:] = *sizes, *way, shear * 2, *owner / 2
    return numbers


def _in_pixels(kind: Kind, numbers: Floats, cells: Floats, scale: Floats) -> Floats:
    """The same numbers, but with the middle and the lengths in pixels of the whole picture."""
    numbers[:, :2] = (cells + 0.5 + numbers[:, :2]) * STRIDE * scale
    numbers[:, 2:4] = np.exp(numbers[:, 2:4] / 2) * kind.usual * scale.mean()
    return numbers


def _turn(kind: Kind, way_x: float, way_y: float) -> float:
    return atan2(way_y, way_x) / kind.symmetry if kind.symmetry else 0


def _decoded(kind: Kind, numbers: Floats, score: float) -> Found:
    x, y, width, length, way_x, way_y, shear, *owner = numbers.tolist()
    turn = _turn(kind, way_x, way_y)
    across = turn + min(max(shear / 2, -1), 1) if kind.symmetry else 0
    sides = np.array([(cos(across), sin(across)), (-sin(turn), cos(turn))])
    return Found(Spot(np.array([x, y]), sides * [[width], [length]]), np.array(owner) * 2, score)


def _merged(kind: Kind, scores: Floats, numbers: Floats) -> list[Found]:
    """Cells that speak of one thing are averaged, the surest thing first."""
    order = np.argsort(-scores)
    scores, numbers = scores[order], numbers[order]
    middles, lengths = numbers[:, 0] + 1j * numbers[:, 1], np.log(numbers[:, 3])
    free, found = np.ones(len(scores), bool), list[Found]()
    while free.any() and len(found) < MOST_THINGS:
        best = int(free.argmax())
        _, _, width, length, way_x, way_y, *_ = numbers[best].tolist()
        steps = (middles - middles[best]) * rect(1, -_turn(kind, way_x, way_y))
        apart = np.hypot(steps.real / width, steps.imag / length)
        same = free & (apart < SAME_THING) & (np.abs(lengths - lengths[best]) < 0.6)
        weights = scores**2 * (same & (apart < SAME_THING * 0.6))
        found.append(_decoded(kind, weights @ numbers / weights.sum(), float(scores[best])))
        free &= ~same
    return found


def light_sample(picture: Picture) -> Picture:
    """Black and the picture's brightest grey, so that a bare table's noise is not amplified."""
    return np.array([[[0] * 3, [max(picture[::4, ::4].max(), 16)] * 3]], np.uint8)


def _looks(picture: Picture) -> Iterator[Picture]:
    scale = min((MOST_PIXELS / (picture.shape[0] * picture.shape[1])) ** 0.5, 1)
    while min(picture.shape[:2]) * scale >= LEAST_SIDE:
        while scale <= 0.5:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            scale *= 2
        width, height = (round(side * scale / STRIDE) * STRIDE for side in picture.shape[1::-1])
        picture, scale = cv2.resize(picture, (width, height)), 0.5
        yield picture


class Detector:
    def __init__(self, name: str, kinds: Sequence[Kind]) -> None:
        self.model, self._kinds = Model(name), kinds

    def find(self, picture: Picture) -> list[list[Found]]:
        """The things of each kind, the surest first."""
        scores = [[np.zeros(0)] for _ in self._kinds]
        numbers = [[np.zeros((0, GEOMETRY))] for _ in self._kinds]
        for look in _looks(picture):
            rim = STRIDE * 2 * (min(look.shape[:2]) < SMALL_LOOK)
            view = cv2.copyMakeBorder(look, rim, rim, rim, rim, cv2.BORDER_REPLICATE)
            logits, geometry = self.model(view, light_sample(look))
            scale = np.divide(picture.shape[1::-1], look.shape[1::-1])
            for at, kind in enumerate(self._kinds):
                chances = sigmoid(logits[..., at])
                rows, columns = np.nonzero(chances > LEAST_SCORE)
                said = geometry[rows, columns, at * GEOMETRY : (at + 1) * GEOMETRY]
                scores[at].append(chances[rows, columns])
                numbers[at].append(
                    _in_pixels(kind, said, np.column_stack([columns, rows]) - rim / STRIDE, scale)
                )
        return [
            _merged(kind, np.concatenate(scores[at]), np.vstack(numbers[at]))
            for at, kind in enumerate(self._kinds)
        ]
