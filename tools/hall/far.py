"""The local Lichess in a process of its own, so that its work does not hold up the tables."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import NamedTuple

from tools.lichess.server import Lichess


class Seen(NamedTuple):
    is_finished: bool
    pgn: str  # empty until it is finished
    boards: int
    violations: int


@contextmanager
def far_server() -> Iterator[tuple[str, str, Callable[[], Seen]]]:
    """Gives its URL, the id of a round, and a way to look at that round."""
    processes = get_context("spawn")
    near, far = processes.Pipe()
    (process := processes.Process(target=_serve, args=(far,), daemon=True)).start()

    def look() -> Seen:
        near.send(None)
        return Seen(*near.recv())

    try:
        url, round_id = near.recv()
        yield url, round_id, look
    finally:
        process.kill()
        process.join()


def _serve(pipe: Connection) -> None:
    os.nice(5)
    with Lichess() as server:
        live = server.broadcasts.new_round()
        pipe.send((server.url, live.id))
        while pipe.recv() is None:
            with server.lock:
                pgn = live.pgn() if live.is_finished else ""
                pipe.send((live.is_finished, pgn, len(live.boards), len(server.violations)))
