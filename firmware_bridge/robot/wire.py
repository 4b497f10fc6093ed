"""Lines of text on a serial port. A lost port is a fault: the machine may have been reset."""

import select
import termios
from collections.abc import Iterator
from contextlib import contextmanager

import serial

from firmware_bridge.robot.errors import RobotError

_LONGEST_LINE = 1024


class Wire:
    def __init__(self, path: str | None, baud: int) -> None:
        self._port = serial.Serial(None, baud, timeout=0, write_timeout=2, exclusive=True)
        self._port.port = path
        self._unfinished = b""

    @property
    def is_open(self) -> bool:
        return self._port.is_open

    def open(self) -> None:
        self._unfinished = b""
        with self._closing_on_failure("cannot be opened"):
            self._port.open()

    def write(self, text: str) -> None:
        with self._closing_on_failure("was lost"):
            self._port.write(text.encode("ascii"))

    def read(self, seconds: float) -> list[str]:
        with self._closing_on_failure("was lost"):
            select.select([self._port], [], [], seconds)
            data = self._unfinished + self._port.read(4096)
        *lines, rest = data.replace(b"\r", b"\n").split(b"\n")
        self._unfinished = rest[-_LONGEST_LINE:]
        return [text for line in lines if (text := line.decode("ascii", "ignore").strip())]

    def close(self) -> None:
        self._port.close()

    @contextmanager
    def _closing_on_failure(self, what: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, termios.error) as error:
            self.close()
            raise RobotError(
                f"The robot's port {self._port.port} {what} ({error})",
                "check the cable, and that no other program has the port, then home again",
            ) from error
