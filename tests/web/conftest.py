import json
import re
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from edge.config import Config
from edge.daemon import Daemon
from edge.inbox import parse
from edge.public import table as public
from edge.web import table as web
from edge.web.settings import WebSettings
from tools.evaluate.processes import free_port, until

# Chromium talks to nobody but the servers of these tests.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Site:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def ask(self, path, body=None, token=None, **headers):
        """A GET, or with a body a POST. The answer has its bytes in `body`."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        line = HTTPConnection("127.0.0.1", self.port, timeout=60)
        payload = json.dumps(body) if isinstance(body, dict) else body
        line.request("GET" if body is None else "POST", path, payload, headers)
        answer = line.getresponse()
        answer.body = b"" if answer.status == 101 else answer.read()
        line.close()
        return answer


class Table(Site):
    """The real daemon in a thread, so that a test can also play the part of a link."""

    def __init__(self, camera, stills, folder, delay=0, **settings):
        super().__init__(free_port())
        page = WebSettings(f"127.0.0.1:{self.port}", **settings)
        self.daemon = Daemon(Config(camera.url, table="t1", data_dir=folder, delay=delay, web=page))
        web.attach(self.daemon, public.attach(self.daemon))
        self.log, self.camera, self._stills, self._stop = self.daemon.log, camera, stills, Event()
        self._thread = Thread(target=self.daemon.serve, args=(self._stop,), daemon=True)

    def __enter__(self):
        self._thread.start()
        until(lambda: self.game)
        self.ask("/api/camera.jpg", token=self.daemon.config.web.token)  # the page has a frame
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    @property
    def game(self):
        return self.log.state.game

    def play(self, last):
        for ply in range(len(self.game.moves) + 1, last + 1):
            self.camera.show(self._stills[ply])
            until(lambda ply=ply: len(self.game.moves) == ply)

    def command(self, name, **arguments):
        self.daemon.inbox.submit(parse(name, arguments)).result(30)


@pytest.fixture
def site():
    return Site


@pytest.fixture
def files_at():
    """Serves a folder, and gives the port."""
    with ExitStack() as running:

        def serve(folder):
            handler = partial(SimpleHTTPRequestHandler, directory=folder)
            server = running.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            running.callback(server.shutdown)
            return server.server_port

        yield serve


@pytest.fixture
def table_with(camera, demo_stills, tmp_path):
    with ExitStack() as running:
        yield lambda **settings: running.enter_context(
            Table(camera, demo_stills, tmp_path / "data", **settings)
        )


@pytest.fixture
def table(table_with):
    return table_with()


@pytest.fixture(scope="module")
def browser(program):
    """Not for the session: Playwright holds an event loop, which other tests would meet."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=OFFLINE)


@pytest.fixture
def page(browser):
    """A phone. A script error, a breach of the page's policy or an outside request fails."""
    context = browser.new_context(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    is_local = re.compile(r"(blob:)?http://(127\.0\.0\.1|\w+\.test):").match
    page.on("request", lambda sent: is_local(sent.url) or faults.append(sent.url))
    yield page
    context.close()
    assert not faults
