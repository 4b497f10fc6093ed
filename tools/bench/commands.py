"""The short commands, each from a cold start, and input past their limits."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from edge import config
from edge.capture import photos
from edge.vision.model import MODELS
from tools.bench import stock
from tools.bench.figures import Figure, Figures, scaling
from tools.bench.footage import cached
from tools.bench.meter import Command, Job, Meter, tablesight
from tools.bench.recordings import BLITZ, TABLES

CAP_MB = 300  # of address space that is written to, which is more than is ever resident
STORED = 10_000


def _typical(meter: Meter, command: Command) -> Job:
    return sorted(meter.run(*[command] * 3), key=lambda job: job.seconds)[1]


def start(meter: Meter) -> Figures:
    yield Figure("--help", _typical(meter, tablesight("--help")).seconds, "s", 0.2)
    megabytes = sum(model.stat().st_size for model in MODELS.glob("*.tflite")) / 1e6
    yield Figure("all models", megabytes, "MB", 12)


def read(meter: Meter) -> Figures:
    for game, clip in {"chess": BLITZ, **TABLES}.items():
        for megapixels in (1, 12, 48):
            job = _typical(meter, tablesight("read", stock.photo(clip, megapixels), "--game", game))
            yield Figure(f"{game}, {megapixels} megapixels", job.seconds, "s", 1)
        yield Figure(f"{game}, {megapixels} megapixels: memory", job.megabytes, "MB")


def learn(meter: Meter) -> Figures:
    for megapixels in (1, 48):
        with TemporaryDirectory() as folder:
            photo = stock.photo(BLITZ, megapixels)
            (job,) = meter.run(tablesight("learn", photo, "--data-dir", folder))
        yield Figure(f"a start position, {megapixels} megapixels", job.seconds, "s")
    yield Figure(f"a start position, {megapixels} megapixels: memory", job.megabytes, "MB")


def games(meter: Meter) -> Figures:
    folders = stock.stored_games(STORED // 10), stock.stored_games(STORED)
    for action in ("list", "export", "show"):
        few, many = meter.run(*(tablesight("games", action, "--data-dir", f) for f in folders))
        name = f"{action}, 10,000 games"
        yield Figure(name, many.seconds, "s")
        pairs = (few.seconds, many.seconds), (few.megabytes, many.megabytes)
        yield from scaling(f"{name} over 1,000", *pairs)


def _huge_video(path: Path) -> None:
    black = ["-f", "lavfi", "-i", "color=s=8192x8192", "-frames", "1", "-preset", "ultrafast"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *black, f"file:{path}"], check=True)


def _too_large(folder: Path) -> Iterator[tuple[str, Command, int, str]]:
    """Each with the status and the words that it must be refused with."""
    with (heavy := folder / "heavy.jpg").open("wb") as file:
        file.truncate(10 * photos.MAX_BYTES)
    yield "a photo of 2 GB", ("read", heavy), 1, "MB allowed"
    yield "a config of 2 GB", ("run", "--config", heavy), 2, f"{config.MAX_BYTES // 1000} kB"
    wide = cached("wide.png", lambda path: cv2.imwrite(str(path), np.zeros((15_000,) * 2, "u1")))
    yield "a photo of 225 megapixels", ("read", wide), 1, "too many pixels"
    yield "a video of 67 megapixels", ("record", cached("huge.mp4", _huge_video)), 1, "megapixels"


def limits(meter: Meter) -> Figures:
    with TemporaryDirectory() as folder:
        for name, words, status, complaint in _too_large(Path(folder)):
            capped = "prlimit", f"--data={CAP_MB * 10**6}", *tablesight(*words)
            (job,) = meter.run(capped, status=status)
            if complaint not in job.output:
                raise RuntimeError(f"{name} was not refused for its size: {job.output}")
            yield Figure(f"{name} is refused within {CAP_MB} MB", job.seconds, "s", 1)
