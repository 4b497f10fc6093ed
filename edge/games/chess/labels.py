"""Gives each game its date, and the tags that were waiting for it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from edge import events
from edge.events import Event


class Labels:
    def __init__(self, today: Callable[[], str | None]) -> None:
        self._today = today
        self.date: str | None = None  # of the game in hand
        self.next_tags: dict[str, str] = {}

    def added_to(self, told: Iterable[Event]) -> Iterator[Event]:
        """A board may stand ready for days, so the date is looked at again at the first move."""
        for event in told:
            tags: dict[str, str] = {}
            if isinstance(event, events.GameStarted):
                self.date, tags, self.next_tags = self._today(), self.next_tags, {}
                event = replace(event, date=self.date)
            elif isinstance(event, events.Move) and event.ply == 1:
                today = self._today() or self.date
                tags = {"Date": today.replace("-", ".")} if today and today != self.date else {}
                self.date = today
            yield event
            if tags and isinstance(event, events.GameEvent):
                yield events.Tags(event.game_id, tags)
