"""A table's log as the public gets it: each event `delay` seconds late.

Only the monotonic clock is read, and time during which the daemon was down does not count.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from threading import Condition

from edge.events import Entry
from edge.log import EventLog

MARK = "public"


class DelayedLog:
    def __init__(self, log: EventLog, delay: float) -> None:
        self._log, self._delay, self._opened_t = log, delay, log.t
        self.seq = log.mark(MARK)  # everything up to it is released
        self._is_closed = False
        self._released = Condition()

    def release(self, take: Callable[[list[Entry]], None]) -> None:
        """Until the log is closed. `take` has each batch before any reader of `batches`."""
        log, seen, is_last = self._log, self._log.opened_at, False
        due = deque(self._left_by_earlier_runs())
        while not is_last:
            is_last = log.is_closed
            newest = log.wait(seen, due[0][0] - time.monotonic() if due else None).seq
            if newest > seen:
                due.append((time.monotonic() + self._delay, seen := newest))
            last = self.seq
            while due and due[0][0] <= time.monotonic():
                _, last = due.popleft()
            for batch in self._between(self.seq, last):
                take(batch)
                log.set_mark(MARK, batch[-1].seq)
                with self._released:
                    self.seq = batch[-1].seq
                    self._released.notify_all()
        with self._released:
            self._is_closed = True
            self._released.notify_all()

    def batches(self, seq: int, timeout: float | None = None) -> Iterator[list[Entry]]:
        """What is released after `seq` until the log is closed; an empty list at each timeout."""
        while True:
            with self._released:
                if self.seq <= seq and not self._is_closed:
                    self._released.wait(timeout)
                last, is_last = max(self.seq, seq), self._is_closed
            yield from self._between(seq, last) if last > seq else [[]]
            seq = last
            if is_last:
                return

    def _left_by_earlier_runs(self) -> Iterator[tuple[float, int]]:
        now = time.monotonic()
        for batch in self._between(self.seq, self._log.opened_at):
            for entry in batch:
                yield now + self._delay - max(self._opened_t - entry.t, 0), entry.seq

    def _between(self, seq: int, last: int) -> Iterator[list[Entry]]:
        while seq < last and (batch := [e for e in self._log.after(seq) if e.seq <= last]):
            yield batch
            seq = batch[-1].seq
