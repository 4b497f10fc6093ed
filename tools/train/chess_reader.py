"""The chess reader: a straightened board in, what stands on each square out."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from edge.arrays import Floats
from edge.games.chess.reader import COLUMNS, ROWS, WINDOW, playing_area
from edge.games.chess.reading import SYMBOLS
from edge.vision.grid import UNIT_SQUARE, Grid, project
from edge.vision.model import standard_levels
from tools.train import augment
from tools.train.backbone import CHANNELS, Backbone, conv
from tools.train.task import Task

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


class ChessReader(Task):
    steps, batch, real_share, needs = 7000, 12, 0.12, "fen"
    hard_steps = 2400

    def net(self) -> nn.Module:
        return ReaderNet()

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        example = self.pick(rng)
        picture = augment.load(rng, example.path)
        board = example.grid(picture)
        # A picture that is already straightened does not tell which side the camera is on.
        nearness = board.nearness + rng.normal(0, 0.04 if rng.random() < 0.88 else 9, 4)
        quarters = int(nearness.argmax())
        board = board.turned(quarters)
        slip = rng.normal(0, rng.uniform(0.01, 0.09), (4, 2))
        found = Grid(project(board.homography, UNIT_SQUARE * 8 + slip))
        to_picture, size = found.view_to_picture(WINDOW), found.view_size(WINDOW)
        view, visible = augment.framed(rng, picture, board, to_picture, size)
        if rng.random() < 0.06:
            view, sleeve = augment.covered(rng, view, self.background(rng))
            visible &= 1 - sleeve

        hidden = np.reshape(example.label.get("hidden", np.zeros(64)), (8, 8))
        target = np.rot90(np.dstack([example.contents(), hidden]), quarters).astype(np.float32)
        step = WINDOW.cell_pixels
        shown = visible.reshape(-1, step, size[0] // step, step).mean(axis=(1, 3))[ROWS, COLUMNS]
        target[..., 1] = np.maximum(target[..., 1], (1.25 - 1.5 * shown).clip(0, 1))
        if rng.random() < 0.5:
            view, target = cv2.flip(view, 1), target[:, ::-1]
        return cv2.LUT(view, standard_levels(playing_area(view))), target.copy()

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        output = output[:, :, ROWS, COLUMNS]
        contents, hidden = target[:, 0].long(), target[:, 1]
        kinds = output[:, :-1]
        sides = torch.stack([part.logsumexp(1) for part in kinds.split([1, 6, 6], 1)], 1)
        shown = (1 - hidden) ** 2
        kind_loss = functional.cross_entropy(
            kinds, contents, reduction="none", label_smoothing=0.004
        )
        side_loss = functional.cross_entropy(sides, (contents + 5) // 6, reduction="none")
        return {
            "kind": (kind_loss * shown).mean(),
            "side": (side_loss * shown).mean() * 1.5,
            "hidden": functional.binary_cross_entropy_with_logits(output[:, -1], hidden),
        }
