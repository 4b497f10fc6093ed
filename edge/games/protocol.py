"""What the pipeline asks of a game."""

from typing import Protocol

from edge.capture.source import Frame
from edge.commands import Command
from edge.events import Event
from edge.state import State


class Obeyer(Protocol):
    def obey(self, command: Command, state: State) -> list[Event] | None:
        """None if the command is someone else's. Raises CommandError to refuse it."""


class Game(Obeyer, Protocol):
    def resume(self, state: State) -> list[Event]:
        """Take up what an earlier run left."""

    def see(self, frame: Frame) -> list[Event]:
        """What this frame decides."""

    def lose_camera(self, message: str) -> list[Event]:
        """For each tick with no frame."""

    def finish(self) -> list[Event]:
        """What is decided by the recording being over."""
