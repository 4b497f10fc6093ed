"""An arm that takes G-code in its own dialect, and does its own kinematics."""

import re
from time import monotonic

from firmware_bridge.robot.driver import POLL, REHOME
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.gcode import COORDINATES, GcodeDriver
from firmware_bridge.robot.geometry import Point

_LINE_ENDS = {"lf": "\n", "cr": "\r", "crlf": "\r\n"}
_FAULT = re.compile(r"(\$\d+ )?(E\d+|error|alarm|(echo:)?unknown)", re.IGNORECASE)


class Arm(GcodeDriver):
    _number = 0

    def _is_greeting(self, line: str) -> bool:
        return bool(re.match(rf"{re.escape(self.settings.arm.greeting)}(?!\w)", line))

    def _identify(self) -> str:
        reply = self._command(self.settings.arm.position_command, after=COORDINATES.pattern)
        return f"G-code arm at {self._coordinates(reply)}"

    def _find_home(self) -> None:
        self._switch(self.settings.release_commands)
        self._commands(self.settings.home_commands)

    def _move_command(self, target: Point, feed: float) -> str:
        x, y, z = (f"{value:.2f}" for value in target)
        return self.settings.arm.move_command.format(x=x, y=y, z=z, feed=f"{feed:.0f}")

    def _command(self, command: str, seconds: float = 0, after: str = "") -> list[str]:
        end = _LINE_ENDS[self.settings.arm.line_end]
        if not self.settings.arm.numbered:
            return self._exchange(command + end, "(?i:ok)", seconds, after)
        number = self._number = self._number % 9999 + 1
        reply = self._exchange(f"#{number} {command}{end}", rf"\${number} (?i:ok)", seconds)
        return [line for line in reply if line.startswith(f"${number} ")]

    def _finish(self, seconds: float = 0) -> None:
        command, busy = self.settings.wait_command, self.settings.arm.busy_reply
        assert command
        # It keeps moving through a hold, so its time may run on: it is asked again before judging.
        deadline = monotonic() + self.settings.timeout + seconds
        while True:
            expired = monotonic() > deadline
            reply = self._command(command, seconds)
            if not busy or not any(busy in line for line in reply):
                return
            if expired:
                raise RobotError("The arm did not finish a move in time", REHOME)
            self._listen(POLL / 4)

    def _position(self) -> Point:
        return self._coordinates(self._command(self.settings.arm.position_command))

    def _inspect(self, line: str) -> None:
        if _FAULT.match(line):
            raise RobotError(f"The arm reported {line}", f"check its reach and commands, {REHOME}")

    def _stop(self) -> None:
        """Arms share no stop command. The one segment under way ends, and nothing is queued."""
