"""The DGT 3000 that a client finds on our board.

picochess stalls for seconds on each unacknowledged text, and takes its game's times from any
clock that answers. So this one answers, and really runs.
"""

import time
from collections import deque
from dataclasses import dataclass

from firmware_bridge.dgt.clock_wire import Action, Side, Times, encode_ack

_VERSION = 0x22  # 2.2; clients take any 2.x for a DGT 3000
_SET_AND_RUN_SIZE = 7
_ACK_DELAY_S = 0.1  # picochess notes a command only after sending it, and misses an instant ack
_SIDES: dict[int, Side] = {1: "left", 2: "right"}  # by the flags, unless paused (4)


@dataclass(frozen=True)
class ClockText:
    """What the client put on the clock. Empty when it went back to the times."""

    text: str


class EmulatedClock:
    def __init__(self) -> None:
        self.fed: Times | None = None
        self._set: Times | None = None
        self._set_at = 0.0
        self._acks: deque[tuple[float, bytes]] = deque(maxlen=8)

    @property
    def times(self) -> Times | None:
        if not self._set:
            return self.fed
        left, right, running = self._set.left, self._set.right, self._set.running
        spent = int(time.monotonic() - self._set_at)
        left, right = left - spent * (running == "left"), right - spent * (running == "right")
        return Times(max(0, left), max(0, right), running)

    @property
    def is_busy(self) -> bool:
        return bool(self._acks)

    def forget_client(self) -> None:
        self._set = None
        self._acks.clear()

    def take_ack(self) -> bytes | None:
        is_due = self._acks and time.monotonic() >= self._acks[0][0]
        return self._acks.popleft()[1] if is_due else None

    def obey(self, action: int, data: bytes) -> ClockText | None:
        """The display's new text, if it has one."""
        text, is_ok = None, action in list(Action)
        match action:
            case Action.TEXT | Action.LONG_TEXT:
                characters = (chr(byte) if 32 <= byte < 127 else " " for byte in data[:-1])
                text = ClockText("".join(characters).strip())
            case Action.END_TEXT:
                text = ClockText("")
            case Action.SET_AND_RUN if is_ok := len(data) == _SET_AND_RUN_SIZE:
                left, right = (3600 * h + 60 * m + s for h, m, s in (data[:3], data[3:6]))
                self._set = Times(left, right, _SIDES.get(data[6] & 7))
                self._set_at = time.monotonic()
        ack = encode_ack(action, is_ok, _VERSION if action == Action.VERSION else 0)
        self._acks.append((time.monotonic() + _ACK_DELAY_S, ack))
        return text
