"""What the readers of whole boards share: a straightened board in, each square's contents out."""

from abc import abstractmethod

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from edge.arrays import Floats, Picture
from edge.vision.grid import Grid
from edge.vision.model import standard_levels
from edge.vision.squares import Layout
from tools.dataset import Board
from tools.train import augment
from tools.train.task import Task


class ReaderTask(Task):
    layout: Layout
    unknown_side_share = 0.12  # a picture that is already straightened hides the camera's side

    @abstractmethod
    def board(self, rng: Generator) -> tuple[Picture, Board]:
        """A picture and one board in it."""

    def framed(self, rng: Generator, picture: Picture, grid: Grid) -> tuple[Picture, Picture]:
        """A degraded view of the board as it might be found, and which of it is in the frame."""
        found, window = augment.slipped(rng, grid), self.layout.window
        return augment.framed(
            rng, picture, grid, found.view_to_picture(window), found.view_size(window)
        )

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        picture, board = self.board(rng)
        doubt = 9 if rng.random() < self.unknown_side_share else 0.04
        quarters = int((board.grid.nearness + rng.normal(0, doubt, 4)).argmax())
        view, visible = self.framed(rng, picture, board.grid.turned(quarters))
        if rng.random() < 0.06:
            view, sleeve = augment.covered(rng, view, self.background(rng))
            visible &= 1 - sleeve

        target = np.rot90(np.dstack([board.contents, board.hidden]), quarters).astype(np.float32)
        squares = self.layout.playing_area(visible).astype(np.float32)
        shown = cv2.resize(squares, target.shape[:2], interpolation=cv2.INTER_AREA)
        target[..., 1] = np.maximum(target[..., 1], (1.25 - 1.5 * shown).clip(0, 1))
        if rng.random() < 0.5:
            view, target = cv2.flip(view, 1), target[:, ::-1]
        light = self.layout.light(self.layout.playing_area(view))
        return cv2.LUT(view, standard_levels(light)), target.copy()

    def on_board(self, output: Tensor) -> Tensor:
        rows, columns = self.layout.squares
        return output[:, :, rows, columns]

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        output, contents, hidden = self.on_board(output), target[:, 0].long(), target[:, 1]
        kind_loss = functional.cross_entropy(
            output[:, :-1], contents, reduction="none", label_smoothing=0.004
        )
        return {
            "kind": (kind_loss * (1 - hidden) ** 2).mean(),
            "hidden": functional.binary_cross_entropy_with_logits(output[:, -1], hidden),
        }
