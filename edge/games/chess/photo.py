"""Reads the position in one photo."""

from dataclasses import dataclass
from typing import Any

import chess
import numpy as np

from edge.arrays import Floats, Ints, Picture
from edge.errors import InputError
from edge.games.chess.calibration import grid_in
from edge.games.chess.decoding import board_of, decode
from edge.games.chess.evidence import SQUARES, by_square
from edge.games.chess.eye import no_board_hint
from edge.games.chess.orientation import guess_quarters
from edge.games.chess.reader import Reader
from edge.games.chess.reading import Reading
from edge.vision.chequers import chequering
from edge.vision.finder import Finder
from edge.vision.grid import Grid

CERTAIN = 0.8
CORNER_NAMES = ("a8", "h8", "h1", "a1")  # in the order of an oriented grid


@dataclass(frozen=True, eq=False)
class Photo:
    picture: Picture
    grid: Grid  # oriented
    contents: Ints
    confidences: Floats

    @property
    def uncertain(self) -> list[chess.Square]:
        return list(map(int, np.flatnonzero(self.confidences < CERTAIN)))

    @property
    def board(self) -> chess.Board:
        return board_of(self.contents)

    def to_json(self) -> dict[str, Any]:
        fractions = (self.grid.corners / self.picture.shape[1::-1]).round(4).tolist()
        return {
            "fen": self.board.board_fen(),
            "corners": dict(zip(CORNER_NAMES[::-1], fractions[::-1], strict=True)),
            "uncertain": [chess.square_name(square) for square in self.uncertain],
        }


class PhotoReader:
    def __init__(self, corners: tuple[float, ...] | None = None) -> None:
        self._corners, self._finder, self._reader = corners, Finder(), Reader()

    def read(self, picture: Picture) -> Photo:
        if self._corners is not None:
            grid = grid_in(picture, self._corners)
        elif boards := self._finder.find_all(picture):
            grid = boards[0]
        else:
            raise InputError(f"no board found. {no_board_hint(picture)}")
        return self.read_on(grid, picture)

    def read_on(self, grid: Grid, picture: Picture) -> Photo:
        reading = self._read_twice(grid, picture)
        if self._corners is None:
            quarters = guess_quarters(reading, chequering(grid, picture) > 0)
            grid, reading = grid.turned(quarters), reading.turned(quarters)
        contents = decode(reading)
        chances = by_square(reading.chances)[SQUARES, contents] * (1 - by_square(reading.hidden))
        return Photo(picture, grid, contents, chances)

    def _read_twice(self, grid: Grid, picture: Picture) -> Reading:
        quarters = int(self._reader.rate_turns(grid, picture).argmax())
        one, other = (self._reader.read(grid, picture, quarters, flip) for flip in (False, True))
        return Reading(
            (one.chances + other.chances) / 2, (one.hidden + other.hidden) / 2, one.looks
        )
