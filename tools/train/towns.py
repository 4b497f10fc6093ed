"""The finder and the reader of Tiny Towns. They learn from renders alone."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn, optim

from edge.arrays import Picture
from edge.games.tiny_towns.pieces import PIECES
from edge.games.tiny_towns.reader import LAYOUT, PATTERN
from edge.vision.grid import UNIT_SQUARE, Grid, Window
from tools.dataset import Board, Example
from tools.render.table_stills import photos_without
from tools.render.town_prints import random_decoy
from tools.render.town_stills import render_town_stills
from tools.train import augment
from tools.train.backbone import CHANNELS, Backbone, conv
from tools.train.grid_finder import FinderNet, FinderTask
from tools.train.renders import rendered
from tools.train.small_nets import SmallTask, centred_conv, mixes_channels, muon
from tools.train.square_reader import ReaderTask

STILLS = 21000


class PlainBackbone(nn.ModuleList):
    """Cheap, because the finder runs on many parts of a picture and then on every board."""

    channels = (24, 48, 64, 64)

    def __init__(self) -> None:
        super().__init__([nn.Sequential(centred_conv(3, 16, 4, 2), centred_conv(16, 24, 4, 2))])
        for before, width in zip(self.channels, self.channels[1:], strict=False):
            self.append(nn.Sequential(centred_conv(before, width, 4, 2), conv(width, width, 3)))

    def forward(self, features: Tensor) -> list[Tensor]:
        levels = []
        for stage in self:
            features = stage(features)
            levels.append(features)
        return levels


def _scribbled(rng: Generator, view: Picture) -> Picture:
    """With lines, boxes, words or specks on it, like a picture that another program has marked."""
    side, marked = len(view), view.copy()
    ink = rng.choice([0, 110, 255], 3).tolist() if rng.random() < 0.7 else [255] * 3
    for _ in range(int(25 ** rng.random())):
        start, kind, pen = rng.integers(side, size=2), rng.random(), 1 + int(rng.random() < 0.3)
        if kind < 0.45:
            end = rng.integers(-side, 2 * side, 2)
            cv2.line(marked, start.tolist(), end.tolist(), ink, pen, cv2.LINE_AA)
        elif kind < 0.7:
            sides = rng.uniform(15, 60, 2).tolist()
            box = cv2.boxPoints((start.tolist(), sides, rng.uniform(0, 90)))
            cv2.polylines(marked, [box.astype(np.int32)], True, ink, pen, cv2.LINE_AA)
        elif kind < 0.93:
            word = "".join(map(chr, rng.integers(97, 123, 6)))
            cv2.putText(marked, word, start.tolist(), 0, side / 400, ink, pen, cv2.LINE_AA)
        else:
            specks = rng.normal(start, side / 11, (side**2 // int(rng.integers(12, 200)), 2))
            marked[tuple(specks.astype(int).T % side % view.shape[1])] = ink
    share = rng.uniform(0.5, 1)
    return cv2.addWeighted(marked, share, view, 1 - share, 0)


@cache
def _small(path: Path) -> Picture:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2))


def _crowding(example: Example) -> float:
    """Higher for boards that lie closer together, which are the hardest to tell apart."""
    corners = np.array([town["corners"] for town in example.label["towns"]])
    if len(corners) < 2:
        return -9
    return -float(np.linalg.norm(corners[0, 1] - corners[1, 0]) / np.ptp(corners[0], axis=0).max())


class TownTask(SmallTask):
    real_share, needs = 0, "towns"

    def background(self, rng: Generator) -> Picture:
        photo = _small(self.negative(rng))
        top, left = rng.integers(np.array(photo.shape[:2]) // 2)
        return photo[top:, left:][: len(photo) // 2, : photo.shape[1] // 2] if top % 2 else photo


class TownFinder(TownTask, FinderTask):
    steps, batch = 6700, 96
    pattern, widest, empty_share = PATTERN, 7, 0.09
    wrong_share = 0.45

    def net(self) -> nn.Module:
        return FinderNet(PlainBackbone())

    def background(self, rng: Generator) -> Picture:
        if rng.random() < 0.7:
            return super().background(rng)
        floor = np.tile(random_decoy(rng)[..., ::-1], (4, 4, 1))
        corners = (UNIT_SQUARE - 0.5 + rng.normal(0, 0.08, (4, 2))) * rng.uniform(100, 330) + 192
        return Grid(corners).rectify(floor, Window(24, 0, 0))

    def scene(self, rng: Generator) -> tuple[Picture, list[Grid]]:
        example = max((self.pick(rng) for _ in range(3)), key=_crowding)
        size = cv2.IMREAD_REDUCED_COLOR_2 if len(example.label["towns"]) < 2 else cv2.IMREAD_COLOR
        picture = np.asarray(cv2.imread(str(example.path), size))
        return picture, [town.grid for town in example.towns(picture)]

    def spoiled(self, rng: Generator, view: Picture) -> Picture:
        if rng.random() < 0.2:
            view = _scribbled(rng, view)
        if rng.random() < 0.2:
            view = cv2.GaussianBlur(view, (5, 5), rng.uniform(0.4, 1.2))
        return view


class ReaderNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(stages=3)
        # A square is three of the backbone's samples across.
        gather = nn.Conv2d(CHANNELS[2], 128, (4, 5), stride=3, bias=False)
        self.mix = nn.Sequential(gather, nn.BatchNorm2d(128), nn.ReLU(True))
        self.classify = nn.Conv2d(128, len(PIECES) + 1, 1)

    def forward(self, views: Tensor) -> tuple[Tensor]:
        return (self.classify(self.mix(self.backbone(views)[-1])),)


class TownReader(TownTask, ReaderTask):
    steps, batch = 9000, 64
    rate = 1.5e-3
    layout, unknown_side_share = LAYOUT, 0.03

    def net(self) -> nn.Module:
        return ReaderNet()

    def optimiser(self, weights: list[nn.Parameter]) -> optim.Optimizer:
        return muon(weights, mixes_channels)

    def board(self, rng: Generator) -> tuple[Picture, Board]:
        while not (example := self.pick(rng)).label["towns"]:
            pass
        picture = np.asarray(cv2.imread(str(example.path)))
        index = rng.integers(len(example.label["towns"]))
        cell_pixels = example.towns(picture)[index].grid.cell_pixels
        scale = 16 * 3 ** rng.random() / cell_pixels
        if scale < 1 and rng.random() < 0.4:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            picture = augment.compressed(rng, picture) if rng.random() < 0.6 else picture
        elif cell_pixels < LAYOUT.window.cell_pixels:  # renders have hard edges, and lenses do not
            picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.4, 0.8))
        return picture, example.towns(picture)[index]

    def framed(self, rng: Generator, picture: Picture, grid: Grid) -> tuple[Picture, Picture]:
        """Milder than for chess, since here the colour is half of the answer."""
        found = augment.slipped(rng, grid)
        view = found.rectify(picture, LAYOUT.window)
        visible = found.rectify(np.ones(picture.shape[:2], np.uint8), LAYOUT.window)
        if rng.random() < 0.15:
            view = _scribbled(rng, view)
        share = min(rng.uniform(0.2, 1.3), 1)
        view = cv2.addWeighted(augment.degraded(rng, view), share, view, 1 - share, 0)
        if rng.random() < 0.06:  # the board fills the picture
            visible[:] = 0
            LAYOUT.playing_area(visible)[:] = 1
        return cv2.bitwise_and(view, view, mask=visible), visible


def town_task(task: type[TownTask], split: Path) -> TownTask:
    photos = photos_without("towns", split)
    return task(rendered("towns", render_town_stills, STILLS, photos), [], photos)
