"""Where a camera's thread hands frames to the frame loop.

A frame is made only when the loop waits for one, so none can queue up or go stale.
"""

import time
from threading import Condition

from edge.arrays import Picture
from edge.capture.source import Frame

UNTIMED = 0.0  # a frame gets its time when the loop takes it


class CameraError(Exception):
    """Its message names the cause and the fix, holds no secret, and is the same on each try."""


def silence(name: str) -> str:
    return f"No picture from {name}. If this lasts, check its power and connection, then reboot."


class Outlet:
    def __init__(self) -> None:
        self._changed = Condition()
        self._frame: Frame | None = None
        self.is_open = True
        self.is_wanted = False  # also means that the loop has done with the frame before
        self.given = 0
        self.tried_at = time.monotonic()  # when the camera's thread last gave up and began again
        self.fault: str | None = None  # the last one since a frame was given

    def wait_until_wanted(self) -> bool:
        """False if the outlet closes first."""
        with self._changed:
            self._changed.wait_for(lambda: self.is_wanted or not self.is_open)
            return self.is_open

    def rest(self, seconds: float) -> None:
        self.tried_at = time.monotonic()
        with self._changed:
            self._changed.wait_for(lambda: not self.is_open, seconds)

    def give(self, frame: Frame) -> None:
        with self._changed:
            self._frame, self.is_wanted, self.fault = frame, False, None
            self.given += 1
            self._changed.notify_all()

    def give_picture(self, picture: Picture) -> None:
        self.give(Frame(UNTIMED, picture))

    def take(self, timeout_s: float) -> Frame | None:
        with self._changed:
            self.is_wanted = self._frame is None
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._frame, timeout_s)
            frame, self._frame = self._frame, None
            return frame

    def close(self) -> None:
        with self._changed:
            self.is_open = False
            self._changed.notify_all()
