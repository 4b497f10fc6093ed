from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from edge.config import Config
from edge.journal import Journal
from edge.lichess import broadcast, client
from edge.lichess.settings import LichessSettings
from edge.links.link import following
from edge.log import EventLog
from edge.public import backoff
from edge.public.table import attach
from edge.storage import DataDir
from tools.lichess.server import Lichess


@pytest.fixture
def lichess():
    with Lichess(pause_s=0.2) as server:
        server.round = server.broadcasts.new_round()
        yield server
    assert not server.violations


@pytest.fixture
def site():
    """Takes webhooks. It first answers with each status in `refusals`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status = server.refusals.pop(0) if server.refusals else 204
            if status == 204:
                server.taken.append((body, self.headers["Tablesight-Signature"]))
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.taken, server.refusals = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hook/s3cret"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def table_with(tmp_path, lichess, monkeypatch):
    """One run of a table's public outputs, on a log that the test writes."""
    monkeypatch.setattr(backoff, "FIRST_S", 0.02)
    monkeypatch.setattr(broadcast, "PACE_S", 0.01)
    monkeypatch.setattr(client, "PAUSE_S", lichess.pause_s)

    @contextmanager
    def run(pushes=False, imports=False, **settings):
        online = LichessSettings(lichess.url, lichess.token, import_games=imports)
        online = replace(online, broadcast_round=lichess.round.id if pushes else None)
        folder, config = DataDir(tmp_path), Config(lichess=online, **settings)
        log = EventLog("club", Journal(folder.journal))
        table = SimpleNamespace(config=config, folder=folder, log=log, links=[], tell=log.tell)
        table.game = SimpleNamespace(name=config.game)
        table.gallery = attach(table)
        with following(log, table.links, Event(), grace_s=None):
            yield table

    return run
