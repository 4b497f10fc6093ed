"""The nets for cards and dice: plain convolutions, trained from nothing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn, optim

from edge.arrays import Floats, Picture
from edge.vision.detector import GEOMETRY
from edge.vision.model import standard_levels
from edge.vision.spot import Spot
from tools.dataset import Example, Frame, spot_of
from tools.train.backbone import conv
from tools.train.task import Task


def centred_conv(
    inputs: int, outputs: int, kernel: int, stride: int = 1, dilation: int = 1
) -> nn.Sequential:
    """An even kernel keeps each output centred on its cell."""
    layer = nn.Conv2d(inputs, outputs, kernel, stride, dilation, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(True))


class Heads(nn.ModuleList):
    """Exported as separate outputs, because int8 gives each its own range."""

    def __init__(self, inputs: int, outputs: tuple[int, ...]) -> None:
        super().__init__(nn.Conv2d(inputs, each, 1) for each in outputs)

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        outputs = tuple(head(features) for head in self)
        return (torch.cat(outputs, 1),) if self.training else outputs


class DetectorNet(nn.Module):
    """Nothing in it depends on the view's size, so the exported model takes any."""

    def __init__(self, kinds: int, width: int = 48) -> None:
        super().__init__()
        self.stem = nn.Sequential(centred_conv(3, 24, 6, 4), centred_conv(24, width, 4, 2))
        self.blocks = nn.ModuleList(centred_conv(width, width, 3, 1, gap) for gap in (1, 2, 3, 1))
        self.mix = conv(width, 2 * width, 1)
        self.heads = Heads(2 * width, (kinds, kinds * GEOMETRY))
        nn.init.constant_(self.heads[0].bias, -3)

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        features = self.stem(views)
        for block in self.blocks:
            features = features + block(features)
        return tuple(self.heads(self.mix(features)))


class CropNet(nn.Sequential):
    def __init__(self, size: tuple[int, int], *outputs: int) -> None:
        last = (-(-size[1] // 16), -(-size[0] // 16))
        super().__init__(
            centred_conv(3, 24, 4, 2),
            conv(24, 48, 3, 2),
            conv(48, 48, 3),
            conv(48, 80, 3, 2),
            conv(80, 80, 3),
            conv(80, 96, 3, 2),
            nn.Conv2d(96, 160, last, bias=False),
            nn.BatchNorm2d(160),
            nn.ReLU(True),
            Heads(160, outputs),
        )


class Muon(optim.AdamW):
    """Keller Jordan's Muon for the second group of weights, and AdamW for the first."""

    GAIN = 5  # over AdamW's rate

    def step(self) -> None:
        inner = self.param_groups[1]
        rate, decay = inner["lr"] * self.GAIN, inner["weight_decay"]
        for weight in inner["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            update = _orthogonal(weight.grad.lerp(momentum, 0.92).flatten(1))
            weight.data.sub_(update.view(weight.shape).add(weight.data, alpha=decay) * rate)
            weight.grad = None
        super().step()

    def __setstate__(self, state: dict[str, object]) -> None:
        optim.Optimizer.__setstate__(self, state)  # AdamW's expects its own entries throughout


def _is_wide(kernel: Tensor) -> bool:
    return bool(kernel.shape[2] > 1)


def mixes_channels(kernel: Tensor) -> bool:
    """Pointwise kernels too, which are most of the pretrained backbone."""
    return bool(min(kernel.shape[:2]) >= 24)


def muon(weights: list[nn.Parameter], is_inner: Callable[[Tensor], bool] = _is_wide) -> Muon:
    inner = [each for each in weights if each.ndim == 4 and is_inner(each)]
    rest = [each for each in weights if each.ndim < 4 or not is_inner(each)]
    return Muon([{"params": rest}, {"params": inner}], weight_decay=0.03, fused=True)


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix


class SmallTask(Task):
    """Its pictures stay in memory, since decoding one costs more than learning from it."""

    game: str

    def __init__(
        self, renders: Sequence[Example], photos: Sequence[Example], backgrounds: Sequence[Path]
    ) -> None:
        super().__init__(renders, photos, backgrounds)
        self._decoys: dict[int, list[tuple[Path, Frame]]] = defaultdict(list)
        for example in photos:
            for kind, frames in enumerate(example.label.get("decoys", [])):
                self._decoys[kind] += [(example.path, frame) for frame in frames]

    def decoy(self, rng: Generator, kind: int = 0) -> tuple[Picture, Spot]:
        """Something that the detector took for a thing of that kind, or else any spot."""
        decoys = self._decoys[kind]
        if decoys and rng.random() < 0.8:
            path, frame = decoys[rng.integers(len(decoys))]
            return remembered(path), spot_of(frame)
        picture = remembered(self.negative(rng))
        return picture, anywhere(rng, picture, (15, 200))

    def optimiser(self, weights: list[nn.Parameter]) -> optim.Optimizer:
        return muon(weights)

    def negative(self, rng: Generator) -> Path:
        """A picture with nothing of this game in it."""
        return self._backgrounds[int(rng.integers(len(self._backgrounds)))]


@cache
def remembered(path: Path, halvings: int = 0) -> Picture:
    if halvings:
        return cv2.resize(
            remembered(path), None, fx=0.5**halvings, fy=0.5**halvings, interpolation=cv2.INTER_AREA
        )
    return np.asarray(cv2.imread(str(path)))


def anywhere(rng: Generator, picture: Picture, lengths: tuple[float, float]) -> Spot:
    middle = rng.uniform(0.1, 0.9, 2) * picture.shape[1::-1]
    return Spot.square(middle, np.exp(rng.uniform(*np.log(lengths)))).turned(rng.uniform(0, 7))


def crop_sample(view: Picture, target: list[float]) -> tuple[Floats, Floats]:
    return cv2.LUT(view, standard_levels(view)), np.array([[target]], np.float32)


def mean_where(losses: Tensor, counts: Tensor) -> Tensor:
    return (losses * counts).sum() / counts.sum().clamp(min=1)
