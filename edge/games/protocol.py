"""What the pipeline asks of a game."""

from typing import Protocol

from edge.capture.source import Frame
from edge.commands import Answer
from edge.events import Event


class Game(Protocol):
    def see(self, frame: Frame) -> list[Event]:
        """What this frame decides."""

    def obey(self, command: Answer) -> None:
        """Its effect shows with the next frame."""

    def finish(self) -> list[Event]:
        """What is decided by there being no more frames."""
