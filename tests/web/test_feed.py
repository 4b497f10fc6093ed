import asyncio
import itertools
import socket

import aiohttp
import pytest
from aiohttp import web

from edge.web import feed, server
from edge.web.address import bind
from edge.web.guard import Guard
from edge.web.settings import WebSettings
from tools.evaluate.processes import until
from tools.evaluate.viewers import stalled_viewer


def test_one_stalled_viewer_of_50_holds_up_nobody(monkeypatch):
    """Each value is far more than the stalled one's buffers hold."""
    monkeypatch.setattr(feed, "STALLED_S", 600)
    monkeypatch.setattr(feed, "MAX_VIEWERS", 50)
    state = {"constant": "sent once", "count": 0, "bulk": ""}
    news = feed.Feed(lambda: state["count"], state.copy)
    app = server.application(Guard(WebSettings(), None), {}, [web.get("/api/live", news.serve)])

    async def watch(port):
        url = f"http://127.0.0.1:{port}/api/live"
        async with aiohttp.ClientSession() as session:
            lines = [await session.ws_connect(url) for _ in range(49)]
            assert [await line.receive_json() for line in lines] == [state] * 49
            assert (await session.get(url)).status == 503
            for count in range(1, 5):
                state.update(bulk=str(count) * 200_000, count=count)
                for line in lines:
                    while not (change := await line.receive_json()):
                        pass
                    assert change == {"count": count, "bulk": state["bulk"]}

    with bind("127.0.0.1:0") as listener, server.running(app, listener):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16_000)
        with stalled_viewer(port := listener.getsockname()[1]):
            asyncio.run(watch(port))


@pytest.mark.parametrize(("limit", "size"), [("STALLED_S", 200_000), ("HEARTBEAT_S", 1)])
def test_a_stalled_viewer_is_dropped_and_frees_its_place(monkeypatch, site, limit, size):
    """Whether its buffers fill, or it only fails to answer."""
    monkeypatch.setattr(feed, "STALLED_S", 600)
    monkeypatch.setattr(feed, "HEARTBEAT_S", 600)
    monkeypatch.setattr(feed, limit, 0.3)
    monkeypatch.setattr(feed, "MAX_VIEWERS", 1)
    versions = itertools.count()
    news = feed.Feed(versions.__next__, lambda: {"bulk": str(next(versions) % 10) * size})
    app = server.application(Guard(WebSettings(), None), {}, [web.get("/api/live", news.serve)])
    with bind("127.0.0.1:0") as listener, server.running(app, listener):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16_000)
        with stalled_viewer(port := listener.getsockname()[1]):
            until(lambda: site(port).ask("/api/live").status != 503)
