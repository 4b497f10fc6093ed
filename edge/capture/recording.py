"""Opens a recording, and plays it at its own pace."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Event

from edge.capture.photos import Folder
from edge.capture.source import Frame, Source
from edge.capture.video import Video


def open_recording(path: Path, fps: float | None = None) -> Source:
    return Folder(path, fps or 1) if path.is_dir() else Video(path, fps)


def paced(frames: Iterable[Frame], stop: Event) -> Iterator[Frame]:
    """Each frame no earlier than its time, until `stop` is set."""
    start = time.monotonic()
    for frame in frames:
        if stop.wait(start + frame.t - time.monotonic()):
            return
        yield frame
