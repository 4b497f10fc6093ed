"""Says whether the robot may move just now. This is no safety-rated guard."""

import time
import zlib
from typing import Literal

from edge.capture.source import Frame, Outage
from edge.games.chess.view import View
from edge.robot.cover import Cover
from firmware_bridge.robot.driver import Leg

LATE_S = 1.0  # with no frame looked at
FROZEN_S = 2.0  # with the very same picture, which no working sensor gives
CLEAR_S = 1.0  # after a hand has gone
BLOCKED_S = 5.0  # with some square hidden; a hand in play has left by then

STOPPED = "The robot is stopped. Say go to let it go on."
BLIND = "The robot waits, since the camera gives no new picture."
HAND = "The robot waits for a hand to leave the board. If that is the robot itself, say go."
BLOCKED = "The robot waits for a clear view of the whole board."


class Guard:
    """The frame loop feeds it and the robot's thread asks it, so a stuck loop holds the robot."""

    def __init__(self) -> None:
        self.is_stopped = self.is_aborted = False
        self.cover: Cover | None = None  # while the robot works
        self.reason = BLIND  # for holding, if there is one
        self._fed_at = self._changed_t = self._hand_t = -float("inf")
        self._checksum, self._hidden_t, self.is_blocked = 0, float("inf"), False

    def __call__(self) -> Literal["go", "hold", "abort"]:
        if self.is_aborted:
            return "abort"
        is_late = time.monotonic() - self._fed_at > LATE_S
        return "hold" if self.reason or self.is_stopped or is_late else "go"

    def see(self, tick: Frame | Outage, view: View | None, leg: Leg | None) -> None:
        if isinstance(tick, Frame):
            checksum, self._checksum = self._checksum, zlib.crc32(tick.preview[::16].tobytes())
            self._changed_t = self._changed_t if checksum == self._checksum else tick.t
        self._hidden_t = min(self._hidden_t, tick.t) if view and view.hidden.any() else float("inf")
        self.is_blocked = tick.t - self._hidden_t > BLOCKED_S
        if self.cover and view and self.cover.has_hand(tick.t, view.hidden, leg, self() == "go"):
            self._hand_t = tick.t
        if isinstance(tick, Outage) or tick.t - self._changed_t > FROZEN_S:
            self.reason = BLIND
        else:
            self.reason = STOPPED if self.is_stopped else HAND * (tick.t - self._hand_t < CLEAR_S)
        self._fed_at = time.monotonic()
