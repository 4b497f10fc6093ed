"""Everything that a table serves."""

from typing import get_args

from aiohttp import web

from edge.daemon import Daemon
from edge.events import GameName
from edge.inbox import parse
from edge.public.gallery import Gallery
from edge.web.bodies import arguments_of, outcome_of
from edge.web.chess.routes import rules_routes
from edge.web.library import Library
from edge.web.limits import LIMITS
from edge.web.live import Live
from edge.web.uploads import Uploads
from edge.web.wall import wall_routes

GAMES: tuple[str, ...] = get_args(GameName)


def about(daemon: Daemon) -> dict[str, object]:
    return {
        "kind": "table",
        "name": daemon.config.table,
        "game": daemon.game.name,
        "games": GAMES,
        "limits": {kind: vars(limit) for kind, limit in LIMITS.items()},
    }


def table_routes(daemon: Daemon, live: Live, gallery: Gallery) -> list[web.RouteDef]:
    async def obey(request: web.Request) -> web.Response:
        command = parse(request.match_info["name"], await arguments_of(request))
        return await outcome_of(daemon.inbox.submit(command))

    return [
        web.get("/api/live", live.feed.serve),
        web.get("/api/camera.jpg", live.camera.send),
        web.post("/api/commands/{name}", obey),
        web.post(f"/api/try/{{game:{'|'.join(GAMES)}}}/{{kind:photo|video}}", Uploads().take),
        *Library(daemon, live.game_ids).routes(),
        *(route for page in live.pages.values() for route in page.routes()),
        *rules_routes(),
        *wall_routes(gallery, shown=slice(-1, None)),
    ]
