"""Folders of labelled pictures: real or rendered, one `labels.jsonl` each."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import chess
import numpy as np

from edge.arrays import Floats, Ints, Picture
from edge.games.chess.reading import SYMBOLS
from edge.games.tiny_towns.pieces import COLOURS, EMPTY, PIECES, SIDE
from edge.vision.grid import Grid
from edge.vision.spot import Spot

DATA = Path(__file__).parents[2] / "shared" / "data"
BUILD = Path(__file__).parents[1] / "build"
YARDSTICK = BUILD / "mobilenet_v2.tflite"

Frame = list[list[float]]  # a spot in a label: its middle and its two sides, in pixels

# The photos' labels name the cards that were in play.
_CARDS = ("cottage", "farm", "well", "chapel", "tavern", "theater", "factory")
_PIECE_OF = dict(zip((None, *_CARDS), (EMPTY, *COLOURS), strict=True))


@dataclass(frozen=True, eq=False)
class Board:
    """A labelled board of any game. The arrays are laid out as the grid is."""

    grid: Grid
    contents: Ints
    hidden: Floats


@dataclass(frozen=True)
class Example:
    path: Path
    setup: str
    label: dict[str, Any]

    def grid(self, picture: Picture) -> Grid:
        """The labelled board, with a8 at the top left of its view."""
        corners = [self.label["corners"][name] for name in ("a8", "h8", "h1", "a1")]
        return Grid(np.array(corners) * picture.shape[1::-1])

    def contents(self) -> Ints:
        """The index in SYMBOLS of each square, with a8 at the top left."""
        symbols = str(chess.BaseBoard(self.label["fen"])).split()
        return np.array([SYMBOLS.index(symbol) for symbol in symbols]).reshape(8, 8)

    def towns(self, picture: Picture) -> list[Board]:
        """Their contents are indices in PIECES. A render lists its towns, and a photo has one."""
        labels = self.label.get("towns", [self.label] if "grid" in self.label else [])
        return [_town(label, picture) for label in labels]


def _town(label: dict[str, Any], picture: Picture) -> Board:
    grid = Grid(np.array(label["corners"]) * picture.shape[1::-1], SIDE)
    pieces = [[PIECES.index(_PIECE_OF.get(name, name)) for name in row] for row in label["grid"]]
    return Board(grid, np.array(pieces), np.array(label.get("hidden", np.zeros((SIDE, SIDE)))))


def spot_of(frame: Frame) -> Spot:
    return Spot(np.array(frame[0]), np.array(frame[1:]))


def frame_of(spot: Spot) -> Frame:
    frame: Frame = np.vstack([spot.middle, spot.sides]).round(2).tolist()
    return frame


def die_spot(die: dict[str, Any], picture: Picture) -> Spot:
    corners = np.reshape(die["box"], (2, 2)) * picture.shape[1::-1]
    return Spot(corners.mean(axis=0), np.diag(corners[1] - corners[0]))


def examples(root: Path) -> Iterator[Example]:
    for labels in sorted(root.glob("**/labels.jsonl")):
        for line in labels.read_text().splitlines():
            label = json.loads(line)
            yield Example(labels.parent / label["file"], labels.parent.name, label)


@cache
def real_games() -> list[Example]:
    """Those with one still for each ply, from a fixed camera, and no arms of their own."""
    return [
        game
        for game in examples(DATA / "dev" / "chess-games")
        if game.label.get("frame_plies") == list(range(len(game.label["moves"]) + 1))
        and game.label["camera"] == "fixed"
    ]


def boardless_photos(split: Path) -> list[Path]:
    return sorted([*split.glob("cards/*/*.jpg"), *split.glob("dice/*/*.jpg")])
