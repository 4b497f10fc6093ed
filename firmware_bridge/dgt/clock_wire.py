"""What a clock and its host say to each other through the board."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from firmware_bridge.dgt import wire

Side = Literal["left", "right"]
TEXT_WIDTH = 8
_LONGEST_S = 10 * 3600 - 1  # a tenth hour would read as an acknowledgement
_RUNNING, _RIGHT_HIGH, _RIGHT_TO_MOVE, _LEFT_TO_MOVE, _NO_CLOCK = 1, 2, 8, 16, 32
_ACK_MARK, _OK, _ERROR = 0x0A, 0x10, 0x40


class Action(IntEnum):
    SEGMENTS = 0x01
    ICONS = 0x02
    END_TEXT = 0x03
    ASK_BUTTON = 0x08
    VERSION = 0x09
    SET_AND_RUN = 0x0A
    BEEP = 0x0B
    TEXT = 0x0C
    LONG_TEXT = 0x0D


@dataclass(frozen=True)
class Times:
    """Seconds left on each side, as seen from the front of the clock."""

    left: int
    right: int
    running: Side | None


@dataclass(frozen=True)
class Ack:
    is_ok: bool
    action: int
    values: tuple[int, int] = (0, 0)

    @property
    def button(self) -> int | None:
        """0 to 4, from the left."""
        index = b"14325".find(self.values[1])
        return index if self.is_ok and self.action == 0x88 and index >= 0 else None


def request(action: Action, data: bytes = b"") -> bytes:
    return wire.sized(wire.Command.CLOCK_FRAME, bytes([3, action]) + data)


def encode_time(seconds: int) -> bytes:
    minutes, seconds = divmod(min(max(0, seconds), _LONGEST_S), 60)
    return bytes.fromhex(f"{minutes // 60:02}{minutes % 60:02}{seconds:02}")


def encode_times(times: Times | None, move_lever: bool) -> bytes:
    if not times:
        return bytes([0, 0, 0, 0, 0, 0, _NO_CLOCK])
    right = _RUNNING | _RIGHT_TO_MOVE | (_RIGHT_HIGH if move_lever else 0)
    status = {None: 0, "left": _RUNNING | _LEFT_TO_MOVE, "right": right}[times.running]
    return encode_time(times.right) + encode_time(times.left) + bytes([status])


def encode_ack(action: int, is_ok: bool, value: int) -> bytes:
    return bytes([_ACK_MARK, _OK if is_ok else _ERROR, action & 0x7F, _ACK_MARK, value, 0, 0])


def decode_ack(data: bytes) -> Ack | None:
    if _ACK_MARK not in (data[0] & 0x0F, data[3] & 0x0F):
        return None
    # Only a frame's first byte may have its top bit set, so the others' travel apart.
    tops = data[3] << 3, data[3] << 2, data[0] << 3, data[0] << 2
    lows = data[1], data[2], data[4], data[5]
    status, action, first, second = (low | top & 0x80 for low, top in zip(lows, tops, strict=True))
    return Ack(status == _OK, action, (first, second))


def says_no_clock(data: bytes) -> bool:
    return bool(data[6] & _NO_CLOCK)


def decode_times(data: bytes) -> Times | None:
    """None for the blank and the garbled messages that clocks send between good ones."""
    right, left, status = _decode_time(data[:3]), _decode_time(data[3:6]), data[6]
    if left is None or right is None or not any(data):
        return None
    turn = status & (_LEFT_TO_MOVE | _RIGHT_TO_MOVE)
    is_right = turn == _RIGHT_TO_MOVE or (turn != _LEFT_TO_MOVE and status & _RIGHT_HIGH)
    return Times(left, right, ("right" if is_right else "left") if status & _RUNNING else None)


def _decode_time(data: bytes) -> int | None:
    minutes, seconds = (10 * (byte >> 4) + (byte & 0x0F) for byte in data[1:])
    hours = data[0] & 0x0F
    total = 3600 * hours + 60 * minutes + seconds
    return total if encode_time(total) == bytes([hours]) + data[1:] else None
