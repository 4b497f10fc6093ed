"""Runs links beside the pipeline, so that a slow or dead one delays nothing else."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeAlias

from edge.log import EventLog

# A link follows the log until it is closed. It outlasts any trouble that may pass.
Link: TypeAlias = Callable[[EventLog], None]

_log = logging.getLogger(__name__)


@contextmanager
def following(
    log: EventLog, links: Sequence[Link], stop: Event, grace_s: float | None = 3
) -> Iterator[None]:
    """On leaving, closes the log and gives the links `grace_s` to catch up.

    A link that fails for good sets `stop`, and its error is raised on leaving.
    """
    failures: list[Exception] = []

    def serve(link: Link) -> None:
        try:
            link(log)
        except Exception as error:
            failures.append(error)
            stop.set()

    threads = [Thread(target=serve, args=(link,), daemon=True) for link in links]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        log.close()
        closed = time.monotonic()
        for thread in threads:
            thread.join(grace_s and max(closed + grace_s - time.monotonic(), 0))
        if any(thread.is_alive() for thread in threads):
            _log.warning("stopped before every link had taken the last events")
    if failures:
        raise failures[0]
