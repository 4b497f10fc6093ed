"""A board's answers in bus mode, where it speaks only when asked by its address."""

import chess

from firmware_bridge.dgt import wire
from firmware_bridge.dgt.clock_wire import Times, encode_times
from firmware_bridge.dgt.log import Log
from firmware_bridge.dgt.wire import BusCommand, BusReply

_BROADCASTS = (BusCommand.PING, BusCommand.LEAVE, BusCommand.RESTART)


class Bus:
    def __init__(self, address: int) -> None:
        self._address, self._skips_ping = address, False

    def accept(self, frame: bytes) -> bool:
        """Whether this board is to obey a command."""
        command, address = frame[0], frame[1] * 128 + frame[2]
        if address == 0 and command == BusCommand.PING and self._skips_ping:
            self._skips_ping = False
            return False
        return address == self._address or (address == 0 and command in _BROADCASTS)

    def answer(
        self, command: int, position: chess.BaseBoard, times: Times | None, log: Log
    ) -> bytes:
        match command:
            case BusCommand.TIMES:
                return self._frame(BusReply.TIMES, encode_times(times, move_lever=True))
            case BusCommand.DUMP:
                return self._frame(BusReply.DUMP, wire.dump(position))
            case BusCommand.CHANGES:
                return self._frame(BusReply.CHANGES, log.take_changes())
            case BusCommand.REPEAT_CHANGES:
                return self._frame(BusReply.CHANGES, log.last_changes)
            case BusCommand.MARK_START:
                log.mark_start(position)
                return self._frame(BusReply.START_MARKED)
            case BusCommand.FROM_START:
                return self._frame(BusReply.FROM_START, log.from_start())
            case BusCommand.PING | BusCommand.SKIP_PING:
                self._skips_ping |= command == BusCommand.SKIP_PING
                return self._frame(BusReply.PING)
            case BusCommand.VERSION:
                return self._frame(BusReply.VERSION, wire.BOARD_VERSION)
            case BusCommand.ALL:
                parts = BusCommand.CHANGES, BusCommand.TIMES, BusCommand.DUMP
                return b"".join(self.answer(part, position, times, log) for part in parts)
        return b""

    def _frame(self, kind: BusReply, data: bytes = b"") -> bytes:
        return wire.bus_reply(kind, self._address, data)
