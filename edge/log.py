"""The event log: the pipeline appends to it, and each link follows it at its own pace."""

from collections.abc import Iterator
from threading import Condition

from edge.events import Entry, Event


class EventLog:
    def __init__(self, table: str) -> None:
        self.table = table
        self._entries: list[Entry] = []
        self._grown = Condition()
        self._closed = False

    def append(self, t: float, event: Event) -> None:
        with self._grown:
            self._entries.append(Entry(self.table, len(self._entries) + 1, t, event))
            self._grown.notify_all()

    def close(self) -> None:
        with self._grown:
            self._closed = True
            self._grown.notify_all()

    def follow(self) -> Iterator[Entry]:
        """Every entry from the first, waiting for more until the log is closed."""
        given = 0
        while True:
            with self._grown:
                while given == len(self._entries) and not self._closed:
                    self._grown.wait()
                fresh = self._entries[given:]
            if not fresh:
                return
            given += len(fresh)
            yield from fresh
