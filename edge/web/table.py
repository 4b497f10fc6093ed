"""The web page as one of a table's links."""

import logging
from threading import Event
from typing import Any

from edge.daemon import Daemon
from edge.log import EventLog
from edge.web.access import token_for
from edge.web.address import bind, urls


def attach(daemon: Daemon, gallery: Any) -> None:
    token, listener = token_for(daemon.config), bind(daemon.config.web.listen)
    has_ticked = Event()

    def serve(log: EventLog) -> None:
        while not has_ticked.wait(0.1):
            if log.is_closed:
                return
        from edge.web import server
        from edge.web.guard import Guard

        where = urls(daemon.config.web.listen, listener.getsockname()[1])[0]
        logging.getLogger(__name__).info("the page is at %s", where)
        with server.running(server.application(Guard(daemon.config.web, token), {}, []), listener):
            for _ in log.follow():
                pass

    daemon.links.append(serve)
    daemon.taps.append(lambda _: has_ticked.set())
