"""`tablesight record`, beside a process that decodes the same video and does nothing else."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from edge.events import Entry, GameName
from edge.games.chess.pgn import games_in
from tools.bench import stock
from tools.bench.figures import Figure, Figures, scaling
from tools.bench.footage import HD, Clip, repeated
from tools.bench.meter import Job, Meter, tablesight
from tools.dataset import DATA, examples

GAME = Clip(HD, 12, 10)  # the pace of a ten-minute game
BLITZ = Clip(HD, 12, 1.5)  # a hand is nearly always over the board
OTHER_SIZES = Clip((854, 480), 12, 10), Clip((1920, 1080), 3, 10), Clip((3840, 2160), 1, 10)
TABLES = {game: Clip(HD, 3, 10, game) for game in get_args(GameName) if game != "chess"}
AS_PLAYED = [replace(TABLES[game], as_played=True) for game in ("dice", "tiny-towns")]
SLOW_GAME = Clip((320, 240), 20, 60, fps=1)  # twenty minutes
REAL = {"schielb-nudge": "chess", "fahl-webcam": "chess", "davis-polyhedral": "dice"}

_DECODE = """
import cv2, sys
video, frames = cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG), 0
while video.read()[0]:
    frames += 1
print(frames)
"""


@dataclass(frozen=True)
class Race:
    recording: Job
    decoding: Job
    unit_ms: float

    @staticmethod
    def on(meter: Meter, video: Path, game: str = "chess", *flags: str) -> "Race":
        decode = "env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-c", _DECODE, video
        recording, decoding = meter.run(
            tablesight("record", video, "--game", game, *flags, "--json"), decode
        )
        return Race(recording, decoding, meter.unit_ms)

    @property
    def ratio(self) -> float:
        return self.recording.seconds / self.decoding.seconds

    @property
    def decoding_ms(self) -> float:
        return 1000 * self.decoding.seconds / int(self.decoding.output.split()[-1])

    @property
    def units_beyond(self) -> float:
        return (self.ratio - 1) * self.decoding_ms / self.unit_ms

    def figures(self, name: str, ratio: float | None = None, units: float | None = None) -> Figures:
        yield Figure(f"{name}: decoding a frame", self.decoding_ms, "ms")
        yield Figure(f"{name}: over decoding", self.ratio, "times", ratio)
        yield Figure(f"{name}: beyond decoding, a frame", self.units_beyond, "units", units)


def _moves(name: str, recording: Job, plies: int) -> Figure:
    """A run that sees nothing is quick, and proves nothing."""
    entries = (Entry.from_json(line) for line in recording.output.splitlines() if line[:1] == "{")
    recorded = sum(len(part.plies) for sheet in games_in(entries) for part in sheet.parts)
    return Figure(f"{name}: plies recorded", recorded, "", least=plies)


def chess_clip(meter: Meter, clip: Clip) -> Figures:
    name, race = f"{clip.size[1]}p, a ply in {clip.seconds_a_ply:g} s", Race.on(meter, clip.path)
    yield from race.figures(name, *(1.4, 0.3) if clip == GAME else ())
    yield Figure(f"{name}: memory", race.recording.megabytes, "MB")
    if clip == GAME:
        job = race.recording
        yield Figure(f"{name}: share of the main thread", job.main_thread_s / job.seconds, "", 0.5)
        yield Figure(f"{name}: in use, of those free", job.seconds / job.wall_s, "cores")
    yield _moves(name, race.recording, clip.plies)


def record(meter: Meter) -> Figures:
    for clip in (GAME, BLITZ):
        yield from chess_clip(meter, clip)


def sizes(meter: Meter) -> Figures:
    for clip in OTHER_SIZES:
        yield from chess_clip(meter, clip)


def tables(meter: Meter) -> Figures:
    for clip in (*TABLES.values(), *AS_PLAYED):
        name = f"{clip.game}, 720p, {'a turn' if clip.as_played else 'a new table'} in 10 s"
        yield from Race.on(meter, clip.path, clip.game).figures(name, 1.4, 0.3)


def real(meter: Meter) -> Figures:
    for each in examples(DATA / "dev"):
        if each.setup in REAL and each.path.is_file():
            start = ("--fen", each.label["start_fen"]) if "start_fen" in each.label else ()
            yield from Race.on(meter, each.path, REAL[each.setup], *start).figures(each.setup)


def _ten_times(meter: Meter, name: str, short: Path, long: Path, plies: int) -> Figures:
    few, many = meter.run(*(tablesight("record", each, "--json") for each in (short, long)))
    yield Figure(f"{name}: CPU", many.seconds, "s")
    yield Figure(f"{name}: memory", many.megabytes, "MB")
    yield _moves(name, many, plies)
    pairs = (few.seconds, many.seconds), (few.megabytes, many.megabytes)
    yield from scaling(f"{name}, over a tenth of it", *pairs)


def long(meter: Meter) -> Figures:
    plies = stock.LONG_GAME
    yield from _ten_times(meter, "300 plies", stock.stills(plies // 10), stock.stills(plies), plies)
    hour, ten = (repeated(SLOW_GAME.path, times) for times in (3, 30))
    yield from _ten_times(meter, "ten hours", hour, ten, 30 * SLOW_GAME.plies)
