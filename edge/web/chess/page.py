"""Chess for the live page."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple

import chess
import numpy as np
from aiohttp import web

from edge import events
from edge.capture.source import Frame, Outage
from edge.daemon import Daemon
from edge.events import Entry
from edge.games.chess.calibration import corners_of
from edge.games.chess.view import View
from edge.games.summary import summary
from edge.state import State
from edge.vision.grid import Grid
from edge.web.chess.plies import Sheet, plies_of
from edge.web.chess.stills import Stills, line_of

DOUBTFUL = 0.8  # a move with less confidence is marked, and its pictures are kept


class _Glance(NamedTuple):
    hint: str = ""
    view: View | None = None
    grid: Grid | None = None
    size: tuple[int, int] = (0, 0)


class ChessPage:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._log = daemon, daemon.log
        self._sheet, self._stills, self._glance = Sheet(), Stills(), _Glance()
        self._doubted: int | None = None  # a ply whose pictures are still to be kept

    def add(self, entry: Entry) -> None:
        self._sheet.add(entry)
        event, game = entry.event, self._log.state.game
        if isinstance(event, events.Prompt):
            self._doubted = event.ply or self._doubted
        elif isinstance(event, events.Move):
            if self._doubted and game:  # its pictures are final now, and about to be let go
                self._stills.keep(line_of(game, self._doubted))
            self._doubted = event.ply if event.confidence < DOUBTFUL else None

    def describer(self, state: State) -> Callable[[], dict[str, Any]]:
        part, confidences = next(reversed(self._sheet.parts), None), self._sheet.confidences
        plies = tuple(part.plies if part else ())

        def describe() -> dict[str, Any]:
            table = summary(state)
            if part and table["game"]:
                table["game"]["plies"] = list(plies_of(part, plies, confidences))
            return {**table, "doubtful": DOUBTFUL}

        return describe

    def tap(self, tick: Frame | Outage) -> None:
        if not (game := self._daemon.chess):
            return
        if isinstance(tick, Frame):
            self._stills.tap(tick, self._log.state, game)
        if isinstance(tick, Frame) and game.eye.sees_board:
            self._glance = _Glance(game.hint, game.onlooker.view, game.grid, tick.size)
        else:
            self._glance = _Glance(game.hint)

    def sight(self) -> dict[str, Any]:
        hint, view, grid, size = self._glance
        if not (view and grid):
            return {"hint": hint}
        return {
            "hint": hint,
            "corners": corners_of(grid, size),
            "placement": view.board.board_fen(),
            "hidden": [chess.SQUARE_NAMES[at] for at in np.flatnonzero(view.hidden)],
            "unsure": [chess.SQUARE_NAMES[at] for at in np.flatnonzero(view.unsure)],
        }

    def routes(self) -> list[web.RouteDef]:
        return [web.get(r"/api/chess/plies/{ply:\d{1,4}}/{when:before|after}.jpg", self._still)]

    async def _still(self, request: web.Request) -> web.Response:
        game, ply, pair = self._log.state.game, int(request.match_info["ply"]), None
        if game and ply <= len(game.moves):
            pair = await asyncio.to_thread(self._stills.pair, line_of(game, ply))
        if not pair:
            raise web.HTTPNotFound(text="No picture of that move is kept.")
        is_after = request.match_info["when"] == "after"
        return web.Response(body=pair[is_after], content_type="image/jpeg")
