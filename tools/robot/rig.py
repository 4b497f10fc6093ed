"""A simulated robot with the settings and the teaching that suit it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import chess

from firmware_bridge.robot.geometry import Geometry
from firmware_bridge.robot.settings import ArmSettings, RobotSettings
from tools.robot.firmware import Firmware
from tools.robot.grbl import FakeGrbl
from tools.robot.marlin import FakeMarlin
from tools.robot.table import KING_HEIGHT, LIMITS, Build, Table
from tools.robot.uarm import FakeUarm

Kind = Literal["grbl", "marlin", "arm"]

_FIRMWARE: dict[Kind, tuple[type[Firmware], str, str]] = {
    "grbl": (FakeGrbl, "M8", "M9"),
    "marlin": (FakeMarlin, "M106 S255", "M107"),
    "arm": (FakeUarm, "M2232 V1", "M2232 V0"),
}
_UARM = ArmSettings("G0 X{x} Y{y} Z{z} F{feed}", "P2220", "V1", "@1", numbered=True)


@dataclass(frozen=True)
class Rig:
    table: Table
    firmware: Firmware
    settings: RobotSettings
    geometry: Geometry


@contextmanager
def simulate(
    link: Path, kind: Kind = "grbl", build: Build | None = None, speed: float = 1000
) -> Iterator[Rig]:
    """Firmware on a pty that is linked at `link`, over a board set up for a game."""
    table = Table(build or Build(), chess.BaseBoard())
    firmware = _FIRMWARE[kind][0](table, link, speed)
    try:
        yield Rig(table, firmware, settings_for(table.build, kind, str(link)), teach(table))
    finally:
        firmware.unplug()


def teach(table: Table) -> Geometry:
    return Geometry(table.point(0, 0), table.point(7, 0), table.point(7, 7), table.point(0, 7))


def settings_for(build: Build, kind: Kind = "grbl", port: str = "none") -> RobotSettings:
    _, grip, release = _FIRMWARE[kind]
    settings = RobotSettings(
        driver=kind,
        port=port,
        effector="magnet" if build.magnet else "gripper",
        x_limits=LIMITS[0],
        y_limits=LIMITS[1],
        z_limits=LIMITS[2],
        park=(-20, -20, -10),
        grip_commands=(grip,),
        release_commands=(release,),
        grip_time=0,
        king_height=KING_HEIGHT,
        base_diameter=build.base,
        off_centre=build.off_centre,
        drag=build.drag,
        square_size=build.square,
    )
    if kind == "arm":
        return replace(settings, arm=_UARM, home_commands=("M17",), wait_command="M2200")
    return settings
