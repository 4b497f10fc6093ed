"""The grid finders: any view in, the playing areas and their marks out."""

from abc import abstractmethod
from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn, optim
from torch.nn import functional

from edge.arrays import Floats, Picture
from edge.vision.finder import CHESS, OFFSET_GAIN, STRIDE, Pattern
from edge.vision.grid import UNIT_SQUARE, Grid, lattice, project
from edge.vision.model import standard_levels
from tools.train import augment
from tools.train.backbone import Backbone, conv
from tools.train.small_nets import mixes_channels, muon
from tools.train.task import Task


class FinderNet(nn.Module):
    def __init__(self, backbone: nn.Module) -> None:
        """The backbone gives features at strides 4, 8, 16 and 32, and names their `channels`."""
        super().__init__()
        self.backbone = backbone
        widths = (24, 48, 64)
        above = (*widths[1:], backbone.channels[3])
        self.lower = nn.ModuleList(
            conv(a, w, 1, relu=False) for a, w in zip(above, widths, strict=True)
        )
        self.across = nn.ModuleList(
            conv(c, w, 1, relu=False) for c, w in zip(backbone.channels, widths, strict=False)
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


def _outline_of_whole_view(rng: Generator, board: Grid, widest: float) -> Floats:
    """The corners of a view in which the board is small or large, turned and stretched."""
    turn = rng.integers(4) * np.pi / 2 * (rng.random() < 0.4) + rng.normal(0, 0.1)
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    extent = np.ptp(board.corners @ rotation.T, axis=0)
    shape = np.array([np.exp(rng.normal(0.1, 0.4)), 1])
    span = shape * (extent / shape).max() * widest ** (rng.random() ** 1.7)
    shift = (span - extent) * rng.uniform(-0.5, 0.5, 2)
    middle = (board.corners.min(axis=0) + board.corners.max(axis=0)) / 2
    return np.asarray(middle + ((UNIT_SQUARE - 0.5) * span + shift) @ rotation)


def _outline_of_close_view(rng: Generator, board: Grid) -> Floats:
    """The corners of a view straightened by a rough guess at the board."""
    margin = rng.uniform(1.6, 2.4) if rng.random() < 0.85 else rng.uniform(-0.1, 1.6)
    slip = rng.normal(0, 0.05 * 20 ** rng.random(), (4, 2)) * board.cells / 8
    cells = UNIT_SQUARE * (board.cells + 2 * margin) - margin + slip
    return project(board.turned(int(rng.integers(4))).homography, cells)


def _outline_of_wrong_view(rng: Generator, board: Grid) -> Floats:
    """The corners of a view straightened by a guess at part of the board, or at several."""
    cells = board.cells * np.exp(rng.uniform(-0.5, 1, 2) * (rng.random(2) < 0.75))
    middle = board.cells / 2 + (cells - board.cells) / 2 * rng.choice([-1, 1], 2)
    corners = middle + (UNIT_SQUARE - 0.5) * cells * 2 * np.exp(rng.normal(0, 0.12, (4, 2)))
    outline = project(board.turned(int(rng.integers(4))).homography, corners)
    return outline if Grid(outline).is_plausible else _outline_of_close_view(rng, board)


def _target(pattern: Pattern, boards: Sequence[Grid], visible: Picture) -> Floats:
    """Nearness to a mark, the way to it, and the playing area. `boards` are in samples."""
    side, half = pattern.view_pixels // STRIDE, pattern.cells / 2
    samples, marks = lattice(np.arange(side) + 0.5), np.vstack([*map(pattern.marks, boards)])
    nearest = marks[((marks**2).sum(axis=1) - 2 * samples @ marks.T).argmin(axis=1)] - samples
    heat = np.exp(-(nearest**2).sum(axis=1) / (2 * 0.65**2))
    area = np.zeros_like(heat)
    for board in boards:
        across, down = np.abs(project(np.linalg.inv(board.homography), samples) - half).T
        depth = half - pattern.rim - np.maximum(across, down)
        area = np.maximum(area, (depth * board.cell_pixels + 0.5).clip(0, 1))
    target = np.column_stack([heat, nearest, area]).reshape(side, side, 4)
    return np.asarray(target * visible[2::STRIDE, 2::STRIDE, None], np.float32)


class FinderTask(Task):
    pattern: Pattern
    widest: float  # the widest view, in boards
    empty_share: float  # of views that are a background alone
    wrong_share = 0.0  # of straightened views; with none, a net may see a board in any of them

    @abstractmethod
    def scene(self, rng: Generator) -> tuple[Picture, list[Grid]]:
        """A picture and every board in it."""

    def spoiled(self, rng: Generator, view: Picture) -> Picture:
        """With any faults beyond the camera's usual ones."""
        return view

    def sample(self, rng: Generator) -> tuple[Floats, Floats]:
        picture, boards = self.scene(rng)
        side = self.pattern.view_pixels
        if not boards or rng.random() < self.empty_share:
            picture = self.background(rng) if boards else picture
            view = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
            view = augment.degraded(rng, view)
            target = np.zeros((side // STRIDE, side // STRIDE, 4), np.float32)
        else:
            view, target = self._board_view(rng, picture, boards)
        view = self.spoiled(rng, view)
        return cv2.LUT(view, standard_levels(self.pattern.light(view))), target

    def _board_view(
        self, rng: Generator, picture: Picture, boards: list[Grid]
    ) -> tuple[Picture, Floats]:
        board, whole = boards[rng.integers(len(boards))], rng.random() < 0.45
        if whole:
            outline = _outline_of_whole_view(rng, board, self.widest)
        elif rng.random() < self.wrong_share:
            outline = _outline_of_wrong_view(rng, board)
        else:
            outline = _outline_of_close_view(rng, board)
        side = self.pattern.view_pixels
        to_picture = Grid(outline, side).homography
        view, visible = augment.framed(rng, picture, board, to_picture, (side, side))
        if whole and rng.random() < 0.8:
            room = cv2.resize(self.background(rng), (side, side))
            room = cv2.convertScaleAbs(
                room, alpha=cv2.mean(view, visible)[1] / float(room.mean() + 1)
            )
            view = np.where(visible[..., None], view, room)
        to_view = np.linalg.inv(to_picture)
        in_view = [Grid(project(to_view, each.corners) / STRIDE, each.cells) for each in boards]
        return view, _target(self.pattern, in_view, visible)

    def losses(self, output: Tensor, target: Tensor) -> dict[str, Tensor]:
        heat = target[:, 0]
        miss = (output[:, 1:3] / OFFSET_GAIN - target[:, 1:3]).abs().sum(1)
        surprise = functional.binary_cross_entropy_with_logits
        return {
            "mark": surprise(output[:, 0], heat) * 8,
            "offset": (miss * heat).sum() / torch.clamp(heat.sum(), min=1),
            "area": surprise(output[:, 3], target[:, 3]) * 3,
        }


class GridFinder(FinderTask):
    steps, batch, real_share, needs = 5900, 64, 0.1, "file"
    rate = 1.2e-3
    pattern, widest, empty_share = CHESS, 4.5, 0.03

    def net(self) -> nn.Module:
        return FinderNet(Backbone())

    def optimiser(self, weights: list[nn.Parameter]) -> optim.Optimizer:
        return muon(weights, mixes_channels)

    def scene(self, rng: Generator) -> tuple[Picture, list[Grid]]:
        example = self.pick(rng)
        picture = augment.load(rng, example.path)
        return picture, [example.grid(picture)] if "corners" in example.label else []
