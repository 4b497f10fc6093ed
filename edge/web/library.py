"""The games that a table has recorded: the list, one to replay, and PGN to download."""

import asyncio
from collections.abc import Sequence
from itertools import islice

from aiohttp import web

from edge.archive import Archive
from edge.daemon import Daemon
from edge.games.chess.pgn import Scoresheet
from edge.log import EventLog
from edge.web.chess.plies import replay_of
from edge.web.wall import PGN

PAGE = 30


class _Unsaved(Archive):
    """The games of a recording that is played with no data folder."""

    def __init__(self, log: EventLog, ids: Sequence[str]) -> None:
        self._log, self._ids, self._files = log, ids, set()

    def _candidates(self) -> list[str]:
        return list(self._ids)

    def _fold(self, game_id: str) -> str:
        sheet = Scoresheet.of(self._log.game(game_id))
        return "" if sheet.is_blank else sheet.pgn()


class Library:
    def __init__(self, daemon: Daemon, unsaved: Sequence[str]) -> None:
        self._folder, self._unsaved = daemon.folder, _Unsaved(daemon.log, unsaved)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/games", self._list),
            web.get("/api/games.pgn", self._export),
            web.get("/api/games/{id}", self._replay),
        ]

    def _archive(self) -> Archive:
        return Archive(self._folder) if self._folder else self._unsaved

    async def _list(self, request: web.Request) -> web.Response:
        """Newest first, from the one after `?before=ID`."""

        def page() -> dict[str, object]:
            archive = self._archive()
            ids = list(islice(archive.newest(request.query.get("before")), PAGE + 1))
            games = list(map(vars, archive.listings(ids[:PAGE])))
            return {"games": games, "has_more": len(ids) > PAGE}

        return web.json_response(await asyncio.to_thread(page))

    async def _replay(self, request: web.Request) -> web.Response:
        def replay() -> dict[str, object]:
            pgn = self._archive().pgn(request.match_info["id"])
            if not pgn:
                raise web.HTTPNotFound(text="There is no such game.")
            return replay_of(pgn)

        return web.json_response(await asyncio.to_thread(replay))

    async def _export(self, request: web.Request) -> web.StreamResponse:
        archive = await asyncio.to_thread(self._archive)
        texts = (
            f"{archive.pgn(each).rstrip()}\n\n" for each in await asyncio.to_thread(archive.ids)
        )
        response = web.StreamResponse(headers={"Content-Type": PGN})
        await response.prepare(request)
        while some := await asyncio.to_thread("".join, islice(texts, PAGE)):
            await response.write(some.encode())
        return response
