import asyncio
import socket

import aiohttp
from aiohttp import web

from edge.web import feed, server
from edge.web.address import bind
from edge.web.guard import Guard
from edge.web.settings import WebSettings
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
