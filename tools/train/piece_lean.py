"""The lean finder: a straightened board in, which way each piece leans out."""

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn, optim
from torch.nn import functional

from edge.arrays import Floats
from edge.games.chess.lean import CENTRES, WINDOW, Lean
from edge.vision.model import standard_levels
from tools.train import augment
from tools.train.backbone import conv
from tools.train.small_nets import centred_conv, mean_where, muon
from tools.train.task import Task


class LeanNet(nn.Sequential):
    def __init__(self) -> None:
        layers = (centred_conv(3, 16, 4, 2), centred_conv(16, 24, 4, 2), centred_conv(24, 40, 4, 2))
        last = (centred_conv(40, 48, 4, 2), conv(48, 48, 3), conv(48, 48, 3), nn.Conv2d(48, 3, 1))
        super().__init__(*layers, *last)

    def forward(self, views: Tensor) -> tuple[Tensor]:
        return (super().forward(views),)


class PieceLean(Task):
    steps, batch, real_share, needs = 3200, 64, 0, "camera"

    def net(self) -> nn.Module:
        return LeanNet()

    def optimiser(self, weights: list[nn.Parameter]) -> optim.Optimizer:
        return muon(weights)

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        example = self.pick(rng)
        picture = np.asarray(cv2.imread(str(example.path), cv2.IMREAD_REDUCED_COLOR_2))
        board = example.grid(picture)
        found = augment.slipped(rng, board)
        to_picture, size = found.view_to_picture(WINDOW), found.view_size(WINDOW)
        view, _ = augment.framed(rng, picture, board, to_picture, size)
        leans = Lean.under(np.array(example.label["camera"])).at(CENTRES).reshape(8, 8, 2)
        target = np.dstack([leans, example.contents() > 0])
        if rng.random() < 0.5:
            view, target = view[:, ::-1], target[:, ::-1] * [-1, 1, 1]
        for _ in range(rng.integers(4)):
            view, target = np.rot90(view), np.rot90(target)[..., [1, 0, 2]] * [1, -1, 1]
        view = np.ascontiguousarray(view)
        return cv2.LUT(view, standard_levels(view)), target.astype(np.float32)

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        output, leans, occupied = output[:, :, 1:-1, 1:-1], target[:, :2], target[:, 2]
        miss = (output[:, :2] - leans).norm(dim=1) / (1 + leans.square().sum(1)).sqrt()
        return {
            "lean": mean_where(miss, occupied) * 3,
            "occupied": functional.binary_cross_entropy_with_logits(output[:, 2], occupied),
        }
