"""A parallelogram in a picture, and the upright crop of it that a net looks at."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, hypot, sin, sqrt

import cv2
import numpy as np

from edge.arrays import Floats, Picture

Box = tuple[float, float, float, float]  # left, top, right and bottom, as fractions of the picture

_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


@dataclass(frozen=True, eq=False)
class Spot:
    middle: Floats  # pixels from the picture's top left edge
    sides: Floats  # two rows: across and down

    @classmethod
    def square(cls, middle: Floats, side: float) -> "Spot":
        return cls(middle, np.eye(2) * side)

    @property
    def width(self) -> float:
        return hypot(*self.sides[0].tolist())

    @property
    def length(self) -> float:
        return hypot(*self.sides[1].tolist())

    @property
    def size(self) -> float:
        """The side of a square of about the same area."""
        return sqrt(self.width * self.length)

    def at(self, places: Floats) -> Floats:
        """The pixels of places that run from -0.5 to 0.5 across and down."""
        return np.asarray(self.middle + places @ self.sides)

    def places(self, pixels: Floats) -> Floats:
        return np.asarray((pixels - self.middle) @ np.linalg.inv(self.sides))

    def grown(self, across: float, down: float) -> "Spot":
        return Spot(self.middle, self.sides * [[across], [down]])

    def turned(self, angle: float) -> "Spot":
        """Clockwise in the picture."""
        turn = np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])
        return Spot(self.middle, self.sides @ turn)

    def box(self, picture: Picture) -> Box:
        corners = (self.at(_CORNERS) / picture.shape[1::-1]).clip(0, 1).round(4)
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        return left, top, right, bottom

    def cut(
        self, picture: Picture, size: tuple[int, int], beyond: int = cv2.BORDER_REPLICATE
    ) -> Picture:
        """Without aliasing where it shrinks. `beyond` fills in what is past the picture's edge."""
        shrink = min(int(self.length / size[1] + 0.3), 4) or 1
        width, height = size[0] * shrink, size[1] * shrink
        across, down = self.sides[0] / width, self.sides[1] / height
        # OpenCV counts from the centre of the first pixel, not from its edge.
        first = self.middle - across * (width - 1) / 2 - down * (height - 1) / 2 - 0.5
        crop = cv2.warpAffine(
            picture,
            np.array([across, down, first]).T,
            (width, height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=beyond,
        )
        return cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if shrink > 1 else crop


def places_in(frames: Sequence[Spot], spots: Sequence[Spot]) -> Floats:
    """For each frame and each spot, the place in the frame of the spot's middle."""
    origins, middles = (np.reshape([e.middle for e in side], (-1, 2)) for side in (frames, spots))
    sides = np.reshape([each.sides for each in frames], (-1, 2, 2))
    return np.asarray((middles - origins[:, None]) @ np.linalg.inv(sides))
