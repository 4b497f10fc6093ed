"""GRBL 1.1 and grblHAL, always in machine coordinates, which no work offset can shift."""

import math
import re
from collections.abc import Callable, Iterable
from time import monotonic

from firmware_bridge.robot.driver import POLL, REHOME, Guard
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.gcode import NUMBER, GcodeDriver
from firmware_bridge.robot.geometry import Point
from firmware_bridge.robot.motions import Motion
from firmware_bridge.robot.settings import RobotSettings

_FAULTS = {
    "ALARM:1": "a limit switch was hit",
    "ALARM:2": "a target is beyond its soft limits",
    "ALARM:3": "it was reset while moving",
    **dict.fromkeys(("ALARM:6", "ALARM:7", "ALARM:8", "ALARM:9"), "homing failed"),
    "error:5": "homing is off, which $22=1 turns on",
    "error:9": "it is locked by an alarm",
    "error:20": "it does not know a command",
}
_REFUSED = {"$32": "laser mode, which changes what M3 does", "$13": "reports in inches"}
_AT_REST = ("Idle", "Hold:0", "Alarm", "Door:0", "Door:1", "Sleep", "Check")
_STATUS_INTERVAL = 0.2  # the most that GRBL's authors allow
_BRAKING_TIME = 2
_ADRIFT = 0.5  # mm; more than the step of any motor


class Grbl(GcodeDriver):
    def __init__(self, settings: RobotSettings, guard: Guard) -> None:
        super().__init__(settings, guard)
        self._segment = math.inf
        self._homing = False
        self._state, self._asked_at = "", -math.inf
        self._reported: Point | None = None
        self._work_offset: Point | None = None

    def _is_greeting(self, line: str) -> bool:
        return bool(re.search(r"Grbl\w* \d", line))

    def _identify(self) -> str:
        self._homing = False
        self._stop()  # an earlier run may have left motion on hold
        reply = self._command("$I")
        version = next((line[5:-1].strip(":") for line in reply if line.startswith("[VER:")), None)
        if not version:
            raise RobotError("The machine is not GRBL 1.1", "check driver and port")
        for line in self._command("$$"):
            key, _, value = line.partition("=")
            if key in _REFUSED and value != "0":
                raise RobotError(f"GRBL is set to {_REFUSED[key]}", f"send it {key}=0")
        return f"GRBL {version}"

    def _find_home(self) -> None:
        self._before_sending()
        self._homing = True
        self._commands(self.settings.home_commands or ["$H"])
        self._homing = False
        self._commands(["G21 G90 G94", *self.settings.release_commands])

    def _perform(self, motions: Iterable[Motion]) -> None:
        position = self._position()
        axes = 3 if self.settings.overhead else 2
        if math.dist(position[:axes], self._head[:axes]) > _ADRIFT:
            raise RobotError(f"GRBL is at {position}, not where it was left", REHOME)
        super()._perform(motions)

    def _move_command(self, target: Point, feed: float) -> str:
        return f"G53 {super()._move_command(target, feed)}"

    def _command(self, command: str, seconds: float = 0) -> list[str]:
        # CRLF would earn a second ok.
        return self._exchange(f"{command}\n", "(ok|error:.*)$", seconds)

    def _finish(self, seconds: float = 0) -> None:
        self._command(self.settings.wait_command or "G4 P0.01", seconds)

    def _position(self) -> Point:
        self._before_sending()
        self._reported = None
        self._expect(self._has_reported_idle, self._answer_time, "report that it is idle")
        assert self._reported
        return self._reported

    def _has_reported_idle(self) -> bool:
        if self._reported and self._state == "Idle":
            return True
        self._ask_status()
        return False

    def _ask_status(self) -> None:
        if monotonic() - self._asked_at >= _STATUS_INTERVAL:
            self._asked_at = monotonic()
            self._wire.write("?")

    def _inspect(self, line: str) -> None:
        if line.startswith(("ALARM:", "error:")):
            meaning = f" ({_FAULTS[line]})" if line in _FAULTS else ""
            raise RobotError(f"GRBL reported {line}{meaning}", REHOME)
        self._note_status(line)

    def _note_status(self, line: str) -> None:
        if not line.startswith("<"):
            return
        self._state = line[1:].partition("|")[0]
        found = re.findall(rf"\|(MPos|WPos|WCO):{NUMBER},{NUMBER},{NUMBER}", line)
        points = {name: Point(*map(float, values)) for name, *values in found}
        # $10 chooses between MPos and WPos. The offset comes only with every tenth report or so.
        offset = self._work_offset = points.get("WCO", self._work_offset)
        if "MPos" in points:
            self._reported = points["MPos"]
        elif "WPos" in points and offset:
            self._reported = Point(*map(sum, zip(points["WPos"], offset, strict=True)))

    def _pause(self) -> None:
        if self._homing:
            raise RobotError("Homing cannot be held, so it was stopped", REHOME)
        self._state = ""
        self._wire.write("!")

    def _is_paused(self) -> bool:
        """GRBL ignores a resume that comes while it is still braking."""
        if self._state == "Run":  # a move began just after the hold, or someone pressed start
            self._pause()
        self._ask_status()
        return self._state.startswith(_AT_REST)

    def _resume(self) -> None:
        self._wire.write("~")

    def _stop(self) -> None:
        """Brake first: a reset at speed loses steps. The reset then empties the queue."""
        self._wire.read(0)
        if not self._homing:
            self._pause()
            self._read_until(lambda lines: self._is_paused(), _BRAKING_TIME)
        self._wire.write("\x18")
        self._read_until(lambda lines: any(map(self._is_greeting, lines)), self._answer_time)
        self._work_offset = None

    def _read_until(self, is_over: Callable[[list[str]], bool], seconds: float) -> None:
        deadline, lines = monotonic() + seconds, list[str]()
        while not is_over(lines) and monotonic() < deadline:
            if self._connecting:
                self._obey_guard()
            lines = self._wire.read(POLL)
            for line in lines:
                self._note_status(line)
