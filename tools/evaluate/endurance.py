"""Hours of play through the daemon, as fast as it goes: `python -m tools.evaluate.endurance`."""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from multiprocessing import Process
from pathlib import Path
from threading import Event

import cv2
import numpy as np

from edge.archive import FILES_MARK
from edge.arrays import Picture
from edge.capture.photos import jpeg
from edge.capture.recording import open_recording
from edge.capture.source import Frame
from edge.cli.assembly import assembled
from edge.cli.demo import RECORDING
from edge.config import Config, MqttSettings
from edge.daemon import Daemon
from edge.links.settings import DgtSettings, SerialSettings
from edge.web.settings import WebSettings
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


def _save_frames(folder: Path) -> None:
    for index, frame in enumerate(islice(open_recording(RECORDING), 0, None, 2)):
        (folder / f"{index:04}.jpg").write_bytes(jpeg(cv2.resize(frame.picture, SIZE)))


def _replay(daemon: Daemon, folder: Path, figures: Figures) -> Iterator[Picture]:
    """The demo's game, with a think after each move."""
    log, thought = daemon.log, 0
    noise = np.frombuffer(random.Random(0).randbytes(SIZE[0] * 3 * 61), np.uint8) % 4
    bands = noise.reshape(61, SIZE[0], 3)
    for path in sorted(folder.glob("*.jpg")):
        yield (picture := np.asarray(cv2.imread(str(path))))
        game = log.state.playing
        if game and game.confirmed == thought + 1:
            thought, figures.plies = game.confirmed, figures.plies + 1
            yield from [picture] * FPS
            until(lambda: log.mark(FILES_MARK) == log.mark("mqtt") == log.state.seq)
            time.sleep(0.01)
            writes, seq = _own("io", "syscw"), log.state.seq
            for n in range(THINKING_S * FPS):
                noisy = np.bitwise_xor(picture.reshape(-1, 60, SIZE[0], 3), bands[n % 2 :][:60])
                yield noisy.reshape(picture.shape)
            if log.state.seq == seq:
                figures.idle_frames += THINKING_S * FPS
                figures.idle_writes += _own("io", "syscw") - writes
    figures.megabytes.append(_own("status", "VmRSS") / 1000)


def endure(hours: float, root: Path, broker_url: str) -> Figures:
    config = Config(
        data_dir=root,
        mqtt=MqttSettings(broker_url, home_assistant=True),
        web=WebSettings("127.0.0.1:0"),
        dgt=DgtSettings(str(root / "dgt")),
        serial=SerialSettings(str(root / "serial")),
    )
    daemon, figures = assembled(config), Figures()

    def frames() -> Iterator[Frame]:
        t = 0.0
        while t < hours * 3600:
            for picture in _replay(daemon, root.parent, figures):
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
        # In another process, so that the video's decoder is not counted as the daemon's memory.
        (saver := Process(target=_save_frames, args=(Path(root),))).start()
        saver.join()
        figures = endure(hours, Path(root, "data"), broker.url)
        games = len(list(Path(root, "data", "games").glob("*.pgn")))
    tenths = np.array_split(figures.megabytes, min(10, len(figures.megabytes)))
    print("MB, by tenths:", *(f"{np.median(tenth):.1f}" for tenth in tenths))
    row = {"games": games, "plies": figures.plies, "peak MB": _own("status", "VmHWM") // 1000}
    row |= {"idle frames": figures.idle_frames, "writes in them": figures.idle_writes}
    print_table({f"{hours:g} hours": row})


if __name__ == "__main__":
    main()
