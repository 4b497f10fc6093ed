"""The chess reader: a straightened board in, what stands on each square out."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from edge.arrays import Picture
from edge.games.chess.reader import LAYOUT
from edge.games.chess.reading import SYMBOLS
from tools.dataset import Board
from tools.train import augment
from tools.train.backbone import CHANNELS, Backbone, conv
from tools.train.square_reader import ReaderTask

FEATURES = 96


class ReaderNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        # The backbone's samples fall on the corners of squares; these kernels span one square.
        self.coarse = nn.Conv2d(CHANNELS[3], 192, 2, bias=False)
        self.fine = nn.Conv2d(CHANNELS[2], 192, 3, stride=2, bias=False)
        self.mix = nn.Sequential(nn.BatchNorm2d(192), nn.ReLU(True), conv(192, FEATURES, 1))
        self.classify = nn.Conv2d(FEATURES, len(SYMBOLS) + 1, 1)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        *_, fine, coarse = self.backbone(views)
        features = self.mix(self.coarse(coarse) + self.fine(fine))
        return self.classify(features), features


class ChessReader(ReaderTask):
    steps, batch, real_share, needs = 9400, 12, 0.12, "fen"
    layout = LAYOUT

    def net(self) -> nn.Module:
        return ReaderNet()

    def board(self, rng: Generator) -> tuple[Picture, Board]:
        example = self.pick(rng)
        picture = augment.load(rng, example.path)
        hidden = np.reshape(example.label.get("hidden", np.zeros(64)), (8, 8))
        return picture, Board(example.grid(picture), example.contents(), hidden)

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        kinds = self.on_board(output)[:, :-1]
        sides = torch.stack([part.logsumexp(1) for part in kinds.split([1, 6, 6], 1)], 1)
        side_loss = functional.cross_entropy(
            sides, (target[:, 0].long() + 5) // 6, reduction="none"
        )
        shown = (1 - target[:, 1]) ** 2
        return {**super().losses(output, target), "side": (side_loss * shown).mean() * 1.5}
