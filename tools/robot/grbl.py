"""GRBL 1.1, with the habits seen in real builds of it and of grblHAL."""

import time
from collections.abc import Iterable
from pathlib import Path

from firmware_bridge.robot.geometry import Point
from tools.robot.firmware import Firmware, Work, parse
from tools.robot.table import Table

_KNOWN = {"G0", "G1", "G4", "G21", "G53", "G90", "G94", "M3", "M5", "M8", "M9"}
_GREETING = "Grbl 1.1h ['$' for help]"
_HAL_GREETING = "GrblHAL 1.1f ['$' or '$HELP' for help]"
_BRAKING_TIME = 0.1  # real seconds


class FakeGrbl(Firmware):
    def __init__(self, table: Table, link: Path, speed: float) -> None:
        self.settings = {"$10": "1", "$13": "0", "$22": "1", "$32": "0"}
        self.work_offset = Point(-120, -80, -40)  # left over from somebody's last job
        self.is_hal = self.blank_eeprom = False
        self._error, self._previous = 0, ""
        self._locked = self._needs_reset = self._homing = False
        self._stopped_at, self._reports = 0.0, 0
        super().__init__(table, link, speed)

    def _say(self, *lines: str, end: str = "\r\n") -> None:
        super()._say(*lines, end=end)

    def _boot(self) -> None:
        self._locked = self.settings["$22"] == "1"
        self._say(*["error:7"] * self.blank_eeprom)
        self._greet()

    def _greet(self) -> None:
        self._needs_reset, self._homing, self._feed, self._reports = False, False, 0, 0
        self._error = 0
        self._say(
            "",
            _HAL_GREETING if self.is_hal else _GREETING,
            *["[MSG:'$H'|'$X' to unlock]"] * self._locked,
        )

    def _alarm(self) -> None:
        self._locked = self._needs_reset = True
        self.table.release()
        self._say("ALARM:1", "[MSG:Reset to continue]")

    def _hear(self, character: str) -> None:
        is_braking = time.monotonic() < self._stopped_at
        pair, self._previous = self._previous + character, character
        if self.is_hal and pair == "\r\n":
            return
        if character == "\x18":
            if self.moving or (self._moves and is_braking):
                self._say("ALARM:6" if self._homing else "ALARM:3")
                self._locked = True
            self._abandon()
            self.table.release()
            self._greet()
        elif self._needs_reset and self.is_hal and character == "?":
            self._report(is_braking)
        elif self._needs_reset or (self._homing and character in "?!~"):
            return
        elif character == "?":
            self._report(is_braking)
        elif character == "!":
            if not self._frozen and not self._locked:
                self._frozen = True
                self._stopped_at = time.monotonic() + _BRAKING_TIME * bool(self._moves)
        elif character == "~":
            self._frozen = self._frozen and is_braking
            self._say(*["[MSG:]"] * self.is_hal)
        else:
            super()._hear(character)

    def _report(self, is_braking: bool) -> None:
        state = "Alarm" if self._locked else "Run" if self._moves else "Idle"
        state = f"Hold:{is_braking:d}" if self._frozen else state
        name, position = "MPos", list(self._believed(self.table.head))
        if self.settings["$10"] == "0":
            name, position = (
                "WPos",
                [a - b for a, b in zip(position, self.work_offset, strict=True)],
            )
        # grblHAL leaves the offset out of its first report.
        offset = f"|WCO:{_triple(self.work_offset)}" * (self._reports % 10 == self.is_hal)
        self._reports += 1
        self._say(f"<{state}|{name}:{_triple(position)}|FS:0,0{offset}>")

    def _execute(self, line: str) -> Work:
        yield from self._until(lambda: not self._frozen)
        # grblHAL repeats an error for all G-code until it gets an empty line or a $ command.
        repeats = self.is_hal and line[:1] not in ("", "$")
        self._error = (self._error if repeats else 0) or self._objection(line)
        if self._error:
            self._say(f"error:{self._error}")
            return
        if line == "$I":
            self._say("[VER:1.1h.20190830:]", "[OPT:V,15,128]")
        elif line == "$$":
            self._say(*(f"{key}={value}" for key, value in self.settings.items()))
        elif line == "$X":
            self._locked = False
            self._say("[MSG:Caution: Unlocked]")
        elif line == "$H":
            self._homing = True
            yield from self._home()
            self._locked = self._homing = False
        else:
            yield from self._gcode(*parse(line))
        self._say("ok")

    def _objection(self, line: str) -> int:
        codes, words = parse(line)
        if len(line) >= 80:
            return 11
        if line.startswith("$"):
            if line == "$H" and self.settings["$22"] == "0":
                return 5
            return 0 if line in ("$I", "$$", "$X", "$H") else 3
        if line and self._locked:
            return 9
        if not _KNOWN.issuperset(codes):
            return 23 if "M400" in codes and not self.is_hal else 20
        if line and not codes and not words:
            return 2
        return 22 if "G1" in codes and not words.get("F", self._feed) else 0

    def _gcode(self, codes: list[str], words: dict[str, float]) -> Work:
        self._feed = words.get("F", self._feed)
        if "G0" in codes or "G1" in codes:
            self._feed = self._feed or 3000
            self._queue(words, None if "G53" in codes else self.work_offset)
        elif "G4" in codes:
            yield from self._dwell(words.get("P", 0))
        elif {"M3", "M8"} & set(codes):
            yield from self._drain()
            self.table.grip()
        elif {"M5", "M9"} & set(codes):
            yield from self._drain()
            self.table.release()


def _triple(values: Iterable[float]) -> str:
    return ",".join(f"{value:.3f}" for value in values)
