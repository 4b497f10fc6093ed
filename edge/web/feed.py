"""Pushes how things stand to any number of browsers.

Nothing queues up: each is sent the latest value of whatever has changed since its last message.
So a stalled one costs one message of memory, and holds up nobody.
"""

import asyncio
import json
from collections.abc import Callable, Mapping
from contextlib import suppress

from aiohttp import web

from edge.web.guard import PROTOCOL

MAX_VIEWERS = 300
POLL_S = 0.1
HEARTBEAT_S = 20
QUIET_S = 5  # then an empty message goes out, so that a page can tell a dead line from a quiet one
STALLED_S = 30


class Feed:
    def __init__(
        self, version: Callable[[], object], read: Callable[[], Mapping[str, object]]
    ) -> None:
        """While someone looks, `read` is called whenever `version` has changed."""
        self._version, self._read = version, read
        self._seen: object = self
        self._values: Mapping[str, object] = {}
        self._texts: dict[str, str] = {}  # each value as `"key": JSON`, made once for everybody
        self._viewers: set[asyncio.Event] = set()
        self._poller: asyncio.Task[None] | None = None

    def refresh(self) -> None:
        if not self._viewers or (version := self._version()) == self._seen:
            return
        self._seen, before, self._values = version, self._values, self._read()
        self._texts = {
            key: self._texts[key] if key in before and before[key] == value else _pair(key, value)
            for key, value in self._values.items()
        }
        for news in self._viewers:
            news.set()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._viewers) >= MAX_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"{MAX_VIEWERS} are watching already.")
        line = web.WebSocketResponse(
            protocols=[PROTOCOL], heartbeat=HEARTBEAT_S, max_msg_size=256, compress=False
        )
        await line.prepare(request)
        self._viewers.add(news := asyncio.Event())
        sender = asyncio.create_task(self._send(line, news, request))
        try:
            self.refresh()
            if not self._poller or self._poller.done():
                self._poller = asyncio.create_task(self._poll())
            await line.receive()  # a page says nothing, so this is its leaving
        finally:
            self._viewers.discard(news)
            sender.cancel()
        return line

    async def _poll(self) -> None:
        while self._viewers:
            await asyncio.sleep(POLL_S)
            self.refresh()

    async def _send(
        self, line: web.WebSocketResponse, news: asyncio.Event, request: web.Request
    ) -> None:
        sent: dict[str, str] = {}
        with suppress(ConnectionError, TimeoutError):
            while True:
                news.clear()
                texts = self._texts
                changes = [text for key, text in texts.items() if sent.get(key) is not text]
                changes += [_pair(key, None) for key in sent.keys() - texts.keys()]
                sent = texts
                async with asyncio.timeout(STALLED_S):
                    await line.send_str(f"{{{','.join(changes)}}}")
                with suppress(TimeoutError):
                    async with asyncio.timeout(QUIET_S):
                        await news.wait()
        if request.transport:
            request.transport.abort()


def _pair(key: str, value: object) -> str:
    return json.dumps({key: value}, separators=(",", ":"))[1:-1]
