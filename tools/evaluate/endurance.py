"""Hours of play through the daemon, as fast as it goes: `python -m tools.evaluate.endurance`."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import cv2
import numpy as np

from edge.archive import FILES_MARK
from edge.arrays import Picture
from edge.capture.recording import open_recording
from edge.capture.source import Frame
from edge.cli.assembly import assembled
from edge.cli.demo import RECORDING
from edge.config import Config, MqttSettings
from edge.daemon import Daemon
from tools.evaluate.processes import Mosquitto, until
from tools.evaluate.tables import print_table

FPS = 15
THINKING_S = 8
SIZE = (1280, 960)


@dataclass
class Figures:
    megabytes: list[float] = field(default_factory=list)  # after each game
    idle_frames: int = 0
    idle_writes: int = 0
    plies: int = 0


def _own(file: str, name: str) -> int:
    lines = Path("/proc/self", file).read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name))


def _replay(daemon: Daemon, figures: Figures) -> Iterator[Picture]:
    """The demo's game, with a think after each move."""
    log, thought = daemon.log, 0
    noises = np.random.default_rng(0).integers(4, size=(2, *SIZE[::-1], 3), dtype=np.uint8)
    for index, frame in enumerate(open_recording(RECORDING)):
        if index % 2:
            continue
        yield (picture := cv2.resize(frame.picture, SIZE))
        game = log.state.playing
        if game and game.confirmed == thought + 1:
            thought, figures.plies = game.confirmed, figures.plies + 1
            yield from [picture] * FPS
            until(lambda: log.mark(FILES_MARK) == log.mark("mqtt") == log.state.seq)
            time.sleep(0.01)
            writes, seq = _own("io", "syscw"), log.state.seq
            yield from (cv2.add(picture, noises[n % 2]) for n in range(THINKING_S * FPS))
            if log.state.seq == seq:
                figures.idle_frames += THINKING_S * FPS
                figures.idle_writes += _own("io", "syscw") - writes
    figures.megabytes.append(_own("status", "VmRSS") / 1000)


def endure(hours: float, root: Path, broker_url: str) -> Figures:
    config = Config(data_dir=root, mqtt=MqttSettings(broker_url, home_assistant=True))
    daemon, figures = assembled(config), Figures()

    def frames() -> Iterator[Frame]:
        t = 0.0
        while t < hours * 3600:
            for picture in _replay(daemon, figures):
                yield Frame(t := t + 1 / FPS, picture)

    with daemon.serving(Event()):
        daemon.play(frames())
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=10)
    hours = parser.parse_args().hours
    cv2.setNumThreads(1)
    program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    with tempfile.TemporaryDirectory() as root, Mosquitto(program, Path(root)) as broker:
        figures = endure(hours, Path(root, "data"), broker.url)
        games = len(list(Path(root, "data", "games").glob("*.pgn")))
    tenths = np.array_split(figures.megabytes, min(10, len(figures.megabytes)))
    print("MB, by tenths:", *(f"{np.median(tenth):.1f}" for tenth in tenths))
    row = {"games": games, "plies": figures.plies, "peak MB": _own("status", "VmHWM") // 1000}
    row |= {"idle frames": figures.idle_frames, "writes in them": figures.idle_writes}
    print_table({f"{hours:g} hours": row})


if __name__ == "__main__":
    main()
