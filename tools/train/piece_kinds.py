"""The net for kinds: an upright crop of one piece in, its kind and its likeness to others out.

A sample is several crops of one board, one above the other, because a piece is judged against the
rest of its set.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn, optim
from torch.nn import functional

from edge.arrays import Floats, Ints, Picture
from edge.games.chess.examiner import CROP, crop_at
from edge.games.chess.lean import CENTRES, Lean, LeanFinder
from edge.vision.grid import UNIT_SQUARE, Grid, warp
from edge.vision.model import standard_levels
from edge.vision.spot import Spot
from tools.dataset import Example
from tools.train import augment
from tools.train.backbone import CHANNELS, Backbone, conv
from tools.train.small_nets import Heads, mean_where, muon
from tools.train.task import Task

ACROSS, DOWN = 4, 4  # crops in a sample
KINDS = 7  # nothing, and pawn to king
FEATURES, LIKENESS, TONE = 160, 48, 8
_ODDS = np.array([0.015, *[0.9, 1, 1.1, 1, 1.1, 1.1] * 2])  # of being picked
_BEHIND = 0.15  # more, for a square that a piece leans over


class KindNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.coarse = nn.Conv2d(CHANNELS[3], FEATURES, (5, 3), bias=False)
        self.fine = nn.Sequential(
            conv(CHANNELS[2], 24, 1), nn.Conv2d(24, FEATURES, (10, 6), bias=False)
        )
        self.mix = nn.Sequential(nn.BatchNorm2d(FEATURES), nn.ReLU(True))
        self.heads = Heads(FEATURES, (KINDS, KINDS, LIKENESS, TONE))

    def forward(self, strips: Tensor) -> tuple[Tensor, ...]:
        if self.training:
            strips = strips.permute(0, 2, 3, 1).reshape(-1, *CROP[::-1], 3).permute(0, 3, 1, 2)
        *_, fine, coarse = self.backbone(strips)
        return tuple(self.heads(self.mix(self.coarse(coarse) + self.fine(fine))))


class PieceKinds(Task):
    steps, batch, real_share, needs = 29300, 32, 0.1, "fen"
    rate = 8e-4

    def net(self) -> nn.Module:
        return KindNet()

    def optimiser(self, weights: list[nn.Parameter]) -> optim.Optimizer:
        return muon(weights, lambda kernel: kernel.shape[1] not in (1, FEATURES))

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        example = self.pick(rng)
        picture = np.asarray(cv2.imread(str(example.path)))
        lean = _shaken(rng, self._lean(example, picture))
        contents = example.contents().ravel()
        cells = _cells(rng, contents, lean)
        picture, board = _as_saved(rng, picture, example.grid(picture), lean)
        found, size = (
            augment.slipped(rng, board),
            np.exp(rng.normal(0, 0.05) + rng.normal(0, 0.03, 2)),
        )
        crops = [crop_at(_nudged(rng, lean.spot(found, at).grown(*size)), picture) for at in cells]
        sheet = np.hstack(np.split(np.vstack(crops), ACROSS))
        sheet = augment.degraded(rng, sheet) if rng.random() < 0.8 else sheet
        crops = np.split(np.vstack(np.hsplit(sheet, ACROSS)), len(cells))
        crops = [cv2.flip(crop, 1) if rng.random() < 0.5 else crop for crop in crops]
        strip = np.vstack([cv2.LUT(crop, standard_levels(crop)) for crop in crops])
        return strip, contents[cells].reshape(-1, 1, 1).astype(np.float32)

    def view(self, rng: Generator) -> Floats:
        return self.sample(rng)[0][: CROP[1]]

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        contents = target.flatten(1).long()
        kinds, occupied = contents - 6 * (contents > 6), (contents > 0).float()[..., None]
        parts = output.view(*kinds.shape, -1).split([KINDS, KINDS, LIKENESS, TONE], 2)
        own, for_set, likeness, tone = parts
        of_set = (for_set * occupied).sum(1, keepdim=True) / occupied.sum(1, keepdim=True).clamp(1)
        pairs = occupied * occupied.mT * (1 - torch.eye(kinds.shape[1], device=kinds.device))
        return {
            "kind": functional.cross_entropy((own + of_set).mT, kinds, label_smoothing=0.01),
            "alone": functional.cross_entropy(own.mT, kinds, label_smoothing=0.01) * 0.25,
            "likeness": mean_where(_pair_losses(likeness, kinds), pairs) * 1.5,
            "tone": mean_where(_pair_losses(tone, contents > 6), pairs) * 0.4,
        }

    def _lean(self, example: Example, picture: Picture) -> Lean:
        if "camera" in example.label:
            return Lean.under(np.array(example.label["camera"]))
        if example.path not in _leans:
            _leans[example.path] = _lean_finder()(example.grid(picture), picture)
        return _leans[example.path]


_leans: dict[Path, Lean] = {}
_lean_finder = cache(LeanFinder)


def _pair_losses(vectors: Tensor, classes: Tensor) -> Tensor:
    unit, is_same = functional.normalize(vectors, dim=2), classes[:, None] == classes[..., None]
    return functional.binary_cross_entropy_with_logits(
        (unit @ unit.mT - 0.6) * 10, is_same.float(), reduction="none"
    )


def _cells(rng: Generator, contents: Ints, lean: Lean) -> Ints:
    heads = (CENTRES + lean.at(CENTRES) * 0.8)[contents > 0].astype(int).clip(0, 7)
    odds = _ODDS[contents]
    odds[heads @ [1, 8]] += _BEHIND
    return rng.choice(64, ACROSS * DOWN, replace=False, p=odds / odds.sum())


def _shaken(rng: Generator, lean: Lean) -> Lean:
    slip = rng.normal(0, 0.05 + 0.05 * np.hypot(*lean.middle), 2)
    scale, spread = np.exp(rng.normal(0, (0.12, 0.2)))
    return Lean(lean.middle * scale + slip, lean.spread * spread)


def _nudged(rng: Generator, spot: Spot) -> Spot:
    return Spot(spot.at(rng.normal(0, (0.03, 0.02))), spot.sides)


def _as_saved(rng: Generator, picture: Picture, board: Grid, lean: Lean) -> tuple[Picture, Grid]:
    """From a coarser camera, perhaps, or straightened and cut off at the board's edge."""
    if rng.random() < 0.35:
        scale = min(rng.uniform(20, 55) / board.cell_pixels, 1)
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        picture, board = augment.compressed(rng, picture), Grid(board.corners * scale)
    if rng.random() < 0.12 and np.hypot(*lean.middle) < 1.3:
        margin = rng.uniform(0, 5) ** 2
        straight = Grid(UNIT_SQUARE * (480 - 2 * margin) + margin)
        to_picture = board.homography @ np.linalg.inv(straight.homography)
        return warp(picture, to_picture, (480, 480)), straight
    return picture, board
