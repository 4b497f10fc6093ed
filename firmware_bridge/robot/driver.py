"""What every driver does: obey the guard, keep to the limits, and stop for good on a fault."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Literal, NamedTuple

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Point
from firmware_bridge.robot.motions import Move, check_plan, require_within_limits
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Carry

Guard = Callable[[], Literal["go", "hold", "abort"]]

POLL = 0.04  # the longest that a driver goes without asking the guard
REHOME = "check the pieces and the machine, then home it again"


class Leg(NamedTuple):
    start: Point
    end: Point


class Driver(ABC):
    """Calls block until the machine has finished, and come from one thread.

    After a fault or an abort, which raise RobotError, `homed` is false and only `home` moves it.
    """

    def __init__(self, settings: RobotSettings, guard: Guard) -> None:
        settings.require("move")
        self.settings, self._guard = settings, guard
        self.homed = False
        self.leg: Leg | None = None  # where the head is under way, if that is known
        self._connecting = False
        self._answer_time = min(settings.timeout, 10)  # for what needs no motion

    def connect(self) -> str:
        """Say what the machine is, without moving it. It must be homed afterwards."""
        self.homed, self._connecting = False, True
        try:
            return self._connect()
        finally:
            self._connecting = False

    def home(self) -> None:
        """Connects first, also after a lost port."""
        self.leg = None
        self.connect()
        with self._stopping_on_fault():
            self._home()
        self.homed = True

    def carry(self, step: Carry) -> None:
        check_plan(self.settings, [step])
        with self._job():
            self._carry(step)

    def park(self) -> None:
        with self._job():
            self._park()

    def position(self) -> Point:
        with self._job():
            return self._position()

    def move_to(self, target: Point) -> None:
        """In a straight line, whatever stands in the way: for teaching."""
        move = Move(target, self.settings.carry_feed)
        require_within_limits(self.settings, [move])
        with self._job():
            self._move(move)

    def jog(self, dx: float = 0, dy: float = 0, dz: float = 0) -> Point:
        x, y, z = self.position()
        self.move_to(Point(x + dx, y + dy, z + dz))
        return self.position()

    def listen(self) -> None:
        """Between jobs: raises if the machine has meanwhile lost its place."""
        if self.homed:
            with self._stopping_on_fault():
                self._listen(0)

    def close(self) -> None:
        self.homed = False
        self._close()

    def require_homed(self) -> None:
        if not self.homed:
            raise RobotError("The robot is not homed", REHOME)

    @contextmanager
    def _job(self) -> Iterator[None]:
        self.require_homed()
        with self._stopping_on_fault():
            yield

    @contextmanager
    def _stopping_on_fault(self) -> Iterator[None]:
        try:
            yield
        except BaseException:  # Ctrl-C too
            self.homed = False
            with suppress(RobotError):
                self._stop()
            raise

    def _wait(self, is_over: Callable[[], object], seconds: float) -> bool:
        """False if the time ran out. Time spent holding does not count."""
        deadline = monotonic() + seconds
        while True:
            deadline += self._obey_guard()
            if is_over():
                return True
            expired = monotonic() > deadline
            self._listen(0 if expired else POLL)
            if expired:
                return bool(is_over())

    def _expect(self, is_over: Callable[[], object], seconds: float, what: str) -> None:
        if not self._wait(is_over, seconds):
            raise RobotError(f"The robot did not {what} within {seconds:.1f} s", REHOME)

    def _before_sending(self) -> None:
        """A reset while nobody listened must be noticed before anything more is sent."""
        self._listen(0)
        self._obey_guard()

    def _obey_guard(self) -> float:
        """Returns how long it held."""
        if not self._must_hold() or self._connecting:
            return 0
        start = monotonic()
        deadline = start + self._answer_time
        self._pause()
        while True:
            self._listen(POLL)
            holding, paused = self._must_hold(), self._is_paused()
            if paused and not holding:
                self._resume()
                return monotonic() - start
            if paused:
                deadline = math.inf
            elif monotonic() > deadline:
                raise RobotError("The robot did not confirm a hold", REHOME)

    def _must_hold(self) -> bool:
        verdict = self._guard()
        if verdict not in ("go", "hold"):
            raise RobotError("The robot was stopped", REHOME)
        return verdict == "hold"

    @abstractmethod
    def _connect(self) -> str: ...
    @abstractmethod
    def _home(self) -> None: ...
    @abstractmethod
    def _carry(self, step: Carry) -> None: ...
    @abstractmethod
    def _park(self) -> None: ...
    @abstractmethod
    def _move(self, move: Move) -> None: ...
    @abstractmethod
    def _position(self) -> Point: ...
    @abstractmethod
    def _close(self) -> None: ...
    @abstractmethod
    def _pause(self) -> None: ...
    @abstractmethod
    def _is_paused(self) -> bool: ...
    @abstractmethod
    def _resume(self) -> None: ...

    @abstractmethod
    def _listen(self, seconds: float) -> None:
        """Take in what the machine has said, waiting that long for it, and raise on a fault."""

    @abstractmethod
    def _stop(self) -> None:
        """End all motion, so that none of it can resume."""
