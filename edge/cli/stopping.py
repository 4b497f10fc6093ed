"""Stops between frames, so that the game in hand is closed and printed."""

import signal
from threading import Event


def stop_on_signal() -> Event:
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop
