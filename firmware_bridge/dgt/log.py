"""The board's memory of changes, which is how a bus host follows a game."""

import time
from collections import deque

import chess

from firmware_bridge.dgt import wire
from firmware_bridge.dgt.clock_wire import Times, encode_time

_MAX_RECORDS = 2600  # of up to 3 bytes: within a real board's 8 KB
_SOON_S = 0.25
_FIELD, _SOON, _RIGHT_CLOCK, _LEFT_CLOCK = 0x40, 0x10, 0x60, 0x70
_POWER_UP, _END, _FOUR_ROWS, _DOWNLOADED, _START_TAG = b"\x6a", b"\x6b", b"\x6c", b"\x6e", b"\x7b"
_HOME_ROWS = chess.BaseBoard().occupied
_TAGS = {
    "8/8/8/8/8/8/8/8": b"\x6d",
    chess.STARTING_BOARD_FEN: b"\x6f",
    chess.STARTING_BOARD_FEN[::-1]: b"\x7a",
}


class Log:
    def __init__(self, position: chess.BaseBoard) -> None:
        self._records: deque[bytes] = deque(maxlen=_MAX_RECORDS)
        self._count = self._sent = self._start = 0  # in records since power-up
        self._changed_at = float("-inf")
        self.last_changes = b""
        self._add_all(_POWER_UP, position)

    def add_field(self, position: chess.BaseBoard, square: chess.Square) -> None:
        now = time.monotonic()
        kind = _FIELD | (_SOON if now - self._changed_at < _SOON_S else 0)
        self._changed_at = now
        self._add(bytes([kind | wire.piece_code(position.piece_at(square)), wire.field(square)]))
        if position.occupied in (0, _HOME_ROWS):
            self._add(_TAGS.get(position.board_fen(), _FOUR_ROWS))

    def add_press(self, before: Times | None, now: Times | None) -> None:
        """The time of the side that has just been stopped, if one has."""
        if before and now and before.running not in (None, now.running):
            is_left = before.running == "left"
            hours, *rest = encode_time(now.left if is_left else now.right)
            self._add(bytes([(_LEFT_CLOCK if is_left else _RIGHT_CLOCK) | hours, *rest]))

    def mark_start(self, position: chess.BaseBoard) -> None:
        self._start = self._count
        self._add_all(_START_TAG, position)

    def take_changes(self) -> bytes:
        self.last_changes, self._sent = self._between(self._sent, self._count), self._count
        return self.last_changes

    def from_start(self) -> bytes:
        return self._between(self._start, self._sent)

    def download(self) -> bytes:
        everything = self._between(0, self._count) + _END
        self._add(_DOWNLOADED)
        return everything

    def _add_all(self, tag: bytes, position: chess.BaseBoard) -> None:
        self._add(tag)
        for index, code in enumerate(wire.dump(position)):
            if code:
                self._add(bytes([_FIELD | code, index]))

    def _add(self, record: bytes) -> None:
        self._records.append(record)
        self._count += 1

    def _between(self, first: int, end: int) -> bytes:
        numbered = enumerate(self._records, self._count - len(self._records))
        return b"".join(record for number, record in numbered if first <= number < end)
