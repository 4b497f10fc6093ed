"""The web page as one of a table's links. Its libraries are loaded after the first frame."""

import logging
import socket
import time
from functools import partial
from threading import Event
from typing import TYPE_CHECKING

from edge.capture.source import Frame, Outage
from edge.daemon import Daemon
from edge.errors import InputError
from edge.log import EventLog
from edge.public.gallery import Gallery
from edge.web.access import token_for
from edge.web.address import bind, is_moved, note_port, whereabouts

if TYPE_CHECKING:
    from edge.web.live import Live

LAST_S = 0.02  # the other links take each event first: nobody sees the page being that late

_log = logging.getLogger(__name__)


def attach(daemon: Daemon, gallery: Gallery) -> None:
    """Raises InputError if an address that the user named cannot be had."""
    listen = daemon.config.web.listen
    listener = bind(listen)
    if daemon.folder:
        note_port(daemon.folder, listener.getsockname()[1])
    page = _Page(daemon, gallery, listener)
    daemon.links.append(page.serve)
    daemon.taps.append(page.tap)


class _Page:
    def __init__(self, daemon: Daemon, gallery: Gallery, listener: socket.socket) -> None:
        self._daemon, self._gallery, self._listener = daemon, gallery, listener
        self._has_ticked = Event()
        self._live: Live | None = None
        self._token, self._trouble = None, ""
        try:
            self._token = token_for(daemon.config)
        except InputError as error:  # a full disk must not stop the recording
            self._trouble = f"The web page is off: {error}."

    def tap(self, tick: Frame | Outage) -> None:
        if self._live:
            self._live.tap(tick)
        else:
            self._has_ticked.set()

    def serve(self, log: EventLog) -> None:
        with self._listener:
            while not self._has_ticked.wait(0.1):
                if log.is_closed:
                    return
            if self._trouble:
                log.report("web", self._trouble)
            else:
                self._serve(log)

    def _serve(self, log: EventLog) -> None:
        from edge.web import server
        from edge.web.guard import Guard
        from edge.web.live import Live
        from edge.web.routes import about, table_routes

        daemon, live = self._daemon, Live(self._daemon)
        guard = Guard(daemon.config.web, self._token)
        app = server.application(
            guard, partial(about, daemon), table_routes(daemon, live, self._gallery)
        )
        self._live = live
        with server.running(app, self._listener) as call:
            self._announce(log)
            for _ in live.follow():
                time.sleep(LAST_S)
                call(live.feed.refresh)

    def _announce(self, log: EventLog) -> None:
        web, port = self._daemon.config.web, self._listener.getsockname()[1]
        if is_moved(web.listen, port):
            log.report("web", "", whereabouts(web, port))
        else:
            _log.info("%s", whereabouts(web, port))
