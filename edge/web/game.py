"""What the page needs from a game. Adding one takes a folder like `chess` and a line below."""

from collections.abc import Callable
from typing import Any, Protocol

from aiohttp import web

from edge.capture.source import Frame, Outage
from edge.daemon import Daemon
from edge.events import Entry
from edge.state import State
from edge.web.chess.page import ChessPage
from edge.web.tabletop.page import TabletopPage
from edge.web.towns.page import TownsPage


class GamePage(Protocol):
    def add(self, entry: Entry) -> None:
        """Every entry of the latest game and of this run, in the link's thread."""

    def describer(self, state: State) -> Callable[[], dict[str, Any]]:
        """Called once `add` has caught up with the state. The result is called if someone looks."""

    def tap(self, tick: Frame | Outage) -> None:
        """In the frame loop, so it must cost next to nothing."""

    def sight(self) -> dict[str, Any]:
        """What was seen at the latest tap, to be drawn on the picture."""

    def routes(self) -> list[web.RouteDef]: ...


def pages_of(daemon: Daemon) -> dict[str, GamePage]:
    tabletop: dict[str, GamePage] = dict.fromkeys(("cards", "blackjack", "dice"), TabletopPage())
    return {"chess": ChessPage(daemon), **tabletop, "tiny-towns": TownsPage(daemon)}
