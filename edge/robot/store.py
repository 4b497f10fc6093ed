"""What is kept about the robot: the taught corners and the graveyard."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from edge.storage import DataDir, load, save
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Geometry
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.settings import RobotSettings


@dataclass(frozen=True)
class _Kept:
    corners: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    graveyard: dict[str, str] = field(default_factory=dict)
    format: Literal[1] = 1


class RobotStore:
    """With no folder, nothing outlasts the run."""

    def __init__(self, folder: DataDir | None) -> None:
        self._path: Path | None = folder.robot if folder else None
        self._kept = (self._path and load(_Kept, self._path)) or _Kept()
        try:
            self.graveyard = Graveyard.from_data(self._kept.graveyard)
        except RobotError:
            self.graveyard = Graveyard()

    def geometry(self, settings: RobotSettings) -> Geometry:
        if self._kept.corners:
            return Geometry.from_corners(self._kept.corners)
        if settings.speaks_gcode:
            raise RobotError("The robot does not know the board", "run `tablesight robot teach`")
        return Geometry.untaught(settings.square_size)

    def teach(self, geometry: Geometry) -> None:
        """The slots have moved with the corners."""
        corners = {name: (x, y, z) for name, (x, y, z) in geometry.to_data().items()}
        self._save(_Kept(corners))
        self.graveyard = Graveyard()

    def keep(self, graveyard: Graveyard) -> None:
        self._save(replace(self._kept, graveyard=graveyard.to_data()))
        self.graveyard = graveyard

    def _save(self, kept: _Kept) -> None:
        try:
            if self._path and kept != self._kept:
                save(kept, self._path)
        except OSError as error:
            raise RobotError(f"Cannot save {self._path}: {error.strerror}", "mend that") from error
        self._kept = kept
