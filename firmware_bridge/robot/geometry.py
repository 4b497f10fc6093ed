"""Where the board lies in the machine's coordinates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from firmware_bridge.robot.errors import RobotError

CORNERS = ("a1", "h1", "h8", "a8")
_LOPSIDED = 0.02  # of a side: 8 mm on a tournament board
_STEEPEST = 0.05


class Point(NamedTuple):
    x: float
    y: float
    z: float

    def towards(self, other: "Point", share: float) -> "Point":
        return Point(*(a + (b - a) * share for a, b in zip(self, other, strict=True)))

    def __str__(self) -> str:
        return f"X{self.x:.2f} Y{self.y:.2f} Z{self.z:.2f}"


@dataclass(frozen=True)
class Geometry:
    """The centres of the corner squares, on the board's surface."""

    a1: Point
    h1: Point
    h8: Point
    a8: Point

    def __post_init__(self) -> None:
        sizes, heights = self._square_sizes(), [corner.z for corner in self._corners]
        remedy = "teach the centres of a1, h1, h8 and a8 again"
        if not all(15 <= size <= 150 for size in sizes):
            raise RobotError("The taught corners do not give squares of 15 to 150 mm", remedy)
        if max(sizes) > min(sizes) * (1 + _LOPSIDED):
            spread = f"{min(sizes):.1f} to {max(sizes):.1f} mm"
            raise RobotError(f"The taught corners are lopsided, with squares of {spread}", remedy)
        if (rise := max(heights) - min(heights)) > _STEEPEST * 7 * min(sizes):
            raise RobotError(f"The taught corners differ by {rise:.0f} mm in height", remedy)

    @classmethod
    def from_corners(cls, corners: Mapping[str, Sequence[float]]) -> Self:
        """From three or four of CORNERS, as taught or as `to_data` gave them."""
        try:
            points = [Point(*map(float, corners[c])) if c in corners else None for c in CORNERS]
        except (TypeError, ValueError):
            raise RobotError("A taught corner is not x, y and z", "teach it again") from None

        def corner(index: int) -> Point:
            if point := points[index]:
                return point
            left, opposite, right = (points[index - back] for back in (1, 2, 3))
            if not (left and opposite and right):
                raise RobotError("Too few corners are taught", "teach three of a1, h1, h8 and a8")
            return opposite.towards(left.towards(right, 0.5), 2)

        return cls(*map(corner, range(4)))

    @classmethod
    def untaught(cls, square_size: float) -> Self:
        """Millimetres from a1, for a robot that knows by itself where the board is."""
        side = 7 * square_size
        return cls(Point(0, 0, 0), Point(side, 0, 0), Point(side, side, 0), Point(0, side, 0))

    def to_data(self) -> dict[str, list[float]]:
        return {name: list(corner) for name, corner in zip(CORNERS, self._corners, strict=True)}

    @property
    def square_size(self) -> float:
        return min(self._square_sizes())

    def point(self, file: float, rank: float) -> Point:
        """a1 is (0, 0). The plane goes on beyond the board."""
        near, far = self.a1.towards(self.h1, file / 7), self.a8.towards(self.h8, file / 7)
        return near.towards(far, rank / 7)

    @property
    def _corners(self) -> tuple[Point, ...]:
        return self.a1, self.h1, self.h8, self.a8

    def _square_sizes(self) -> list[float]:
        corners = self._corners
        sides = [math.dist(corners[i], corners[i - 1]) for i in range(4)]
        diagonals = [math.dist(corners[i], corners[i + 2]) / math.sqrt(2) for i in range(2)]
        return [length / 7 for length in sides + diagonals]
