"""A short look through any source, for the commands that check the set-up."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from threading import Event

from edge.capture.live import watch
from edge.capture.outlet import silence
from edge.capture.photos import SUFFIXES, load_photo
from edge.capture.recording import open_recording
from edge.capture.settings import CameraSettings, is_live, shown
from edge.capture.source import Frame, Outage
from edge.errors import InputError

PATIENCE_S = 15.0  # a Pi camera takes seconds to start and to focus
FAULT_S = 2.0
SETTLE_S = 1.0  # for the exposure
FRAMES = 8


def sample(source: str, settings: CameraSettings) -> list[Frame]:
    """A few frames: in a row from a camera, a second apart from a recording."""
    if is_live(source):
        return list(islice(_settled(source, settings), FRAMES))
    if Path(source).suffix.lower() in SUFFIXES:
        return [Frame(0, load_photo(Path(source)))]
    frames: list[Frame] = []
    for frame in open_recording(Path(source)):
        if frame.t >= len(frames):
            frames.append(frame)
        if len(frames) == FRAMES:
            break
    return frames


def _settled(source: str, settings: CameraSettings) -> Iterator[Frame]:
    first_t = None
    with closing(watch(source, settings, Event())) as ticks:
        for tick in ticks:
            if isinstance(tick, Outage):
                if tick.t > (PATIENCE_S if tick.message == silence(shown(source)) else FAULT_S):
                    raise InputError(tick.message)
            elif tick.t - (first_t := first_t or tick.t) >= SETTLE_S:
                yield Frame(tick.t, tick.picture)
