"""A uArm Swift Pro's dialect as its SDK reads, on the same table. No real one was observed."""

from firmware_bridge.robot.geometry import Point
from tools.robot.firmware import Firmware, Work, parse


class FakeUarm(Firmware):
    def _boot(self) -> None:
        self._zero = Point(0, 0, 0)  # its joints have absolute encoders
        self._say("@1", "@5 V1")

    def _alarm(self) -> None:
        self._say("E24")

    def _execute(self, line: str) -> Work:
        number, _, command = line.partition(" ")
        if line.startswith("#"):
            self._say(f"${number[1:]} {self._answer(command)}")
        yield from ()

    def _answer(self, command: str) -> str:
        if command.startswith("G0 "):
            words = parse(command)[1]
            self._feed = words["F"]
            self._queue(words)
        elif command in ("M2231 V1", "M2232 V1"):
            self.table.grip()
        elif command in ("M2231 V0", "M2232 V0"):
            self.table.release()
        elif command == "M2200":
            return f"ok V{self.moving:d}"
        elif command == "P2220":
            return "ok X{:.2f} Y{:.2f} Z{:.2f}".format(*self.table.head)
        elif command != "M17":
            return "E20"
        return "ok"
