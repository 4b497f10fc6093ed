"""The two nets that read a die: one finds its kind and top mark, and the other reads the mark."""

from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from edge.arrays import Floats, Picture
from edge.games.dice import looks
from edge.games.dice.kinds import KINDS, MARKS, PIPPED
from edge.vision.spot import Spot
from tools.dataset import die_spot, spot_of
from tools.train import augment
from tools.train.small_nets import (
    CropNet,
    SmallTask,
    crop_sample,
    mean_where,
    remembered,
)

SAME_UPSIDE_DOWN = ("0", "00", "8")


def _cropped(
    rng: Generator, picture: Picture, die: dict[str, Any]
) -> tuple[Picture, Spot, dict[str, Any]]:
    """The die with the picture's edge close by it, or through it."""
    spot = die_spot(die, picture)
    near, far = (spot.at(way * rng.uniform(0.36, 0.65, 2)).astype(int).clip(0) for way in (-1, 1))
    if "frame" in die:
        die = {**die, "frame": [die["frame"][0] - near]}
    part = picture[near[1] : far[1] + 1, near[0] : far[0] + 1]
    return part, looks.body_spot(Spot(spot.middle - near, spot.sides * rng.uniform(0.88, 1))), die


class _DieTask(SmallTask):
    game, batch, needs = "dice", 64, "dice"

    def die(self, rng: Generator) -> tuple[Picture, dict[str, Any]]:
        while True:
            example = self.pick(rng)
            if dice := [die for die in example.label["dice"] if die.get("shown", 1) > 0.75]:
                return remembered(example.path), dice[rng.integers(len(dice))]


class DieBody(_DieTask):
    steps, real_share = 10800, 0.1

    def net(self) -> nn.Module:
        return CropNet(looks.BODY_CROP, looks.COCKED + 1)

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        picture, die = self.die(rng)
        spot, kind = (
            looks.body_spot(die_spot(die, picture)),
            KINDS.index(die.get("kind", die["type"])),
        )
        if (choice := rng.random()) < 0.14:
            picture, spot = self.decoy(rng)
            spot, kind = looks.body_spot(spot), len(KINDS)
        elif choice < 0.16:  # a part of a die
            part = Spot(spot.at(rng.uniform(-0.3, 0.3, 2)), spot.sides * rng.uniform(0.2, 0.42))
            spot, kind = part, len(KINDS)
        elif choice < 0.24:
            picture, spot, die = _cropped(rng, picture, die)
        spot = augment.shaken(rng, spot, (0.04, 0.04), 0.15).grown(int(rng.choice([-1, 1])), 1)
        has_top = "frame" in die and kind < len(KINDS) and die["value"] is not None
        top = spot.places(np.array(die["frame"][0])) if has_top else (0, 0)
        view = augment.crop(rng, picture, spot, looks.BODY_CROP, 0.5)
        return crop_sample(view, [kind, *top, has_top, die["value"] is None and kind < len(KINDS)])

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        output, target = output.flatten(1), target.flatten(1)
        kind, top, has_top, cocked = target[:, 0].long(), target[:, 1:3], target[:, 3], target[:, 4]
        apart = torch.cdist(top, top.new_tensor(looks.TOP_PLACES))
        wanted = (-((apart / 0.036) ** 2) / 2).softmax(1)
        miss = functional.kl_div(output[:, looks.TOP].log_softmax(1), wanted, reduction="none")
        return {
            "kind": functional.cross_entropy(
                output[:, looks.BODY_KIND], kind, label_smoothing=0.01
            ),
            "top": mean_where(miss.sum(1), has_top),
            "cocked": functional.binary_cross_entropy_with_logits(output[:, looks.COCKED], cocked),
        }


class DieMark(_DieTask):
    steps, real_share = 6600, 0.08

    def net(self) -> nn.Module:
        return CropNet(looks.MARK_CROP, looks.MARK_KIND.stop)

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        picture, die = self.die(rng)
        while "frame" not in die:
            picture, die = self.die(rng)
        kind, mark, printed = die["kind"], MARKS.index(die["mark"]), spot_of(die["frame"])
        half_step = np.pi / looks.TURNS
        turn = rng.uniform(-half_step, half_step)
        if kind == PIPPED:
            turn = rng.uniform(0, 7)
        elif rng.random() < 0.3:
            turn = np.pi + (turn if rng.random() < 0.25 else rng.uniform(-1, 1) * (np.pi - 0.8))
            if die["mark"] not in SAME_UPSIDE_DOWN or abs(turn - np.pi) > 0.6:
                mark = len(MARKS)
        upright = np.arctan2(-printed.sides[1, 0], printed.sides[1, 1])
        spot = looks.mark_spot(die_spot(die, picture), kind, printed.middle).turned(upright + turn)
        if rng.random() < 0.03:
            picture, spot = self.decoy(rng)
            spot, mark = spot.grown(0.7, 0.7), len(MARKS)
        spot = augment.shaken(
            rng, spot.grown(*[np.exp(rng.normal(0, 0.08))] * 2), (0.06, 0.06), 0.06
        )
        view = augment.crop(rng, picture, spot, looks.MARK_CROP, 0.65)
        return crop_sample(view, [mark, KINDS.index(kind)])

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        output, (mark, kind) = output.flatten(1), target.flatten(1).long().T
        kinds = functional.cross_entropy(output[:, looks.MARK_KIND], kind, reduction="none")
        return {
            "mark": functional.cross_entropy(output[:, looks.MARK], mark, label_smoothing=0.005),
            "kind": mean_where(kinds, mark < len(MARKS)) * 0.3,
        }
