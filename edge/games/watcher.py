"""What the games with no board share: a watch on the table, and a status."""

from abc import ABC, abstractmethod

from edge.capture.source import Frame
from edge.commands import Command
from edge.events import Event, Status
from edge.state import State
from edge.vision.gate import SEPARATE_VIEWS_S
from edge.vision.tabletop import Tabletop


class Watcher(ABC):
    watching: Status

    def __init__(self) -> None:
        self._table: Tabletop | None = None
        self._frame: Frame | None = None
        self._is_first = True
        self._status: Status | None = None

    def resume(self, state: State) -> list[Event]:
        return []

    def see(self, frame: Frame) -> list[Event]:
        before, self._frame, told = self._frame, frame, self._news(self.watching)
        if not self._table:
            # Only the next frame tells whether this one is a settled view or a moment of a video.
            self._frame, self._table = Frame(frame.t, frame.picture), Tabletop(frame)
            return told
        if before and self._is_first and frame.t - before.t > SEPARATE_VIEWS_S:
            told += self._step(before, self._table, is_last=True)
        self._is_first = False
        self._table.update(frame)
        return told + self._step(frame, self._table, is_last=False)

    def lose_camera(self, message: str) -> list[Event]:
        self._frame = None
        return self._news(Status("no_camera", message))

    def finish(self) -> list[Event]:
        return self._step(self._frame, self._table, True) if self._frame and self._table else []

    def obey(self, command: Command, state: State) -> list[Event] | None:
        return None

    @abstractmethod
    def _step(self, frame: Frame, table: Tabletop, is_last: bool) -> list[Event]: ...

    def _news(self, status: Status) -> list[Event]:
        is_new, self._status = status != self._status, status
        return [status] * is_new
