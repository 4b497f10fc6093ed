"""Plays the part of a DGT board."""

import time
from dataclasses import dataclass

import chess

from firmware_bridge.dgt import wire
from firmware_bridge.dgt.bus import Bus
from firmware_bridge.dgt.clock_wire import Times, encode_times
from firmware_bridge.dgt.emulated_clock import ClockText, EmulatedClock
from firmware_bridge.dgt.log import Log
from firmware_bridge.dgt.playback import Playback
from firmware_bridge.dgt.positions import is_shutdown, placement
from firmware_bridge.dgt.wire import BusCommand, Command, Reply
from firmware_bridge.port import Port

_NAME = b"Tablesight camera board"  # DGT forbids sending its trade marks
_FULL_BATTERY = bytes([100, 0x7F, 0x7F, 0, 0, 0, 0, 0, 0])
_TICK_S = 0.1
_TIMES_EVERY_S = 0.8  # leaves room for a tick within the promised second
_CLOCK_MODES = (Command.UPDATE_ALL, Command.UPDATE_NICE)
_UPDATE_MODES = (*_CLOCK_MODES, Command.UPDATE_FIELDS)


@dataclass(frozen=True)
class Lights:
    """The client's move on a Revelation II's LEDs: from and to, or none when they go out."""

    squares: tuple[chess.Square, ...]


class Board:
    """For one thread, which calls `poll` all the time."""

    def __init__(
        self,
        port: Port,
        serial_number: int,
        *,
        allow_shutdown: bool = False,
        spacing: float = 0.04,  # dgtchess fails on two updates in one read
        dwell: float = 0.8,  # picochess asks for the position 0.25 to 0.52 s after the last update
        patience: float = 0.3,  # with the silence inside a frame
    ) -> None:
        if not 0 < serial_number < 2**14:
            raise ValueError(f"a DGT serial number is from 1 to 16383, not {serial_number}")
        self._port, self._address, self._allow_shutdown = port, serial_number, allow_shutdown
        self._pace = spacing, dwell
        self._commands = wire.Splitter(wire.measure_command, patience)
        self._clock = EmulatedClock()
        self._told_times: Times | None = None
        self._told_times_at = 0.0
        self._openings, self._has_spoken = port.openings, False
        self._power_up()
        self.start_from(chess.BaseBoard())

    @property
    def is_idle(self) -> bool:
        """Whether every position has been shown, and dwelt on."""
        return self._playback.is_idle

    def start_from(self, position: chess.BaseBoard) -> None:
        """Set the position at once. Once a client has spoken, this is the same as `show`."""
        if self._has_spoken:
            self.show(position)
        elif self._may_show(position):
            self._playback, self._log = Playback(placement(position), *self._pace), Log(position)

    def show(self, position: chess.BaseBoard) -> None:
        if self._may_show(position):
            self._playback.queue(placement(position))

    def set_times(self, times: Times | None) -> None:
        """Reported as given, unless the client runs the clock itself. None is no clock."""
        self._log.add_press(self._clock.fed, times)
        self._clock.fed = times

    def poll(self, timeout: float) -> list[ClockText | Lights]:
        """Serve the client and move the pieces. It may return before the timeout."""
        data = self._port.read(self._commands.wait(min(timeout, _TICK_S, self._playback.wait)))
        if self._port.openings != self._openings or not self._port.is_connected:
            self._openings = self._port.openings
            self._commands.clear()
            # The client behind a replugged adapter has noticed nothing, and keeps its mode.
            if self._port.is_pty:
                self._power_up()
        shown = [sign for frame in self._commands.feed(data) if (sign := self._obey(frame))]
        self._move_a_piece()
        self._speak_for_clock()
        return shown

    def _may_show(self, position: chess.BaseBoard) -> bool:
        return self._allow_shutdown or not is_shutdown(position)

    def _power_up(self) -> None:
        self._mode, self._bus = Command.TO_BUS, Bus(self._address)
        self._clock.forget_client()

    def _move_a_piece(self) -> None:
        if not (step := self._playback.due()):
            return
        square, piece = step
        if self._mode in _UPDATE_MODES:
            update = bytes([wire.field(square), wire.piece_code(piece)])
            if not self._reply(Reply.FIELD, update):  # so that dumps agree with what was sent
                self._playback.pause(_TICK_S)
                return
        self._playback.take()
        self._log.add_field(self._playback.position, square)

    def _speak_for_clock(self) -> None:
        ack = self._clock.take_ack()
        if self._mode not in _CLOCK_MODES:
            return
        if ack:
            self._reply(Reply.CLOCK, ack)
        if not self._clock.is_busy:  # picochess would take the times for the acknowledgement
            self._tell_times()

    def _tell_times(self) -> None:
        times, now = self._clock.times, time.monotonic()
        is_due = self._mode == Command.UPDATE_ALL and now - self._told_times_at > _TIMES_EVERY_S
        if (is_due or times != self._told_times) and self._answer(Command.TIMES):
            self._told_times, self._told_times_at = times, now

    def _obey(self, frame: bytes) -> ClockText | Lights | None:
        self._has_spoken = True
        if frame[0] & 0x80:
            was_on_bus, self._mode = self._mode == Command.TO_BUS, Command.TO_BUS
            if was_on_bus and self._bus.accept(frame):
                self._obey_on_bus(frame[0])
            return None
        if self._mode == Command.TO_BUS:
            self._mode = Command.IDLE
        match command := Command(frame[0]):
            case Command.CLOCK_FRAME:
                return self._clock.obey(frame[3], frame[4:-1])
            case Command.LEDS:
                return _lights(frame[2:-1])
            case _ if command in (Command.IDLE, Command.TO_BUS, *_UPDATE_MODES):
                self._mode, self._told_times = command, None
            case _:
                self._answer(command)
        return None

    def _answer(self, command: Command) -> bool:
        match command:
            case Command.TIMES:  # picochess takes a moving lever for an order to change sides
                return self._reply(Reply.CLOCK, encode_times(self._clock.times, move_lever=False))
            case Command.DUMP:
                return self._reply(Reply.DUMP, wire.dump(self._playback.position))
            case Command.LOG:
                return self._reply(Reply.LOG, self._log.download())
        facts = {
            Command.SERIAL_NUMBER: (Reply.SERIAL_NUMBER, b"%05d" % self._address),
            Command.LONG_SERIAL_NUMBER: (Reply.LONG_SERIAL_NUMBER, b"%010d" % self._address),
            Command.ADDRESS: (Reply.ADDRESS, wire.two_bytes(self._address)),
            Command.TRADE_MARK: (Reply.TRADE_MARK, _NAME),
            Command.BATTERY: (Reply.BATTERY, _FULL_BATTERY),
            Command.VERSION: (Reply.VERSION, wire.BOARD_VERSION),
        }
        return self._reply(*facts[command])

    def _reply(self, kind: Reply, data: bytes) -> bool:
        return self._port.write(wire.reply(kind, data))

    def _obey_on_bus(self, command: int) -> None:
        if command == BusCommand.LEAVE:
            self._mode = Command.IDLE
        elif command == BusCommand.RESTART:
            self._power_up()
            self._log = Log(self._playback.position)
        else:
            position, times = self._playback.position, self._clock.times
            self._port.write(self._bus.answer(command, position, times, self._log))


def _lights(data: bytes) -> Lights | None:
    if data[0] == 0:
        return Lights(())
    is_move = len(data) == 3 and data[0] == 1 and max(data[1:]) < 64
    return Lights(tuple(map(wire.field, data[1:]))) if is_move else None
