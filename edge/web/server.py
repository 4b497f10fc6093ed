"""Runs the routes in a thread of their own, behind the guard, with the static files."""

import asyncio
import logging
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from aiohttp import web

from edge.web.guard import Guard, add_headers, open_to

STATIC = Path(__file__).with_name("static")
MAX_CONNECTIONS = 500  # of a process's 1,024 files, the rest are left for saving games

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

# aiohttp's complaint about a malformed request quotes it, and so might quote the token.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: "http_exceptions" not in repr(record.exc_info and record.exc_info[0]))


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


def application(
    guard: Guard, about: Callable[[], Mapping[str, object]], routes: Iterable[web.RouteDef]
) -> web.Application:
    """`about` tells the page what it is talking to."""

    @open_to("anyone")
    async def hello(request: web.Request) -> web.Response:
        role = guard.role_of(request)
        return web.json_response({"role": role, **(about() if role == "owner" else {})})

    app = web.Application(middlewares=[guard.admit])
    app.on_response_prepare.append(add_headers)
    files = [each for each in STATIC.rglob("*") if each.suffix in _TYPES]
    app.add_routes(_file(f"/static/{each.relative_to(STATIC)}", each) for each in files)
    app.add_routes(_file(url, STATIC / "index.html") for url in ("/", "/board"))
    app.add_routes([web.get("/api/hello", hello), *routes])
    return app


@contextmanager
def running(
    app: web.Application, listener: socket.socket
) -> Iterator[Callable[[Callable[[], None]], object]]:
    """Gives a way to have something called in the server's thread."""
    loop, stop = asyncio.new_event_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(2))
    thread = Thread(target=_run, args=(loop, app, listener, stop), name="web", daemon=True)
    thread.start()
    try:
        yield loop.call_soon_threadsafe
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(2)


def _run(
    loop: asyncio.AbstractEventLoop,
    app: web.Application,
    listener: socket.socket,
    stop: asyncio.Event,
) -> None:
    async def serve() -> None:
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_log,
            handler_cancellation=True,
            keepalive_timeout=10,
            shutdown_timeout=0.1,
        )
        await runner.setup()

        def answer() -> asyncio.Protocol:
            assert runner.server
            is_full = len(runner.server.connections) >= MAX_CONNECTIONS
            return _HangUp() if is_full else runner.server()

        site = await loop.create_server(answer, sock=listener)
        await stop.wait()
        site.close()
        await runner.cleanup()

    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.run(serve())


def _file(url: str, path: Path) -> web.RouteDef:
    headers = {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8", "Cache-Control": "no-cache"}

    @open_to("anyone")
    async def send(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(path, headers=headers)

    return web.get(url, send)
