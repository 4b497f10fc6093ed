"""The card and dice detectors: a view in, and for each cell what is centred there."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from edge.arrays import Floats, Picture
from edge.games.cards.looks import FACE, INDEX
from edge.games.dice.looks import DIE
from edge.vision.detector import GEOMETRY, STRIDE, Kind, encoded, light_sample
from edge.vision.grid import lattice
from edge.vision.model import standard_levels
from edge.vision.spot import Spot
from tools.dataset import die_spot, spot_of
from tools.train import augment
from tools.train.small_nets import DetectorNet, SmallTask, anywhere, remembered

VIEW = 144
FADE = 1.35  # a thing this much too long or too short for a look is not to be found in it
_CELLS = lattice(np.arange(VIEW // STRIDE) + 0.5) * STRIDE
_SCORE, _COUNTS, _SHAPED = 0, 1, 2  # a kind's targets, before its geometry


@dataclass(frozen=True)
class Truth:
    kind: Kind
    spot: Spot
    certain: bool  # or else it is partly hidden, and may be found or not
    owner: tuple[float, float] = (0, 0)


def _target(kind: Kind, truths: list[Truth], view: Spot) -> Floats:
    target = np.zeros((len(_CELLS), 3 + GEOMETRY), np.float32)
    target[:, _COUNTS] = 1
    nearest, to_view = np.full(len(_CELLS), 2.2), np.linalg.inv(view.sides) * VIEW
    for truth in (each for each in truths if each.kind is kind):
        middle = (truth.spot.middle - view.middle) @ to_view + VIEW / 2
        if min(middle) < -STRIDE or max(middle) > VIEW + STRIDE:
            continue
        sides = truth.spot.sides @ to_view
        spot = Spot(middle, sides if kind.symmetry else np.diag(np.abs(sides).sum(axis=0)))
        misfit = max(kind.lengths[0] / spot.length, spot.length / kind.lengths[1], 1)
        if (fit := 1 - np.log(misfit) / np.log(FADE)) <= 0:
            continue
        apart = np.hypot(*(_CELLS - middle).T) / (5 + 0.06 * spot.length)
        own = apart < nearest
        nearest[own] = apart[own]
        nearness = np.exp(-((apart[own] - 0.6).clip(0) ** 2) * 2.5)
        target[own, _SCORE], target[own, _COUNTS] = nearness * fit, truth.certain
        target[own, _SHAPED] = nearness * fit**0.5 * (1 if truth.certain else 0.3)
        target[own, 3:] = encoded(kind, spot, np.array(truth.owner), _CELLS[own])
    return target.reshape(VIEW // STRIDE, VIEW // STRIDE, -1)


class DetectorTask(SmallTask):
    batch = 16
    kinds: tuple[Kind, ...]
    negatives: float  # the share of views with nothing to find

    @cached_property
    def _truths(self) -> dict[Path, list[Truth]]:
        return {}

    @abstractmethod
    def truths(self, label: dict[str, Any], picture: Picture) -> Iterator[Truth]: ...

    def net(self) -> nn.Module:
        return DetectorNet(len(self.kinds))

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        example = self.pick(rng)
        path, picture = example.path, remembered(example.path)
        if path not in self._truths:
            self._truths[path] = list(self.truths(example.label, picture))
        truths = self._truths[path]
        if not truths or rng.random() < self.negatives:
            path, truths = self.negative(rng), []
            spot = anywhere(rng, remembered(path), (VIEW * 0.9, VIEW * 4))
        else:
            spot = self._around(rng, truths, picture)
        halvings = max(round(np.log2(spot.length / VIEW)), 0)
        source = Spot(spot.middle / 2**halvings, spot.sides / 2**halvings)
        view = augment.crop(rng, remembered(path, halvings), source, (VIEW, VIEW), 0.7)
        # The brightest thing in a picture may be outside this view.
        levels = standard_levels(light_sample(view))
        levels = (levels + 1) * (rng.uniform(0.3, 1) if rng.random() < 0.3 else 1) - 1
        return cv2.LUT(view, levels), np.dstack([_target(k, truths, spot) for k in self.kinds])

    def _around(self, rng: Generator, truths: list[Truth], picture: Picture) -> Spot:
        """A view near one thing, mostly at a scale at which it is to be found."""
        kind = self.kinds[-1] if rng.random() < 0.2 else truths[rng.integers(len(truths))].kind
        alike = [each for each in truths if each.kind is kind] or truths
        truth = alike[rng.integers(len(alike))]
        slack = np.log(1.25 if rng.random() < 0.85 else 3)
        length = np.exp(rng.uniform(*np.log(truth.kind.lengths) + np.array([-slack, slack])))
        side = min(VIEW * truth.spot.length / length, 2 * max(picture.shape))
        room = np.maximum(np.array(picture.shape[1::-1]) - side * 0.8, side * 0.2) / 2
        centre = np.array(picture.shape[1::-1]) / 2
        middle = truth.spot.middle + rng.uniform(-0.35, 0.35, 2) * side
        turn = rng.uniform(0, 7) if truth.kind.symmetry else rng.integers(4) * np.pi / 2
        view = Spot.square(middle.clip(centre - room, centre + room), side)
        return view.grown(np.exp(rng.normal(0, 0.06)), 1).turned(turn)

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        count = len(self.kinds)
        logits, geometry = output[:, :count], output[:, count:].unflatten(1, (count, -1))
        target = target.unflatten(1, (count, -1))
        score, counts, shaped = (target[:, :, at] for at in (_SCORE, _COUNTS, _SHAPED))
        surprise = functional.binary_cross_entropy_with_logits(logits, score, reduction="none")
        focus = (logits.sigmoid() - score).abs() * counts
        miss = functional.smooth_l1_loss(geometry, target[:, :, 3:], reduction="none", beta=0.05)
        each_kind = shaped.sum((0, 2, 3), keepdim=True).clamp(min=20)
        return {
            "score": (surprise * focus / each_kind).sum() * 2,
            "middle": (miss[:, :, :2].sum(2) * shaped / each_kind).sum() * 0.6,
            "sides": torch.sum(miss[:, :, 2:].sum(2) * shaped / each_kind) * 0.6,
        }


class CardDetector(DetectorTask):
    game, kinds, steps, real_share, needs = "cards", (INDEX, FACE), 12000, 0, "faces"
    negatives = 0.16

    def truths(self, label: dict[str, Any], picture: Picture) -> Iterator[Truth]:
        for face in (each for each in label["faces"] if each["indices"]):
            whole = spot_of(face["frame"])
            if face["shown"] > 0.6:
                yield Truth(FACE, whole, face["shown"] > 0.85)
            for index in (each for each in face["indices"] if each["shown"] > 0.35):
                spot = spot_of(index["frame"])
                yield Truth(INDEX, spot, index["shown"] > 0.65, tuple(spot.places(whole.middle)))


class DiceDetector(DetectorTask):
    game, kinds, steps, real_share, needs = "dice", (DIE,), 8000, 0.2, "dice"
    negatives = 0.36

    def truths(self, label: dict[str, Any], picture: Picture) -> Iterator[Truth]:
        for die in label["dice"]:
            if (shown := die.get("shown", 1)) > 0.15:
                yield Truth(DIE, die_spot(die, picture), shown > 0.6)
