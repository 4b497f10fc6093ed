"""Marlin 2, with numbered and checksummed lines."""

import re
from functools import reduce
from operator import xor

from firmware_bridge.robot.driver import REHOME
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.gcode import GcodeDriver
from firmware_bridge.robot.geometry import Point

_ATTEMPTS = 5


class Marlin(GcodeDriver):
    _number = 0

    def _is_greeting(self, line: str) -> bool:
        return line.endswith("start")  # a reset can garble what comes before it

    def _identify(self) -> str:
        reply = " ".join(self._exchange("\nM115\n", "ok", 0, after="FIRMWARE_NAME:"))
        self._number = 0
        self._command("M110 N0")
        return reply.partition("FIRMWARE_NAME:")[2].partition(" SOURCE_CODE_URL")[0][:60]

    def _find_home(self) -> None:
        # Without M84 S0 the motors let go after two idle minutes, which one long think exceeds.
        self._commands(["G21", "G90", "M84 S0"])
        self._switch(self.settings.release_commands)
        self._commands(
            self.settings.home_commands or ["G28" if self.settings.overhead else "G28 X Y"]
        )

    def _command(self, command: str, seconds: float = 0) -> list[str]:
        line = f"N{self._number} {command}"
        framed = f"{line}*{reduce(xor, line.encode())}\n"
        for _ in range(_ATTEMPTS):
            reply = self._exchange(framed, "ok", seconds)
            resend = re.search(r"^Resend: ?(\d+)", "\n".join(reply), re.MULTILINE)
            if not resend:
                self._number += 1
                return reply
            # Only a line that Marlin threw away is sent again.
            if self._number and int(resend[1]) != self._number:
                raise RobotError("Marlin lost count of the lines, as after a reset", REHOME)
        raise RobotError(f"Marlin could not read {command}", "check the cable and baud")

    def _finish(self, seconds: float = 0) -> None:
        self._command(self.settings.wait_command or "M400", seconds)

    def _position(self) -> Point:
        """M114 gives the target, which is the position because every move is waited for."""
        return self._coordinates(self._command("M114"))

    def _inspect(self, line: str) -> None:
        if "kill()" in line:
            raise RobotError("Marlin has halted", "reset its board, then home it again")
        if line.startswith("echo:Unknown command"):  # an ok follows all the same
            raise RobotError(f"Marlin reported {line[5:]}", "correct the commands in [robot]")
        is_resend_notice = "Last Line" in line
        if (line.startswith("Error:") and not is_resend_notice) or "endstops hit" in line:
            raise RobotError(f"Marlin reported {line}", REHOME)

    def _stop(self) -> None:
        """M410 may wait its turn, but at most one segment is ever ahead of it."""
        # A magnet would overheat if left on. A gripper keeps its piece.
        release = () if self.settings.overhead else self.settings.release_commands
        self._wire.write("".join(f"{command}\n" for command in ("M410", *release)))
