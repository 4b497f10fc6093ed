"""The places on and around the board that the machine can reach."""

from itertools import product

import chess

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Geometry, Point
from firmware_bridge.robot.graveyard import SLOTS
from firmware_bridge.robot.routes import Route, Router, Spot
from firmware_bridge.robot.settings import RobotSettings

SQUARES: dict[Spot, chess.Square] = {
    (chess.square_file(square), chess.square_rank(square)): square for square in chess.SQUARES
}
_HEADROOM = 10  # mm between a carried piece and the top of a king


class Layout:
    def __init__(self, settings: RobotSettings, geometry: Geometry) -> None:
        self._settings, self._geometry = settings, geometry
        width = settings.graveyard_gap + 2
        slots = {self._slot_spot(name): name for name in SLOTS}
        self._grips = [settings.grip_height(chess.piece_name(kind)) for kind in chess.PIECE_TYPES]
        highest = max(self.point(spot).z for spot in (*SQUARES, *slots))
        self.travel_z = highest + settings.king_height + max(self._grips) + _HEADROOM
        self._check_heights()

        halves = product(range(-2 * width, 15 + 2 * width), range(-2, 17))
        floor = {(x / 2, y / 2) for x, y in halves if self._reaches((x / 2, y / 2))}
        if beyond := [chess.square_name(SQUARES[spot]) for spot in SQUARES if spot not in floor]:
            raise RobotError(
                f"Square {beyond[0]} is outside the limits",
                "move the board and teach it again, or correct the limits",
            )
        self.slots = {spot: name for spot, name in slots.items() if spot in floor}
        self._router = None if settings.overhead else Router(floor, self._clearance())

    def name(self, spot: Spot) -> str:
        if spot in SQUARES:
            return chess.square_name(SQUARES[spot])
        return self.slots.get(spot, "aside")

    def point(self, spot: Spot) -> Point:
        x, y, z = self._geometry.point(*spot)
        return Point(x, y, z if spot in SQUARES else z + self._settings.graveyard_z)

    def routes(self, start: Spot, end: Spot, movable: set[Spot], fixed: set[Spot]) -> list[Route]:
        return self._router.slides(start, end, movable, fixed) if self._router else [[start, end]]

    def is_back_row(self, slot: Spot) -> bool:
        return int(self.slots[slot][1:]) > 8

    def _slot_spot(self, name: str) -> Spot:
        row, rank = divmod(int(name[1:]) - 1, 8)
        distance = self._settings.graveyard_gap + 1 + row
        return (-distance if name[0] == "L" else 7 + distance), rank

    def _reaches(self, spot: Spot) -> bool:
        settings, (x, y, z) = self._settings, self.point(spot)
        if settings.overhead:
            return settings.allows(x, y, z + min(self._grips))
        overshoots = product((-settings.drag, settings.drag), repeat=2)
        return all(settings.allows(x + dx, y + dy, z) for dx, dy in overshoots)

    def _check_heights(self) -> None:
        settings = self._settings
        needs = f"Carrying a piece over a king needs Z{self.travel_z:.1f}"
        if settings.overhead and settings.z_limits and settings.z_limits[1] < self.travel_z:
            raise RobotError(needs, "correct z_limits, king_height or grip_heights")
        if settings.overhead and settings.park and settings.park[2] < self.travel_z:
            raise RobotError(needs, "set park at least that high")

    def _clearance(self) -> float:
        """The other piece may be off centre, and the carried one cuts corners as it trails."""
        settings, square = self._settings, self._geometry.square_size
        base = settings.base_diameter or 0.75 * square
        if base + settings.off_centre + max(settings.off_centre, settings.drag) > square:
            raise RobotError(
                f"Bases of {base:.0f} mm can touch their neighbours on squares of {square:.0f} mm",
                "use smaller pieces, or correct base_diameter, off_centre or drag",
            )
        return (base + settings.off_centre + settings.drag) / square
