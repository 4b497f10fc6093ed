"""The grid finder: any view in, the playing area and its inner crossings out."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from edge.arrays import Floats, Picture
from edge.vision.finder import OFFSET_GAIN, STRIDE, VIEW_PIXELS
from edge.vision.grid import UNIT_SQUARE, Grid, lattice, project
from edge.vision.model import standard_levels
from tools.train import augment
from tools.train.backbone import CHANNELS, Backbone, conv
from tools.train.task import Task

SIZE = (VIEW_PIXELS, VIEW_PIXELS)
SIDE = VIEW_PIXELS // STRIDE
_SAMPLES = lattice(np.arange(SIDE) + 0.5)


class FinderNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        widths = (24, 48, 64)
        above = (*widths[1:], CHANNELS[3])
        self.lower = nn.ModuleList(
            conv(a, w, 1, relu=False) for a, w in zip(above, widths, strict=True)
        )
        self.across = nn.ModuleList(
            conv(c, w, 1, relu=False) for c, w in zip(CHANNELS, widths, strict=False)
        )
        self.blend = nn.ModuleList(conv(width, width, 3) for width in widths)
        self.head = nn.Sequential(conv(24, 24, 3), nn.Conv2d(24, 4, 1))
        self.head[1].bias.data[0] = -3

    def forward(self, views: Tensor) -> tuple[Tensor]:
        *levels, features = self.backbone(views)
        for index in (2, 1, 0):
            lowered = functional.interpolate(
                self.lower[index](features), scale_factor=2.0, mode="bilinear"
            )
            features = self.blend[index](lowered + self.across[index](levels[index]))
        return (self.head(features),)


def _outline_of_whole_view(rng: Generator, board: Grid) -> Floats:
    """The corners of a view in which the board is small or large, turned and stretched."""
    turn = rng.integers(4) * np.pi / 2 * (rng.random() < 0.4) + rng.normal(0, 0.1)
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    extent = np.ptp(board.corners @ rotation.T, axis=0)
    shape = np.array([np.exp(rng.normal(0.1, 0.4)), 1])
    span = shape * (extent / shape).max() * 4.5 ** (rng.random() ** 1.7)
    shift = (span - extent) * rng.uniform(-0.5, 0.5, 2)
    middle = (board.corners.min(axis=0) + board.corners.max(axis=0)) / 2
    return np.asarray(middle + ((UNIT_SQUARE - 0.5) * span + shift) @ rotation)


def _outline_of_close_view(rng: Generator, board: Grid) -> Floats:
    """The corners of a view straightened by a rough guess at the board."""
    margin = rng.uniform(1.6, 2.4) if rng.random() < 0.85 else rng.uniform(-0.1, 1.6)
    slip = rng.normal(0, 0.05 * 20 ** rng.random(), (4, 2))
    cells = UNIT_SQUARE * (8 + 2 * margin) - margin + slip
    return project(board.turned(int(rng.integers(4))).homography, cells)


def _target(board: Grid, visible: Picture) -> Floats:
    """Nearness to a crossing, the way to it, and the playing area. `board` is in samples."""
    steps = board.crossings - _SAMPLES[:, None]
    nearest = steps[np.arange(len(steps)), (steps**2).sum(axis=2).argmin(axis=1)]
    heat = np.exp(-(nearest**2).sum(axis=1) / (2 * 0.65**2))
    cells = project(np.linalg.inv(board.homography), _SAMPLES)
    area = ((4 - np.abs(cells - 4).max(axis=1)) * board.cell_pixels + 0.5).clip(0, 1)
    target = np.column_stack([heat, nearest, area]).reshape(SIDE, SIDE, 4)
    return np.asarray(target * visible[2::STRIDE, 2::STRIDE, None], np.float32)


class GridFinder(Task):
    steps, batch, real_share, needs = 3000, 16, 0.15, "file"

    def net(self) -> nn.Module:
        return FinderNet()

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        example = self.pick(rng)
        picture = augment.load(rng, example.path)
        if "corners" not in example.label or rng.random() < 0.03:
            picture = self.background(rng) if "corners" in example.label else picture
            view = augment.degraded(rng, cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA))
            target = np.zeros((SIDE, SIDE, 4), np.float32)
        else:
            view, target = self._board_view(rng, picture, example.grid(picture))
        return cv2.LUT(view, standard_levels(view)), target

    def _board_view(self, rng: Generator, picture: Picture, board: Grid) -> tuple[Picture, Floats]:
        whole = rng.random() < 0.45
        outline = (_outline_of_whole_view if whole else _outline_of_close_view)(rng, board)
        to_picture = Grid(outline, VIEW_PIXELS).homography
        view, visible = augment.framed(rng, picture, board, to_picture, SIZE)
        if whole and rng.random() < 0.8:
            room = cv2.resize(self.background(rng), SIZE)
            room = cv2.convertScaleAbs(
                room, alpha=cv2.mean(view, visible)[1] / float(room.mean() + 1)
            )
            view = np.where(visible[..., None], view, room)
        in_view = Grid(project(np.linalg.inv(to_picture), board.corners) / STRIDE)
        return view, _target(in_view, visible)

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        heat = target[:, 0]
        miss = (output[:, 1:3] / OFFSET_GAIN - target[:, 1:3]).abs().sum(1)
        surprise = functional.binary_cross_entropy_with_logits
        return {
            "crossing": surprise(output[:, 0], heat) * 8,
            "offset": (miss * heat).sum() / torch.clamp(heat.sum(), min=1),
            "area": surprise(output[:, 3], target[:, 3]) * 3,
        }
