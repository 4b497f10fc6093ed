"""The [robot] table. Lengths are in mm, feeds in mm a minute and times in seconds."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal

from firmware_bridge.robot.errors import RobotError

_GRIP_HEIGHTS = {"pawn": 25, "knight": 30, "bishop": 35, "rook": 30, "queen": 45, "king": 45}
# GRBL acts on ? ! and ~ wherever they stand, and * and ; would break Marlin's checksum.
_COMMAND = re.compile(r"(?!.*[?!~*;])[!-~][ -~]{0,69}")


@dataclass(frozen=True)
class ArmSettings:
    """The dialect of a G-code arm."""

    move_command: str = "G1 X{x} Y{y} Z{z} F{feed}"
    position_command: str = "M114"
    busy_reply: str | None = None  # the wait command is repeated while its reply holds this
    greeting: str = "start"
    numbered: bool = False  # "#7 command" is answered by "$7 ok"
    line_end: Literal["lf", "cr", "crlf"] = "lf"

    def __post_init__(self) -> None:
        _require_commands("move_command", self.move_command)
        _require_commands("position_command", self.position_command)
        rest = re.sub(r"\{(x|y|z|feed)\}", "", self.move_command)
        if re.search("[{}]", rest) or any(f"{{{axis}}}" not in self.move_command for axis in "xyz"):
            raise ValueError("move_command must hold {x}, {y} and {z}, and may hold {feed}")
        for name in ("busy_reply", "greeting"):
            if getattr(self, name) == "":
                raise ValueError(f"{name} must not be empty")


@dataclass(frozen=True)
class RobotSettings:
    driver: Literal["grbl", "marlin", "arm", "serial", "mqtt"] | None = None
    port: str | None = None
    baud: int = 115200
    effector: Literal["gripper", "magnet"] = "gripper"

    x_limits: tuple[float, float] | None = None
    y_limits: tuple[float, float] | None = None
    z_limits: tuple[float, float] | None = None
    reach: float | None = None  # of an arm, from x = y = 0
    park: tuple[float, float, float] | None = None

    travel_feed: float = 1500
    carry_feed: float = 1000
    lift_feed: float = 500
    segment: float = 10  # Marlin and arms can be held only between segments
    timeout: float = 60  # on top of the time that a motion should take

    grip_commands: tuple[str, ...] = ()
    release_commands: tuple[str, ...] = ()
    home_commands: tuple[str, ...] = ()
    wait_command: str | None = None
    grip_time: float = 0.5
    arm: ArmSettings = field(default_factory=ArmSettings)

    king_height: float = 95
    grip_heights: dict[str, float] = field(default_factory=dict)
    base_diameter: float | None = None  # three quarters of a square unless told
    off_centre: float = 4
    drag: float = 2  # how far a piece trails the magnet
    square_size: float = 55  # until corners are taught
    graveyard_gap: int = 1  # in squares
    graveyard_z: float = 0  # above the board's surface

    def __post_init__(self) -> None:
        for name, low, high in (
            ("baud", 300, 4_000_000),
            ("reach", 50, 5000),
            ("travel_feed", 1, 60_000),
            ("carry_feed", 1, 60_000),
            ("lift_feed", 1, 60_000),
            ("segment", 1, 100),
            ("timeout", 0.1, 3600),
            ("grip_time", 0, 30),
            ("king_height", 5, 300),
            ("base_diameter", 3, 150),
            ("off_centre", 0, 50),
            ("drag", 0, 10),
            ("square_size", 15, 150),
            ("graveyard_gap", 0, 3),
            ("graveyard_z", -100, 100),
        ):
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise ValueError(f"{name} must be from {low} to {high}, not {value}")
        for name in ("x_limits", "y_limits", "z_limits"):
            if (ends := getattr(self, name)) and not -math.inf < ends[0] < ends[1] < math.inf:
                raise ValueError(f"{name} must be [lowest, highest]")
        for name in ("grip_commands", "release_commands", "home_commands"):
            _require_commands(name, *getattr(self, name))
        if self.wait_command is not None:
            _require_commands("wait_command", self.wait_command)
        for name, height in self.grip_heights.items():
            if name not in _GRIP_HEIGHTS:
                raise ValueError(f"grip_heights has {name}; use {', '.join(_GRIP_HEIGHTS)}")
            if not 0 <= height <= self.king_height:
                raise ValueError(f"grip_heights.{name} must be from 0 to king_height")
        if self.park and not self.allows(*self.park):
            raise ValueError("park is outside the limits")

    @property
    def speaks_gcode(self) -> bool:
        return self.driver in ("grbl", "marlin", "arm")

    @property
    def overhead(self) -> bool:
        return self.effector == "gripper"

    def grip_height(self, piece_name: str) -> float:
        usual = _GRIP_HEIGHTS[piece_name] * self.king_height / RobotSettings.king_height
        return self.grip_heights.get(piece_name, usual)

    def allows(self, x: float, y: float, z: float) -> bool:
        """The region is convex, so it also holds the line between any two points that it allows."""
        axes = (x, self.x_limits), (y, self.y_limits), (z, self.z_limits if self.overhead else None)
        return (
            math.isfinite(x + y + z)
            and all(ends is None or ends[0] <= value <= ends[1] for value, ends in axes)
            and math.hypot(x, y) <= (self.reach or math.inf)
        )

    def require(self, purpose: Literal["move", "play"]) -> None:
        """Name every key that is missing. Homing and teaching need fewer than playing."""
        gcode, playing = self.speaks_gcode, self.speaks_gcode and purpose == "play"
        needed = {
            "driver": True,
            "port": self.driver != "mqtt",
            "x_limits": gcode,
            "y_limits": gcode,
            "z_limits": gcode and self.overhead,
            "home_commands": self.driver == "arm",
            "wait_command": self.driver == "arm",
            "grip_commands": playing,
            "release_commands": playing,
            "park": playing and self.overhead,
        }
        if missing := [name for name in needed if needed[name] and not getattr(self, name)]:
            raise RobotError(
                f"The robot cannot {purpose} yet", f"set {', '.join(missing)} in [robot]"
            )


def _require_commands(name: str, *commands: str) -> None:
    for command in commands:
        if not _COMMAND.fullmatch(command):
            raise ValueError(f"{name}: {command!r} must be 1 to 70 ASCII characters without ?!~*;")
