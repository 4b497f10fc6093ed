"""The camera's picture. It is fetched and encoded only when asked for, once for all who ask."""

import asyncio
import time
from concurrent.futures import Future

from aiohttp import web

from edge.arrays import Picture
from edge.capture.source import Frame, Outage
from edge.web.pictures import small_jpeg

INTERVAL_S = 0.2
LONGER_SIDE = 960


class Camera:
    def __init__(self) -> None:
        self._wanted: Future[Picture | str] | None = None
        self._next: asyncio.Task[bytes | str] | None = None
        self._due = 0.0

    def tap(self, tick: Frame | Outage) -> None:
        if wanted := self._wanted:
            self._wanted = None
            if wanted.set_running_or_notify_cancel():
                wanted.set_result(tick.picture if isinstance(tick, Frame) else tick.message)

    async def send(self, _request: web.Request) -> web.Response:
        """Waits for a new picture."""
        if not self._next or self._next.done():
            self._next = asyncio.create_task(self._take())
        taken = await asyncio.shield(self._next)
        if isinstance(taken, str):
            return web.Response(status=503, text=taken)
        return web.Response(body=taken, content_type="image/jpeg")

    async def _take(self) -> bytes | str:
        await asyncio.sleep(self._due - time.monotonic())
        self._due = time.monotonic() + INTERVAL_S
        wanted: Future[Picture | str] = Future()
        self._wanted = wanted
        picture = await asyncio.wrap_future(wanted)
        if isinstance(picture, str):
            return picture
        return await asyncio.to_thread(small_jpeg, picture, LONGER_SIDE)
