"""A controller board on a pty: it boots when the port is opened, and moves in real time."""

import math
import os
import re
import select
import threading
import time
import tty
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from firmware_bridge.robot.geometry import Point
from tools.robot.table import Table

HOME = Point(-5, -5, -5)
_BOOT_TIME = 0.05  # real seconds, in which all input is lost
Work = Iterator[None]  # a command that yields for as long as it blocks the next one


class Firmware(ABC):
    def __init__(self, table: Table, link: Path, speed: float) -> None:
        """`speed` is how many times faster than real time it runs, and may be changed."""
        self.table, self.speed, self._link = table, speed, link
        self.received: list[str] = []
        self.stalled = False  # it hears nothing and says nothing
        self._lock = threading.RLock()
        self._moves: deque[tuple[Point, float]] = deque()  # in the table's coordinates
        self._lines: deque[str] = deque()
        self._work: Work | None = None
        self._text, self._clock, self._feed = "", 0.0, 0.0
        self._zero, self._frozen = table.head, False
        self.plug_in()

    @property
    def moving(self) -> bool:
        return bool(self._moves) and not self._frozen

    def plug_in(self) -> None:
        self._fd, client = os.openpty()
        tty.setraw(client)
        self._link.symlink_to(os.ttyname(client))
        os.close(client)
        os.set_blocking(self._fd, False)
        self._plugged = True
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def unplug(self) -> None:
        if self._plugged:
            self._plugged = False
            self._thread.join()
            self._link.unlink()
            os.close(self._fd)

    def reset(self) -> None:
        """As after a dip in power: outputs go off, and it takes where it stands for zero."""
        with self._lock:
            self._abandon()
            self.table.release()
            self._zero, self._feed = self.table.head, 0
            self._boot()

    def advance(self, seconds: float) -> None:
        """With a `speed` of 0, time passes only so."""
        with self._lock:
            self._advance(seconds)

    def alarm(self) -> None:
        """A limit switch is hit."""
        with self._lock:
            self._abandon()
            self._alarm()

    def _run(self) -> None:
        poller, last, boots_at = select.poll(), time.monotonic(), math.inf
        poller.register(self._fd, select.POLLIN)
        has_client = False
        while self._plugged:
            events = sum(event for _, event in poller.poll(1 if self._moves or self._work else 20))
            data, now = b"", time.monotonic()
            with suppress(OSError):
                data = os.read(self._fd, 4096)
            if events & select.POLLHUP:
                time.sleep(0.005)
            elif not has_client:
                boots_at = now + _BOOT_TIME
            has_client = not events & select.POLLHUP
            with self._lock:
                self._advance((now - last) * self.speed)
                if now >= boots_at:
                    boots_at = math.inf
                    self.reset()
                elif boots_at == math.inf and not self.stalled:
                    for character in data.decode("latin-1"):
                        self._hear(character)
                    self._obey()
            last = now

    def _hear(self, character: str) -> None:
        if character in "\r\n":
            self.received.append(self._text)
            self._lines.append(self._text)
            self._text = ""
        else:
            self._text += character

    def _obey(self) -> None:
        while self._work or self._lines:
            self._work = self._work or self._execute(self._lines.popleft())
            for _ in self._work:
                return
            self._work = None

    def _advance(self, seconds: float) -> None:
        self._clock += seconds
        while self.moving and seconds > 0:
            target, feed = self._moves[0]
            needed = 60 * math.dist(self.table.head, target) / feed
            if needed > seconds:
                target = self.table.head.towards(target, seconds / needed)
            self.table.move_head(target)
            if needed <= seconds:
                self._moves.popleft()
            seconds -= needed

    def _abandon(self) -> None:
        self._moves.clear()
        self._lines.clear()
        self._work, self._text, self._frozen = None, "", False

    def _say(self, *lines: str, end: str = "\n") -> None:
        with suppress(OSError):
            os.write(self._fd, "".join(line + end for line in lines).encode())

    def _believed(self, point: Point) -> Point:
        return Point(*(a - b for a, b in zip(point, self._zero, strict=True)))

    def _last_target(self) -> Point:
        return self._moves[-1][0] if self._moves else self.table.head

    def _queue(self, words: dict[str, float], offset: Point | None = None) -> None:
        axes = zip("XYZ", self._last_target(), self._zero, offset or (0, 0, 0), strict=True)
        target = (words[a] + zero + shift if a in words else now for a, now, zero, shift in axes)
        self._moves.append((Point(*target), self._feed))

    def _until(self, is_over: Callable[[], bool]) -> Work:
        while not is_over():
            yield

    def _drain(self) -> Work:
        return self._until(lambda: not self._moves)

    def _dwell(self, seconds: float) -> Work:
        yield from self._drain()
        end = self._clock + seconds
        yield from self._until(lambda: self._clock >= end)

    def _home(self) -> Work:
        self._moves += [(self._last_target()._replace(z=HOME.z), 3000), (HOME, 3000)]
        yield from self._drain()
        self._zero = Point(0, 0, 0)

    @abstractmethod
    def _boot(self) -> None: ...
    @abstractmethod
    def _alarm(self) -> None: ...
    @abstractmethod
    def _execute(self, line: str) -> Work: ...


def parse(line: str) -> tuple[list[str], dict[str, float]]:
    """The G and M codes of a line, and its other words."""
    words = re.findall(r"([A-Z])(-?[\d.]+)", line)
    codes = [letter + value for letter, value in words if letter in "GM"]
    return codes, {letter: float(value) for letter, value in words if letter not in "GM"}
