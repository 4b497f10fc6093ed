"""Labelled stills of random towns, for training and for measuring."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from edge.games.tiny_towns.pieces import PIECES, SIDE
from tools.render.camera import aimed
from tools.render.stage import Stage
from tools.render.stills import Still, save_stills
from tools.render.town_scene import Box, Town, random_box, shoot

SIZE = (576, 432)
STILLS_PER_BOX = 2
# Pieces that are told from another only by their shape come more often.
_WEIGHTS = np.array([0, 2, 1, 1.2, 1, 1.1, 1.2, 1.2, 0.6, 1, 1.2, 1, 1.6, 1.2])


def random_town(rng: Generator) -> Town:
    filled = rng.uniform(0.6, 1.1) if rng.random() < 0.8 else rng.uniform(-0.1, 0.6)
    pieces = rng.choice(len(PIECES), (SIDE, SIDE), p=_WEIGHTS / _WEIGHTS.sum())
    return [[PIECES[piece * (rng.random() < filled)] for piece in row] for row in pieces]


def town_still(
    rng: Generator, stage: Stage, box: Box, count: int, elevation: float, arms: int
) -> Still:
    square_on = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    azimuth = square_on if rng.random() < 0.5 else rng.uniform(0, 2 * np.pi)
    roll = rng.uniform(0, 7) if elevation > 75 and rng.random() < 0.5 else rng.normal(0, 0.06)
    distance, fill = 10 * 5 ** rng.random(), rng.uniform(0.6 if count == 1 else 0.85, 1)
    camera = aimed(stage.size, azimuth, np.radians(elevation), distance, roll, fill)
    towns = [random_town(rng) for _ in range(count)]
    shot = shoot(rng, stage, box, towns, camera, arms)
    labels = [
        {
            "grid": town,
            "corners": (grid.corners / stage.size).round(5).tolist(),
            "hidden": hidden.round(2).tolist(),
        }
        for town, grid, hidden in zip(towns, shot.grids, shot.hidden, strict=True)
    ]
    return shot.picture, {"towns": labels}


def render_town_stills(folder: Path, count: int, seed: int, photos: Sequence[Path]) -> None:
    rng, stage = np.random.default_rng(seed), Stage(SIZE)

    def stills() -> Iterator[Still]:
        while True:
            box = random_box(rng, photos)
            for _ in range(STILLS_PER_BOX):
                towns = rng.choice(7, p=[0.03, 0.68, 0.13, 0.05, 0.06, 0.02, 0.03])
                elevation = 21 + 68.9 * rng.random() ** 1.3
                yield town_still(rng, stage, box, towns, elevation, int(rng.random() < 0.18))

    save_stills(folder, stills(), count)
