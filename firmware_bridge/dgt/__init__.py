"""The DGT e-board protocol, from the board's side and from the host's. See docs/dgt.md."""

from firmware_bridge.dgt.board import Board, Lights
from firmware_bridge.dgt.clock import Clock, Reading
from firmware_bridge.dgt.clock_wire import Times
from firmware_bridge.dgt.emulated_clock import ClockText
from firmware_bridge.dgt.positions import is_shutdown, result_position
from firmware_bridge.dgt.wire import BAUD

__all__ = [
    "BAUD",
    "Board",
    "Clock",
    "ClockText",
    "Lights",
    "Reading",
    "Times",
    "is_shutdown",
    "result_position",
]
