"""Cards, blackjack and dice for the live page. Their events say all that there is to show."""

from collections.abc import Callable
from functools import partial
from typing import Any

from aiohttp import web

from edge.capture.source import Frame, Outage
from edge.events import Entry
from edge.games.summary import summary
from edge.state import State


class TabletopPage:
    def add(self, entry: Entry) -> None:
        """The state has it."""

    def describer(self, state: State) -> Callable[[], dict[str, Any]]:
        return partial(summary, state)

    def tap(self, tick: Frame | Outage) -> None:
        """Nothing shows between events."""

    def sight(self) -> dict[str, Any]:
        return {}

    def routes(self) -> list[web.RouteDef]:
        return []
