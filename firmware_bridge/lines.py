"""Numbered, checked and acknowledged messages for microcontrollers. See docs/serial.md."""

import binascii
import re
import string
import time
from collections import deque
from collections.abc import Sequence
from urllib.parse import quote, unquote

from firmware_bridge.port import Port

MAX_LINE = 63  # with its newline: all that an Arduino's 64-byte ring buffer holds
MAX_MESSAGE = 16384  # from the device
_NAK_PAUSE_S = 0.05  # or a device that refuses everything would keep us spinning
_UNESCAPED = "".join(set(string.punctuation) - set("$*%"))
_PART = re.compile(r"(\d+)\.(\d+)([+:])(.*)")


def frame(body: str) -> bytes:
    return f"${body}*{binascii.crc_hqx(body.encode(), 0xFFFF):04X}\n".encode()


def split(number: int, words: Sequence[str]) -> list[str]:
    """The bodies of the lines that carry a message."""
    if not 0 <= number < 2**32:
        raise ValueError(f"message number {number} does not fit 32 bits")
    text = " ".join(quote(word, _UNESCAPED, errors="replace") for word in words)
    bodies: list[str] = []
    while text or not bodies:
        label = f"{number}.{len(bodies)}"
        room = MAX_LINE - len(frame(f"{label}+"))
        piece, text = text[:room], text[room:]
        bodies.append(f"{label}{'+' if text else ':'}{piece}")
    return bodies


class Channel:
    """The protocol is the same at both ends, so a Channel can also play the device."""

    def __init__(self, port: Port, resend_after: float = 1.0) -> None:
        self._port, self._resend_after = port, resend_after
        self._message: list[str] = []
        self._unacknowledged: deque[str] = deque()
        self._sent_at = self._resend_at = 0.0
        self._input = b""
        self._last_body = self._text = ""
        self._next_part: tuple[int, int] | None = None

    @property
    def is_idle(self) -> bool:
        return not self._unacknowledged

    def send(self, number: int, words: Sequence[str]) -> None:
        """Begin to send; `poll` does the rest. A message still under way is given up."""
        self._message = split(number, words)
        self._unacknowledged = deque(self._message)
        self._transmit()

    def poll(self, timeout: float) -> list[list[str]]:
        """The device's new messages, each as its words. It may return before the timeout."""
        if not self.is_idle:
            timeout = min(timeout, self._resend_at - time.monotonic())
        *lines, rest = (self._input + self._port.read(timeout)).split(b"\n")
        self._input = rest[-2 * MAX_LINE :]
        messages = [words for line in lines if (words := self._receive(line))]
        if time.monotonic() >= self._resend_at:
            self._transmit()
        return messages

    def _transmit(self) -> None:
        if not self.is_idle:
            self._port.write(frame(self._unacknowledged[0]))
            self._sent_at = time.monotonic()
            self._resend_at = self._sent_at + self._resend_after

    def _receive(self, line: bytes) -> list[str]:
        _, start, rest = line.removesuffix(b"\r").rpartition(b"$")
        if not start:  # a boot banner, or a sketch's debugging
            return []
        body = rest[:-5].decode("ascii", "replace")
        if frame(body) != b"$%b\n" % rest or len(frame(body)) > MAX_LINE:
            self._port.write(frame("NAK"))
        elif part := _PART.fullmatch(body):
            # A login prompt on the port echoes our events, which must not come back as commands.
            if not (part[4] and body in self._message):
                return self._take(part)
        elif not self.is_idle:
            self._heed(body)
        return []

    def _heed(self, answer: str) -> None:
        label = re.split("[+:]", self._unacknowledged[0])[0]
        if answer == f"ACK {label}":
            self._unacknowledged.popleft()
            self._transmit()
        elif answer in ("NAK", f"NAK {label}"):
            if answer != "NAK":
                self._unacknowledged = deque(self._message)
            self._resend_at = min(self._resend_at, self._sent_at + _NAK_PAUSE_S)

    def _take(self, part: re.Match[str]) -> list[str]:
        number, index, is_last = int(part[1]), int(part[2]), part[3] == ":"
        is_repeat = part[0] == self._last_body
        fits = is_repeat or index == 0 or (number, index) == self._next_part
        self._port.write(frame(f"{'ACK' if fits else 'NAK'} {part[1]}.{part[2]}"))
        if is_repeat or not fits:
            return []
        self._last_body, self._next_part = part[0], None if is_last else (number, index + 1)
        self._text = ((self._text if index else "") + part[4])[: MAX_MESSAGE + 1]
        if is_last and 0 < len(self._text) <= MAX_MESSAGE:
            return [unquote(word) for word in self._text.split(" ")]
        return []
