"""What spectators get. All of it comes from the gallery, so it is as late as `delay` says."""

import zlib
from functools import lru_cache

from aiohttp import web

from edge.public.gallery import Gallery
from edge.web.feed import Feed
from edge.web.guard import open_to

PGN = "application/x-chess-pgn; charset=utf-8"


def wall_routes(gallery: Gallery, shown: slice) -> list[web.RouteDef]:
    """The PGN has all the gallery's games, and the wall those that are `shown`."""
    feed = Feed(
        lambda: gallery.version,
        lambda: {str(index): board for index, board in enumerate(gallery.boards()[shown])},
    )

    @lru_cache(maxsize=1)
    def encoded(_version: int) -> tuple[bytes, str]:
        pgn = gallery.pgn().encode(errors="replace")
        return pgn, f'"{zlib.crc32(pgn):x}-{len(pgn):x}"'

    @open_to("spectator")
    async def boards(request: web.Request) -> web.StreamResponse:
        return await feed.serve(request)

    @open_to("spectator")
    async def live_pgn(request: web.Request) -> web.Response:
        pgn, tag = encoded(gallery.version)
        headers = {"Content-Type": PGN, "Cache-Control": "no-cache", "ETag": tag}
        if request.headers.get("If-None-Match") == tag:
            return web.Response(status=304, headers=headers)
        return web.Response(body=pgn, headers=headers)

    return [web.get("/api/boards", boards), web.get("/games.pgn", live_pgn)]
