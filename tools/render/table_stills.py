"""Labelled stills of cards or dice, in the format of the real photos and with more detail."""

from pathlib import Path

import numpy as np

from tools.render.card_scene import card_still
from tools.render.dice_scene import dice_still
from tools.render.litter import litter_still
from tools.render.stage import Stage
from tools.render.stills import save_stills
from tools.render.tabletop import SIZE

SCENES = {"cards": card_still, "dice": dice_still, "litter": litter_still}


def photos_without(game: str, split: Path) -> list[Path]:
    """Photos of the other games. The card faces are left out: `dev` may show the same deck."""
    photos = sorted(split.glob("*/*/*.jpg"))
    return [
        each
        for each in photos
        if game not in (each.parts[-3], "litter") and "bidly" not in each.parts[-2]
    ]


def render_table_stills(game: str, folder: Path, count: int, seed: int, photos: list[Path]) -> None:
    rng, stage = np.random.default_rng(seed), Stage(SIZE)
    save_stills(folder, (SCENES[game](rng, stage, photos) for _ in range(count)), count)
