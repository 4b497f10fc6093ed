"""The protocol's codes and frames."""

import re
import time
from collections.abc import Callable
from enum import IntEnum

import chess

BAUD = 9600
BOARD_VERSION = bytes([3, 1])


class Command(IntEnum):
    CLOCK_FRAME = 0x2B
    IDLE = 0x40
    TIMES = 0x41
    DUMP = 0x42
    UPDATE_ALL = 0x43
    UPDATE_FIELDS = 0x44
    SERIAL_NUMBER = 0x45
    ADDRESS = 0x46
    TRADE_MARK = 0x47
    LOG = 0x49
    TO_BUS = 0x4A
    UPDATE_NICE = 0x4B
    BATTERY = 0x4C
    VERSION = 0x4D
    LONG_SERIAL_NUMBER = 0x55
    LEDS = 0x60


class Reply(IntEnum):
    DUMP = 0x86
    CLOCK = 0x8D
    FIELD = 0x8E
    LOG = 0x8F
    ADDRESS = 0x90
    SERIAL_NUMBER = 0x91
    TRADE_MARK = 0x92
    VERSION = 0x93
    BATTERY = 0xA0
    LONG_SERIAL_NUMBER = 0xA2


class BusCommand(IntEnum):
    TIMES = 0x81
    DUMP = 0x82
    CHANGES = 0x83
    REPEAT_CHANGES = 0x84
    MARK_START = 0x85
    FROM_START = 0x86
    PING = 0x87
    LEAVE = 0x88
    RESTART = 0x89
    SKIP_PING = 0x8A
    VERSION = 0x8B
    ALL = 0x8D


class BusReply(IntEnum):
    DUMP = 0x83
    TIMES = 0x84
    CHANGES = 0x85
    FROM_START = 0x86
    PING = 0x87
    START_MARKED = 0x88
    VERSION = 0x89


_SINGLE_BYTES = frozenset(Command) - {Command.CLOCK_FRAME, Command.LEDS}
_BUS_FRAME = re.compile(rb"[\x81-\x8d\x92][\x00-\x7f]{0,3}")  # 92 is LiveChess's own
_SIZED_START = re.compile(rb"\x2b(\Z|[\x03-\x0f](\Z|\x03))|\x60(\Z|[\x02-\x46])")
_SEVEN_BITS = re.compile(rb"[\x00-\x7f]*")


def field(square: int) -> int:
    """DGT counts from a8, so this converts either way."""
    return chess.square_mirror(square)


def piece_code(piece: chess.Piece | None) -> int:
    return " PRNBKQprnbkq".index(piece.symbol()) if piece else 0


def dump(position: chess.BaseBoard) -> bytes:
    return bytes(piece_code(position.piece_at(field(index))) for index in range(64))


def two_bytes(number: int) -> bytes:
    return bytes(divmod(number, 128))


def checksum(data: bytes) -> int:
    return sum(data) & 0x7F


def reply(kind: int, data: bytes) -> bytes:
    return bytes([kind]) + two_bytes(len(data) + 3) + data


def bus_reply(kind: BusReply, address: int, data: bytes) -> bytes:
    frame = bytes([kind]) + two_bytes(len(data) + 6) + two_bytes(address) + data
    return frame + bytes([checksum(frame)])


def sized(command: Command, data: bytes) -> bytes:
    return bytes([command, len(data) + 1, *data, 0])


def measure_command(data: bytes) -> tuple[int, bool]:
    """How many bytes belong together at the front, and whether they are a sound command."""
    if bus := _BUS_FRAME.match(data):
        if bus.end() < 4:
            return (4 if bus.end() == len(data) else bus.end()), False
        return 4, data[3] == checksum(data[:3])
    if _SIZED_START.match(data):
        length = 2 + sum(data[1:2])
        return length, data[length - 1 : length] == b"\0"
    return 1, data[0] in _SINGLE_BYTES


def measure_reply(data: bytes) -> tuple[int, bool]:
    """As `measure_command`, for what a board sends: only a frame's first byte has its top bit."""
    if data[0] < 0x80:
        return 1, False
    length = max(3, data[1] * 128 + data[2]) if len(data) >= 3 else 3
    body = _SEVEN_BITS.match(data, 1, length)
    assert body
    return (length, True) if body.end() in (length, len(data)) else (body.end(), False)


class Splitter:
    """Cuts a stream into whole frames, and drops the rest."""

    def __init__(self, measure: Callable[[bytes], tuple[int, bool]], patience: float) -> None:
        self._measure, self._patience = measure, patience
        self._pending, self._heard_at = b"", 0.0

    def wait(self, timeout: float) -> float:
        """Shortens a read, so that the silence after a truncated frame is noticed."""
        return min(timeout, self._patience / 4) if self._pending else timeout

    def feed(self, data: bytes) -> list[bytes]:
        # Only an empty read shows silence. Late bytes may just mean that we were slow.
        if data:
            self._pending, self._heard_at = self._pending + data, time.monotonic()
        elif time.monotonic() - self._heard_at > self._patience:
            self.clear()
        frames = []
        while self._pending:
            length, is_sound = self._measure(self._pending)
            if length > len(self._pending):
                break
            if is_sound:
                frames.append(self._pending[:length])
            self._pending = self._pending[length:]
        return frames

    def clear(self) -> None:
        self._pending = b""
