"""Writes an int8 MobileNetV2 1.0 for 224 pixels, to time others by. Its weights are random."""

import numpy as np
import torch
from torch import Tensor, nn

from tools.dataset import YARDSTICK
from tools.train.backbone import Residual, conv
from tools.train.exporter import export

# Expansion, channels, blocks and first stride, from table 2 of Sandler et al. (2018).
STAGES = (
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
)


class MobileNetV2(nn.Sequential):
    def __init__(self) -> None:
        layers, inputs = [conv(3, 32, 3, 2)], 32
        for expansion, outputs, blocks, stride in STAGES:
            for block in range(blocks):
                wide = inputs * expansion
                parts = [conv(inputs, wide, 1)] if expansion > 1 else []
                parts.append(conv(wide, wide, 3, 1 if block else stride, wide))
                parts.append(conv(wide, outputs, 1, relu=False))
                layers.append(Residual(*parts) if block else nn.Sequential(*parts))
                inputs = outputs
        super().__init__(*layers, conv(320, 1280, 1), nn.AvgPool2d(7), nn.Conv2d(1280, 1000, 1))

    def forward(self, views: Tensor) -> tuple[Tensor]:
        return (super().forward(views),)


if __name__ == "__main__":
    net, views = MobileNetV2(), np.random.default_rng(0).standard_normal((2, 224, 224, 3), "f4")
    with torch.no_grad():
        for _ in range(30):  # settles the batch statistics, so that the ranges are usual ones
            net(torch.from_numpy(views).permute(0, 3, 1, 2))
    export(net, list(views), YARDSTICK)
