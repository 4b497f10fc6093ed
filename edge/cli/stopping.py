"""Stops between frames, so that the game in hand is closed and printed."""

import os
import signal
import threading
from queue import SimpleQueue
from threading import Event, Thread

from edge.native import MAY_STICK


def stop_on_signal() -> Event:
    stop, caught = Event(), SimpleQueue[int]()

    def relay() -> None:
        caught.get()
        stop.set()

    # A handler may interrupt `stop.wait`, whose lock `stop.set` needs. This queue is reentrant.
    Thread(target=relay, daemon=True).start()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: caught.put(number))
    return stop


def leave_stuck_threads(status: int) -> None:
    """Python aborts in its last steps if such a thread holds stdout, or comes back from C++."""
    if any(each.name == MAY_STICK for each in threading.enumerate()):
        os._exit(status)
