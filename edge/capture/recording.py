"""Opens a recording, and plays it at its own pace."""

import time
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from threading import Event

from edge.capture.photos import Folder
from edge.capture.source import Frame, Source
from edge.capture.video import Video

HELD_FPS = 10


def open_recording(path: Path, fps: float | None = None) -> Source:
    return Folder(path, fps or 1) if path.is_dir() else Video(path, fps)


def held(frame: Frame) -> Iterator[Frame]:
    """The table as it stands in the last frame, for ever. Times count on from that frame's."""
    return (Frame(frame.t + tick / HELD_FPS, frame.picture) for tick in count(1))


def paced(frames: Iterable[Frame], stop: Event) -> Iterator[Frame]:
    """Each frame no earlier than its time, until `stop` is set."""
    start = None
    for frame in frames:
        start = start or time.monotonic() - frame.t
        if stop.wait(start + frame.t - time.monotonic()):
            return
        yield frame
