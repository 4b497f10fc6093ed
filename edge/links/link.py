"""Runs links beside the pipeline, so that a slow or dead one delays nothing else."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Event, Thread

from edge.errors import CommandError
from edge.log import EventLog
from edge.native import MAY_STICK

# A link follows the log until it is closed. It outlasts any trouble that may pass.
type Link = Callable[[EventLog], None]

_log = logging.getLogger(__name__)


def answer(submit: Callable[[], Future[None]], reply: Callable[[dict[str, str]], None]) -> None:
    """Replies once, whether the request is refused at once, refused later, or obeyed."""

    def conclude(error: BaseException | None) -> None:
        reply({"status": "error", "error": str(error)} if error else {"status": "ok"})

    try:
        submit().add_done_callback(lambda outcome: conclude(outcome.exception()))
    except CommandError as error:
        conclude(error)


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

    threads = [Thread(target=serve, args=(link,), name=MAY_STICK, daemon=True) for link in links]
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
