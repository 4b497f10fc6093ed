"""CPU time on one thread, beside that of decoding the same video and nothing else."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from edge.capture.recording import open_recording
from edge.games.chess.reader import Reader
from edge.vision.finder import Finder
from tools.evaluate.scoring import record
from tools.evaluate.tables import print_table


def cpu_ms(job: Callable[[], object], repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        job()
    return (time.process_time() - start) * 1000 / repeats


def _row(video: Path) -> dict[str, object]:
    frames = sum(1 for _ in open_recording(video))
    decoding = cpu_ms(lambda: deque(open_recording(video), maxlen=0)) / frames
    recording = cpu_ms(lambda: record(open_recording(video))) / frames
    finder, reader = Finder(), Reader()
    picture = next(f.picture for f in open_recording(video) if finder.find_all(f.picture))
    grid = finder.find_all(picture)[0]
    return {
        "size": "x".join(map(str, picture.shape[1::-1])),
        "frames": frames,
        "decode ms": f"{decoding:.2f}",
        "record ms": f"{recording:.2f}",
        "ratio": f"{recording / decoding:.2f}",
        "one find ms": f"{cpu_ms(partial(finder.find_all, picture), 20):.1f}",
        "one read ms": f"{cpu_ms(partial(reader.read, grid, picture, 0), 20):.1f}",
    }


def evaluate_speed(videos: Sequence[Path]) -> None:
    print_table({video.name: _row(video) for video in videos})
