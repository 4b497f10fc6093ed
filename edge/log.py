"""The event log. Each event is journaled before any link sees it, while the disk allows."""

import logging
import sqlite3
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from threading import Condition

from edge.events import Entry, Event, GameStarted, Status
from edge.journal import Journal
from edge.numbering import Numbering
from edge.state import State

RETRY_S = 10
MAX_UNSAVED = 30_000  # about a hundred games, in 15 MB
BATCH = 200
TALLY_EVERY = 500  # events

_log = logging.getLogger(__name__)


class EventLog:
    def __init__(self, table: str, journal: Journal | None = None) -> None:
        self.table, self._journal = table, journal or Journal()
        last_t = next((entry.t for entry in self._journal.latest(1)), 0.0)
        self._numbering = Numbering(self._journal.path, self._journal.last_seq(), last_t)
        self.opened_at = self._numbering.seq  # this run's events come after it
        self.t = self._tried_t = self._numbering.t
        self.state = replace(self._journal.recalled(), seq=self.opened_at, prompts=())
        self._tallied = 0
        self.is_closed = False
        self._unsaved: list[Entry] = []
        self._grown = Condition()

    def append(self, t: float, events: Iterable[Event]) -> None:
        """For every tick, with or without events."""
        events = list(events)
        self.t = t
        if events or (self._unsaved and abs(t - self._tried_t) > RETRY_S):
            self.tell(*events)

    def tell(self, *events: Event) -> None:
        """At the time of the latest tick. All are stored, or none."""
        with self._grown:
            state = reduce(self._add, events, self.state)
            self._tried_t, trouble = self.t, self._save()
            if trouble or "disk" in state.parts:
                status = _news(state, "disk", trouble, "Games are being saved again.")
                state = self._add(state, status) if status else state
                if not trouble:
                    self._save()
            self.state = state
            self._grown.notify_all()
            if not trouble and state.seq >= self._tallied + TALLY_EVERY:
                self._tallied = state.seq
                with suppress(sqlite3.Error):
                    self._journal.set_tally(state)

    def report(self, about: str, trouble: str, fine: str = "") -> None:
        """Tells how a link is doing, if that is news. With no `trouble`, it is `fine`."""
        with self._grown:
            if status := _news(self.state, about, trouble, fine):
                self.tell(status)

    def close(self) -> None:
        with self._grown:
            self.is_closed = True
            self._save()
            self._grown.notify_all()

    def wait(self, seq: int, timeout: float | None = None) -> State:
        """Until there is an event after `seq`, or the log is closed."""
        with self._grown:
            self._grown.wait_for(lambda: self.state.seq > seq or self.is_closed, timeout)
            return self.state

    def rest(self, seconds: float) -> None:
        """Sleep, unless the log is closed."""
        with self._grown:
            self._grown.wait_for(lambda: self.is_closed, seconds)

    def after(self, seq: int) -> list[Entry]:
        """The next few."""
        with self._grown:
            first = bisect(self._unsaved, seq, key=lambda entry: entry.seq)
            return self._journal.after(seq, BATCH) or self._unsaved[first : first + BATCH]

    def batches(self, seq: int, timeout: float | None = None) -> Iterator[list[Entry]]:
        """The entries after `seq` until the log is closed, and an empty list at each timeout."""
        while True:
            was_closed, newest = self.is_closed, self.wait(seq, timeout).seq
            batch = self.after(seq)
            if was_closed and not batch:
                return
            seq = batch[-1].seq if batch else newest
            yield batch

    def follow(self) -> Iterator[Entry]:
        """Every entry of this run, waiting for more until the log is closed."""
        for batch in self.batches(self.opened_at):
            yield from batch

    def game(self, game_id: str, after: int = 0) -> list[Entry]:
        with self._grown:
            unsaved = [e for e in self._unsaved if e.game_id == game_id and e.seq > after]
            return self._journal.game(game_id, after) + unsaved

    def mark(self, link: str) -> int:
        """How far a link has got, in this run or an earlier one. A new link starts here."""
        with self._grown:
            if (seq := self._journal.mark(link)) is None:
                self.set_mark(link, seq := self.opened_at)
            return seq

    def set_mark(self, link: str, seq: int) -> None:
        with self._grown, suppress(sqlite3.Error):
            self._journal.set_mark(link, seq)

    def _add(self, state: State, event: Event) -> State:
        self._unsaved.append(Entry(self.table, self._numbering.next(self.t), self.t, event))
        return state.after(self._unsaved[-1])

    def _save(self) -> str:
        """Returns the trouble, if any."""
        try:
            if self._unsaved:
                self._journal.store(self._unsaved)
                self._unsaved = []
        except sqlite3.Error:
            self._forget_oldest_game()
            return (
                f"Cannot save to {self._journal.path}: the disk is full, read-only or failing. "
                "Recording goes on, and is saved as soon as that is mended."
            )
        return ""

    def _forget_oldest_game(self) -> None:
        if len(self._unsaved) > MAX_UNSAVED:
            starts = (
                at for at, each in enumerate(self._unsaved) if type(each.event) is GameStarted
            )
            del self._unsaved[: next((at for at in starts if at), MAX_UNSAVED // 2)]


def _news(state: State, about: str, trouble: str, fine: str) -> Status | None:
    status = Status("warning" if trouble else "ok", trouble or fine, about)
    if state.parts.get(about) == status:
        return None
    _log.log(logging.WARNING if trouble else logging.INFO, "%s", status.message)
    return status
