"""The [dgt], [serial] and [speech] tables. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Annotated, Literal

from edge import values


@dataclass(frozen=True)
class DgtSettings:
    port: str | None = None  # on which to be a board
    allow_shutdown: bool = False
    clock_port: str | None = None  # of a real board, with a clock or LEDs
    white: Literal["left", "right"] = "left"
    leds: bool = False


@dataclass(frozen=True)
class SerialSettings:
    port: str | None = None
    baud: Annotated[int, values.between(300, 4_000_000)] = 115200
    commands: bool = False


@dataclass(frozen=True)
class SpeechSettings:
    say: Literal["nothing", "opponent", "all"] = "nothing"
    command: tuple[str, ...] = ("espeak-ng", "--stdin")  # it is given the words on stdin

    def __post_init__(self) -> None:
        if not self.command:
            raise ValueError("command must name a program")
