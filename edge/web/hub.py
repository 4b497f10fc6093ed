"""The hub's page: the wall of all boards, the live PGN, and the arbiter's desk."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from edge.config import Config
from edge.errors import CommandError
from edge.hub.desk import Desk
from edge.public.gallery import Gallery
from edge.web import server
from edge.web.access import token_for
from edge.web.address import bind, whereabouts
from edge.web.bodies import arguments_of, outcome_of
from edge.web.chess.routes import rules_routes
from edge.web.feed import Feed
from edge.web.guard import Guard
from edge.web.wall import wall_routes

_log = logging.getLogger(__name__)


@contextmanager
def serving(config: Config, gallery: Gallery, desk: Desk) -> Iterator[None]:
    guard = Guard(config.web, token_for(config))
    about = {"kind": "hub", "name": "Hall"}
    routes = [*wall_routes(gallery, shown=slice(None)), *rules_routes(), *_desk_routes(desk)]
    app = server.application(guard, lambda: about, routes)
    with bind(config.web.listen) as listener, server.running(app, listener):
        _log.info("%s", whereabouts(config.web, listener.getsockname()[1]))
        yield


def _desk_routes(desk: Desk) -> list[web.RouteDef]:
    def read() -> dict[str, object]:
        return {"round": desk.round(), **{str(at): each for at, each in enumerate(desk.tables())}}

    async def open_round(request: web.Request) -> web.Response:
        name = _text(await arguments_of(request), "name")
        return await outcome_of(desk.open_round(name or None))

    async def close_round(_request: web.Request) -> web.Response:
        return await outcome_of(desk.close_round())

    async def enter_result(request: web.Request) -> web.Response:
        result = _text(await arguments_of(request), "result")
        return await outcome_of(desk.enter_result(request.match_info["table"], result))

    async def command(request: web.Request) -> web.Response:
        table, name = request.match_info["table"], request.match_info["name"]
        return await outcome_of(desk.command(table, name, await arguments_of(request)))

    async def order(request: web.Request) -> web.Response:
        return await outcome_of(desk.order(_text(await arguments_of(request), "line")))

    return [
        web.get("/api/desk", Feed(lambda: desk.version, read).serve),
        web.post("/api/round/open", open_round),
        web.post("/api/round/close", close_round),
        web.post("/api/tables/{table}/result", enter_result),
        web.post("/api/tables/{table}/commands/{name}", command),
        web.post("/api/order", order),
    ]


def _text(arguments: dict[str, object], key: str) -> str:
    text = arguments.get(key, "")
    if not isinstance(text, str):
        raise CommandError(f"{key} must be text in quotes")
    return text
