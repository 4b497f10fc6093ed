"""What the trainer and the exporter need to know of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn, optim

from edge.arrays import Floats, Picture
from tools.dataset import Example


class Task(ABC):
    steps: int
    batch: int
    rate = 2e-3
    real_share: float
    needs: str  # the label without which an example is of no use

    def __init__(
        self, renders: Sequence[Example], photos: Sequence[Example], backgrounds: Sequence[Path]
    ) -> None:
        self._renders = [each for each in renders if self.needs in each.label]
        self._photos = [each for each in photos if self.needs in each.label]
        self._backgrounds = backgrounds

    def pick(self, rng: Generator) -> Example:
        real = self._photos and rng.random() < self.real_share
        pool = self._photos if real else self._renders
        return pool[rng.integers(len(pool))]

    def background(self, rng: Generator) -> Picture:
        path = self._backgrounds[int(rng.integers(len(self._backgrounds)))]
        return np.asarray(cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2))

    def optimiser(self, weights: list[nn.Parameter]) -> optim.Optimizer:
        return optim.AdamW(weights, weight_decay=0.03, fused=True)

    def view(self, rng: Generator) -> Floats:
        """What the exported model is fed."""
        return self.sample(rng)[0]

    @abstractmethod
    def net(self) -> nn.Module:
        """Maps a batch of views to a tuple of outputs."""

    @abstractmethod
    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        """A standardised view and its target, both channels last."""

    @abstractmethod
    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        """The weighted terms of the loss on the net's first output."""
