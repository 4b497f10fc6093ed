"""What the daemon needs from the system: systemd's watchdog, and the date."""

import os
import socket
import time
from contextlib import suppress
from pathlib import Path

_TIME_SERVICE = Path("/run/systemd/timesync")


class Watchdog:
    """Does nothing outside systemd."""

    def __init__(self) -> None:
        self._address = os.environ.pop("NOTIFY_SOCKET", "")
        self._interval_s = int(os.environ.get("WATCHDOG_USEC", 30_000_000)) / 3e6
        self._fed_t, self._message = -self._interval_s, ""

    def feed(self, message: str) -> None:
        """From the frame loop alone, so that a hung loop is restarted."""
        now = time.monotonic()
        if now - self._fed_t >= self._interval_s or message != self._message:
            self._fed_t, self._message = now, message
            self.notify(f"WATCHDOG=1\nSTATUS={' '.join(message.split())}")

    def notify(self, news: str) -> None:
        if self._address:
            address = "\0" + self._address[1:] if self._address[0] == "@" else self._address
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.sendto(news.encode(errors="replace"), socket.MSG_DONTWAIT, address)


def today() -> str | None:
    """A Pi has no clock of its own before the Pi 5, and starts with the date of its shutdown."""
    is_unset = _TIME_SERVICE.is_dir() and not (_TIME_SERVICE / "synchronized").exists()
    return None if is_unset and not Path("/dev/rtc0").exists() else time.strftime("%Y-%m-%d")
