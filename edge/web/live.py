"""The table as it is just now, undelayed, for whoever has the token."""

from collections.abc import Iterator
from typing import Any

from edge.capture.source import Frame, Outage
from edge.daemon import Daemon
from edge.events import Commanded, Entry, Move, Status
from edge.state import State
from edge.web.camera import Camera
from edge.web.feed import Feed
from edge.web.game import GamePage, pages_of


class Live:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self.camera, self.pages = daemon, Camera(), pages_of(daemon)
        self.game_ids: list[str] = []  # of this run, if no folder keeps them
        self._remark = ""  # a passing warning, such as that two boards are in view
        self.feed = Feed(lambda: (self._latest[0].seq, self.page.sight()), self._read)
        self._catch_up(State())
        self._described: tuple[State, dict[str, Any]] | None = None

    @property
    def page(self) -> GamePage:
        return self.pages[self._daemon.game.name]

    def tap(self, tick: Frame | Outage) -> None:
        self.page.tap(tick)
        self.camera.tap(tick)

    def follow(self) -> Iterator[None]:
        """Yields whenever there is news, until the log is closed."""
        log = self._daemon.log
        earlier = log.game(game.id) if (game := log.state.game) else []
        for entry in earlier:
            if entry.seq <= log.opened_at:
                self.pages["chess"].add(entry)
        if (state := log.state).seq == log.opened_at:
            self._catch_up(state)
        for batch in log.batches(log.opened_at):
            for entry in batch:
                self._add(entry)
            if batch and (state := log.state).seq == batch[-1].seq:
                self._catch_up(state)
                yield

    def _add(self, entry: Entry) -> None:
        self.page.add(entry)
        if entry.game_id and not self._daemon.folder and entry.game_id not in self.game_ids:
            self.game_ids.append(entry.game_id)
        match entry.event:
            case Status(state="warning", about=None, message=message):
                self._remark = message
            case Move() | Commanded():
                self._remark = ""

    def _catch_up(self, state: State) -> None:
        self._latest = state, self.page.describer(state)

    def _read(self) -> dict[str, object]:
        state, describe = self._latest
        if not self._described or self._described[0] is not state:
            self._described = state, describe()
        return {
            "game": self._daemon.game.name,
            "table": self._described[1],
            "parts": [vars(status) for status in state.parts.values()],
            "remark": self._remark,
            "offers": sorted(self._daemon.offers),
            "sight": self.page.sight(),
        }
