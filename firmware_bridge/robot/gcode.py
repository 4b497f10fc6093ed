"""What GRBL, Marlin and G-code arms share: one line at a time, each move waited for."""

import math
import re
from abc import abstractmethod
from collections.abc import Iterable

from firmware_bridge.robot.driver import REHOME, Driver, Guard, Leg
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Point
from firmware_bridge.robot.motions import Motion, Move, carry_motions, park_motions
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Carry
from firmware_bridge.robot.wire import Wire

NUMBER = r"(-?\d+(?:\.\d+)?)"
COORDINATES = re.compile(rf"X:? ?{NUMBER} +Y:? ?{NUMBER} +Z:? ?{NUMBER}")
_BOOT_TIME = 3  # opening the port resets most Arduino boards, which then hear nothing for 2 s


class GcodeDriver(Driver):
    """Firmware with no feed hold is held by not sending the next short segment."""

    def __init__(self, settings: RobotSettings, guard: Guard) -> None:
        super().__init__(settings, guard)
        self._wire = Wire(settings.port, settings.baud)
        self._heard: list[str] = []  # since the last line was sent
        self._head = Point(0, 0, 0)
        self._segment = settings.segment

    def _connect(self) -> str:
        self._heard.clear()
        if not self._wire.is_open:
            self._wire.open()
            self._wait(lambda: any(map(self._is_greeting, self._heard)), _BOOT_TIME)
        return self._identify()

    def _home(self) -> None:
        self._find_home()
        self._finish()
        self._head = self._position()
        if not self.settings.allows(*self._head):
            raise RobotError(
                f"Homing ended at {self._head}, outside the limits", "make them include that place"
            )

    def _carry(self, step: Carry) -> None:
        self._perform(carry_motions(self.settings, self._head, step))

    def _park(self) -> None:
        self._perform(park_motions(self.settings, self._head))

    def _move(self, move: Move) -> None:
        z = move.target.z if self.settings.overhead else self._head.z
        self._perform([Move(move.target._replace(z=z), move.feed)])

    def _perform(self, motions: Iterable[Motion]) -> None:
        for motion in motions:
            if isinstance(motion, Move):
                self._travel(motion)
            elif motion == "grip":
                self._switch(self.settings.grip_commands)
            else:
                self._switch(self.settings.release_commands)

    def _travel(self, move: Move) -> None:
        start, length = self._head, math.dist(self._head, move.target)
        if length < 0.005:
            return
        self.leg = Leg(start, move.target)
        count = max(1, math.ceil(length / self._segment))
        seconds = 60 * length / count / move.feed
        for index in range(1, count + 1):
            self._head = start.towards(move.target, index / count) if index < count else move.target
            self._command(self._move_command(self._head, move.feed), seconds)
            self._finish(seconds)

    def _switch(self, commands: tuple[str, ...]) -> None:
        self._commands(commands)
        self._wait(lambda: False, self.settings.grip_time)

    def _commands(self, commands: Iterable[str]) -> None:
        for command in commands:
            self._command(command)

    def _move_command(self, target: Point, feed: float) -> str:
        z = f" Z{target.z:.3f}" if self.settings.overhead else ""
        return f"G1 X{target.x:.3f} Y{target.y:.3f}{z} F{feed:.0f}"

    def _exchange(self, text: str, ok: str, seconds: float, after: str = "") -> list[str]:
        """Send a line and return all that was said, up to the pattern `ok`.

        An `ok` before the line that matches `after` answers something older.
        """
        self._before_sending()
        self._heard.clear()
        self._wire.write(text)
        answered = re.compile(rf"(?ms)^(?=[^\n]*{after}).*?^{ok}")
        allowed = self._answer_time if self._connecting else self.settings.timeout + seconds
        if not self._wait(lambda: answered.search("\n".join(self._heard)), allowed):
            raise RobotError(
                f"The robot did not answer {text.strip()} within {allowed:.1f} s",
                "check its power, and driver, port and baud" if self._connecting else REHOME,
            )
        return self._heard.copy()

    def _listen(self, seconds: float) -> None:
        for line in self._wire.read(seconds):
            self._heard.append(line)
            if self._connecting:  # what is said now is about the past
                continue
            if self._is_greeting(line):
                raise RobotError("The robot was reset and has lost its position", REHOME)
            self._inspect(line)
        del self._heard[:-500]

    def _coordinates(self, reply: list[str]) -> Point:
        if found := COORDINATES.search("\n".join(reply)):
            return Point(*map(float, found.groups()))
        raise RobotError(f"The robot gave no position, only {reply[-1]!r}", REHOME)

    def _close(self) -> None:
        self._wire.close()

    def _pause(self) -> None:
        pass

    def _is_paused(self) -> bool:
        return True

    def _resume(self) -> None:
        pass

    @abstractmethod
    def _is_greeting(self, line: str) -> bool: ...
    @abstractmethod
    def _identify(self) -> str: ...
    @abstractmethod
    def _find_home(self) -> None: ...

    @abstractmethod
    def _inspect(self, line: str) -> None:
        """Raise if the line tells of a fault."""

    @abstractmethod
    def _command(self, command: str, seconds: float = 0) -> list[str]:
        """Its `ok` means queued, not done. `seconds` is how long the queued motion should take."""

    @abstractmethod
    def _finish(self, seconds: float = 0) -> None:
        """Wait until all motion has ended."""
