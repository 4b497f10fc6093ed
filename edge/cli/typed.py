"""What is typed at a command that keeps running."""

import signal
from collections.abc import Callable
from contextlib import suppress
from threading import Thread


def take_typed_lines(take: Callable[[str], None]) -> None:
    """On a thread of its own. A job in the background goes on without them."""

    def read() -> None:
        # Unbuffered, since a thread that waits in sys.stdin holds a lock that Python needs to exit.
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                take(line.decode(errors="replace"))

    signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    Thread(target=read, daemon=True).start()
