"""Videos to time: rendered stills joined by a drawn arm, with sensor noise, as H.264."""

import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path

import chess
import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Picture
from edge.capture.source import Frame
from edge.events import GameName
from edge.games.tiny_towns.pieces import EMPTY, PIECES, SIDE
from tools.dataset import BUILD
from tools.render import tabletop
from tools.render.camera import aimed
from tools.render.chess_scene import random_move
from tools.render.compose import FPS, Stills, compose, rendered_stills
from tools.render.film import Studio
from tools.render.players import Players
from tools.render.script import Script
from tools.render.stage import Stage
from tools.render.table_stills import SCENES
from tools.render.town_scene import random_box, town_shot
from tools.render.town_stills import random_town, town_still

FOLDER = BUILD / "bench"
SEED = 2000  # nothing was tuned on it
BITS_A_PIXEL = 0.145  # 4 Mb/s at 720p and 30 frames/s
HD = (1280, 720)
TOWNS, FEW_DICE = 4, 6


def cached(name: str, make: Callable[[Path], object]) -> Path:
    path, draft = FOLDER / name, FOLDER / f"draft-{name}"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        make(draft)
        draft.rename(path)
    return path


def studio(size: tuple[int, int], stage: Stage) -> Studio:
    """The same table and set at every size, from White's side and 70 degrees up."""
    return Studio(np.random.default_rng(SEED), stage, aimed(size, -1.5, np.radians(70), 18))


@dataclass(frozen=True)
class Clip:
    """In any game but chess, each visit of the arm leaves a wholly new table."""

    size: tuple[int, int]
    plies: int
    seconds_a_ply: float  # on average, the move itself included
    game: GameName = "chess"
    fps: int = FPS
    as_played: bool = False  # but then only a few dice fall, or each town gains a piece

    @property
    def scene(self) -> str:
        return "cards" if self.game == "blackjack" else self.game

    @property
    def path(self) -> Path:
        name = f"{self.scene}-{self.size[1]}p{self.fps}-{self.plies}x{self.seconds_a_ply:g}s.mp4"
        return cached("played-" * self.as_played + name, self._film)

    @property
    def players(self) -> Players:
        rng, board = np.random.default_rng(SEED), chess.Board()
        script = Script(rng, board, pace=0.75 if self.seconds_a_ply < 3 else 1.15)
        players = Players(script, board)
        for ply in range(self.plies):
            script.t = max(script.t, (ply + rng.uniform(0.1, 0.7)) * self.seconds_a_ply)
            if ply % 8 == 5:
                players.hover(int(rng.integers(64)), self.seconds_a_ply / 10)
            players.play(random_move(rng, board))
        script.t = max(script.t + 1, self.plies * self.seconds_a_ply)
        return players

    def _film(self, path: Path) -> None:
        rng, is_chess = np.random.default_rng(SEED), self.scene == "chess"
        stage = Stage(self.size if is_chess else tabletop.SIZE)
        stills = rendered_stills(studio(self.size, stage)) if is_chess else self._tables(rng, stage)
        frames = compose(rng, stage, self.players.script, stills)
        self._encode(islice(frames, 0, None, FPS // self.fps), path)

    def _tables(self, rng: Generator, stage: Stage) -> Stills:
        width, height = self.size
        side, pictures = (width - height) // 2, self._pictures(rng, stage)

        def table(_change: object) -> Picture:
            picture = next(pictures)
            square = cv2.resize(picture, (height, height))
            return cv2.copyMakeBorder(square, 0, 0, side, side, cv2.BORDER_REPLICATE)

        return Stills(table, lambda at: np.array([at[0], 8 - at[1]]) * height / 8 + (side, 0))

    def _pictures(self, rng: Generator, stage: Stage) -> Iterator[Picture]:
        if self.scene == "tiny-towns" and self.as_played:
            yield from _growing_towns(rng, stage)
        while self.scene == "tiny-towns":
            yield town_still(rng, stage, random_box(rng, []), TOWNS, elevation=75, arms=0)[0]
        while True:
            picture, label = SCENES[self.scene](rng, stage, [])
            if not self.as_played or len(label["dice"]) <= FEW_DICE:
                yield picture

    def _encode(self, frames: Iterable[Frame], path: Path) -> None:
        width, height = self.size
        rate = round(BITS_A_PIXEL * width * height * (FPS * self.fps) ** 0.5)
        raw = f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {self.fps} -i -"
        h264 = f"-preset superfast -g 60 -b:v {rate} -maxrate {rate} -bufsize {rate}"
        command = ["ffmpeg", "-v", "error", "-y", *raw.split(), *h264.split(), f"file:{path}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
            assert encoder.stdin
            for frame in frames:
                encoder.stdin.write(cv2.cvtColor(frame.picture, cv2.COLOR_BGR2YUV_I420).tobytes())
        if encoder.returncode:
            raise subprocess.CalledProcessError(encoder.returncode, command)


def _growing_towns(rng: Generator, stage: Stage) -> Iterator[Picture]:
    towns = [[list(row) for row in random_town(rng)] for _ in range(TOWNS)]
    for town in towns:
        town[0] = [EMPTY] * SIDE
    for turn in count():
        yield town_shot(stage, towns, elevation=75, seed=SEED).picture
        for town in towns:
            town[0][turn % SIDE] = PIECES[1 + turn % SIDE]


def repeated(video: Path, times: int) -> Path:
    """By stream copy. The pieces jump back to the start, and so a new game begins."""
    return cached(f"{times}-times-{video.name}", partial(_repeat, video, times))


def _repeat(video: Path, times: int, path: Path) -> None:
    copy = ["-stream_loop", str(times - 1), "-i", f"file:{video}", "-c", "copy", f"file:{path}"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *copy], check=True)
