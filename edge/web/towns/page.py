"""Tiny Towns for the live page, and the scoring of towns that were uploaded and then mended."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from aiohttp import web

from edge.daemon import Daemon
from edge.errors import CommandError
from edge.games.summary import summary
from edge.games.tiny_towns.cards import LEGEND, by_colour, piece_named
from edge.games.tiny_towns.game import TownsGame
from edge.games.tiny_towns.layout import Layout, scored
from edge.games.tiny_towns.pieces import EMPTY
from edge.games.tiny_towns.ranking import ranked
from edge.games.tiny_towns.settings import Facts, TownSettings
from edge.shapes import build
from edge.state import State
from edge.web.bodies import arguments_of
from edge.web.tabletop.page import TabletopPage

_Name = Annotated[str, piece_named] | None
_Row = tuple[_Name, _Name, _Name, _Name]


@dataclass(frozen=True)
class _Town:
    grid: tuple[_Row, _Row, _Row, _Row]
    facts: Facts = field(default_factory=Facts)

    @property
    def layout(self) -> Layout:
        return Layout(tuple(piece_named(name or EMPTY) for row in self.grid for name in row))


@dataclass(frozen=True)
class _Question:
    towns: tuple[_Town, ...]
    cards: Annotated[tuple[str, ...], by_colour] = ()  # besides those in play at this table


class TownsPage(TabletopPage):
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def describer(self, state: State) -> Callable[[], dict[str, Any]]:
        return lambda: {**summary(state), "legend": LEGEND}

    def sight(self) -> dict[str, Any]:
        game = self._daemon.game.chosen
        return {"places": game.places} if isinstance(game, TownsGame) else {}

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/towns/score", self._score)]

    async def _score(self, request: web.Request) -> web.Response:
        """It changes nothing at the table."""
        setup, configured = self._daemon.log.state.town_setup, self._daemon.config.tiny_towns
        try:
            question = build(_Question, await arguments_of(request))
            towns = dict(enumerate(question.towns, 1))
            facts = {str(number): town.facts for number, town in towns.items()}
            in_play = TownSettings(setup.settings["cards"] if setup else configured.cards, facts)
            settings = in_play.with_cards(question.cards)
            sheets = scored({number: town.layout for number, town in towns.items()}, settings)
        except ValueError as error:
            raise CommandError(str(error)[:400]) from error
        answer = {"towns": ranked(sheets), "town_cards": settings.cards, "legend": LEGEND}
        return web.json_response(answer)
