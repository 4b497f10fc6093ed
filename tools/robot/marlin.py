"""Marlin 2 without its emergency parser, with the habits seen in a real build."""

import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path

from tools.robot.firmware import Firmware, Work, parse
from tools.robot.table import Table


class FakeMarlin(Firmware):
    def __init__(self, table: Table, link: Path, speed: float) -> None:
        self.garble = 0  # this many of the next numbered lines arrive damaged
        self.homing_fails = False
        self._last_line, self._halted = 0, False
        self._idle_limit, self._moved_at = 120.0, 0.0
        super().__init__(table, link, speed)

    def _boot(self) -> None:
        self._last_line, self._halted, self._idle_limit, self._feed = 0, False, 120, 1500
        self._say(
            "start", "echo: Last Updated: 2020-03-31", "echo:Hardcoded Default Settings Loaded"
        )

    def _alarm(self) -> None:
        self._halted = True
        self._say("Error:Printer halted. kill() called!")

    def _execute(self, line: str) -> Work:
        if self._halted or not line:
            return
        if framed := re.fullmatch(r"(N(\d+) ([^*]*))(?:\*(\d+))?", line):
            if fault := self._framing_fault(framed):
                last = self._last_line
                self._say(f"Error:{fault}, Last Line: {last}", f"Resend: {last + 1}", "ok")
                return
            self._last_line, line = int(framed[2]), framed[3]
        yield from self._gcode(line)
        if not self._halted:
            self._say("ok")

    def _framing_fault(self, framed: re.Match[str]) -> str:
        if int(framed[2]) != self._last_line + 1 and "M110" not in framed[3]:
            return "Line Number is not Last Line Number+1"
        if not framed[4]:
            return "No Checksum with line number"
        garbled, self.garble = self.garble, max(0, self.garble - 1)
        checksum = reduce(lambda total, byte: total ^ byte, framed[1].encode())
        return "checksum mismatch" if garbled or int(framed[4]) != checksum else ""

    def _gcode(self, line: str) -> Work:
        codes, words = parse(line)
        match codes[0] if codes else "":
            case "G0" | "G1":
                if 0 < self._idle_limit < self._clock - self._moved_at:
                    self.table.problems.append("moved after its motors had let go")
                self._feed, self._moved_at = words.get("F", self._feed), self._clock
                self._queue(words)
            case "G4":
                yield from self._dwell(words.get("P", 0) / 1000)
            case "M400":
                yield from self._drain()
            case "G28" if not self.homing_fails:
                yield from self._home()
                self._moved_at = self._clock
            case "G28" | "M112":
                self._moves.clear()
                self._alarm()
            case "M410":
                self._moves.clear()
            case "M106":  # at once, whatever is still moving
                self.table.grip()
            case "M107":
                self.table.release()
            case "M84":
                self._idle_limit = words.get("S", 1e-9)
            case "M110":
                self._last_line = int(words.get("N", self._last_line))
            case "M114":
                target = self._believed(self._last_target())
                self._say("X:{:.2f} Y:{:.2f} Z:{:.2f} E:0.00 Count X:0 Y:0 Z:0".format(*target))
            case "M115":
                self._say("FIRMWARE_NAME:Marlin 2.0.5.3 SOURCE_CODE_URL:none", "Cap:EEPROM:0")
            case "G21" | "G90":
                pass
            case _:
                self._say(f'echo:Unknown command: "{line}"')

    def _until(self, is_over: Callable[[], bool]) -> Work:
        said_at = self._clock
        while not is_over():
            if self._clock - said_at >= 2:
                said_at = self._clock
                self._say("echo:busy: processing")
            yield
