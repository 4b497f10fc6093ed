"""Talks to a real DGT board's clock, or to a Revelation II."""

import time
from dataclasses import dataclass

import chess

from firmware_bridge.dgt import clock_wire, wire
from firmware_bridge.dgt.clock_wire import TEXT_WIDTH, Action, Times
from firmware_bridge.dgt.wire import Command, Reply
from firmware_bridge.port import Port

_GREETING = bytes([Command.UPDATE_ALL, Command.TRADE_MARK])
_LEDS_OFF = wire.sized(Command.LEDS, bytes([0, 0x40, 0x40]))
_END_TEXT = clock_wire.request(Action.END_TEXT)
_TICK_S = 0.1


@dataclass(frozen=True)
class Reading:
    times: Times | None  # the latest; None while no clock is heard
    buttons: tuple[int, ...]  # pressed since the last poll: 0 to 4 from the left


class Clock:
    """For one thread, which calls `poll` all the time. Only the newest display is ever sent.

    `leds` is for a Revelation II that does not name itself. A plain board would take the bytes
    of an LED frame for commands.
    """

    def __init__(self, port: Port, *, leds: bool = False, patience: float = 3.0) -> None:
        self._port, self._leds_assumed, self._patience = port, leds, patience
        self._replies = wire.Splitter(wire.measure_reply, patience)
        self._text, self._lights = _END_TEXT, _LEDS_OFF
        self._openings, self._complaint = port.openings, ""
        self._forget_device()

    @property
    def trouble(self) -> str:
        return self._port.trouble or self._complaint

    def show_move(self, board: chess.Board, move: chess.Move) -> None:
        """`board` is the position before the move."""
        self.show_text(board.san(move))
        squares = map(wire.field, (move.from_square, move.to_square))
        self._lights = wire.sized(Command.LEDS, bytes([1, *squares]))

    def show_text(self, text: str) -> None:
        """The first eight characters."""
        shown = "".join(c if " " <= c <= "~" else "?" for c in text[:TEXT_WIDTH])
        self._text = clock_wire.request(Action.TEXT, shown.ljust(TEXT_WIDTH).encode() + b"\0")
        self._lights = _LEDS_OFF

    def clear(self) -> None:
        self._text, self._lights = _END_TEXT, _LEDS_OFF

    def poll(self, timeout: float) -> Reading:
        """Send what is due and listen. It may return before the timeout."""
        self._send()
        data = self._port.read(min(timeout, _TICK_S))
        if self._port.openings != self._openings or not self._port.is_connected:
            self._openings = self._port.openings
            self._forget_device()
        elif not data:
            self._check_patience()
        buttons = [self._hear(frame[0], frame[3:]) for frame in self._replies.feed(data)]
        return Reading(self._times, tuple(button for button in buttons if button is not None))

    def _forget_device(self) -> None:
        self._replies.clear()
        self._times: Times | None = None
        self._has_leds = self._leds_assumed
        self._is_greeted = self._has_answered = False
        self._heard_at = self._asked_at = 0.0
        self._shown_text = self._shown_lights = self._unacknowledged = b""

    def _check_patience(self) -> None:
        now = time.monotonic()
        if self._is_greeted and now - self._heard_at > self._patience:
            # It sends times every second, so it has been switched off and has lost its mode.
            self._forget_device()
            self._complaint = f"no DGT board answers on {self._port.path}; check its cable"
        elif self._unacknowledged and now - self._asked_at > self._patience:
            self._unacknowledged = self._shown_text = b""
            self._complaint = "the clock takes no text; connect a DGT 3000 and switch it on"

    def _send(self) -> None:
        now = time.monotonic()
        if not self._is_greeted:
            self._is_greeted, self._heard_at = self._port.write(_GREETING), now
        if not self._has_answered:
            return
        if self._has_leds and self._lights != self._shown_lights and self._port.write(self._lights):
            self._shown_lights = self._lights
        is_due = not self._unacknowledged and self._text != self._shown_text
        if is_due and self._port.write(self._text):
            self._unacknowledged, self._asked_at = self._text, now

    def _hear(self, kind: int, data: bytes) -> int | None:
        """The button that was pressed, if one was."""
        self._heard_at = time.monotonic()
        if not self._has_answered:
            self._has_answered, self._complaint = True, ""
        if kind == Reply.TRADE_MARK:
            self._has_leds |= b"revelation" in data.lower()
        elif kind == Reply.CLOCK and len(data) == 7:
            if ack := clock_wire.decode_ack(data):
                self._heed(ack)
                return ack.button
            is_absent = clock_wire.says_no_clock(data)
            self._times = None if is_absent else clock_wire.decode_times(data) or self._times
        return None

    def _heed(self, ack: clock_wire.Ack) -> None:
        if ack.is_ok and self._unacknowledged and ack.action == self._unacknowledged[3]:
            self._shown_text, self._unacknowledged = self._unacknowledged, b""
            self._complaint = ""
