"""Settings of native libraries that Python offers no way to make."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MAY_STICK = "may stick"  # names a thread that a driver or a full pipe can hold for ever

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """With a heap for each thread, freed frames cost 7 MB more. Only glibc has the setting."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def trim_heap() -> None:
    """Gives back the holes that freed frames and nets leave, which glibc would keep."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def stderr_muted() -> Iterator[None]:
    """For libraries that write there from C."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
