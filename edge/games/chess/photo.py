"""Reads the position in one photo."""

from dataclasses import dataclass
from typing import Any

import chess
import numpy as np

from edge.arrays import Floats, Ints, Picture
from edge.errors import InputError
from edge.games.chess.calibration import Calibration, grid_in
from edge.games.chess.decoding import board_of, decode
from edge.games.chess.evidence import by_square
from edge.games.chess.examiner import Examiner
from edge.games.chess.eye import no_board_hint
from edge.games.chess.learning import Shelf
from edge.games.chess.orientation import guess_quarters
from edge.games.chess.reader import Reader
from edge.games.chess.reading import Reading
from edge.vision.chequers import chequering
from edge.vision.finder import Finder
from edge.vision.grid import Grid

CERTAIN = 0.95
CORNER_NAMES = ("a8", "h8", "h1", "a1")  # in the order of an oriented grid


@dataclass(frozen=True, eq=False)
class Photo:
    picture: Picture
    grid: Grid  # oriented
    contents: Ints
    confidences: Floats
    is_other_set: bool  # than those that were learned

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
    def __init__(
        self, corners: tuple[float, ...] | None = None, shelf: Shelf | None = None
    ) -> None:
        self._corners, self._shelf = corners, shelf or Shelf()
        self._finder, self.examiner = Finder(), Examiner(Reader(), mirrors=True)

    def find(self, picture: Picture, saved: Calibration | None = None) -> Grid:
        """The largest board, or the one that is `saved` as the table's."""
        if self._corners is not None:
            return grid_in(picture, self._corners)
        boards = self._finder.find_all(picture)
        if (
            grid := saved.recall(boards, self._finder, picture)
            if saved
            else next(iter(boards), None)
        ):
            return grid
        raise InputError(f"no board found. {no_board_hint(picture)}")

    def read(self, picture: Picture) -> Photo:
        return self.read_on(self.find(picture), picture)

    def read_on(self, grid: Grid, picture: Picture) -> Photo:
        study = self.examiner.study(grid, picture)
        first_is_light = chequering(grid, picture) > 0 if self._corners is None else None
        quarters, contents, confidences = oriented(
            self._shelf.adapted(study).reading, first_is_light
        )
        is_other_set = bool(self._shelf.sets) and not self._shelf.recognise(study)
        return Photo(picture, grid.turned(quarters), contents, confidences, is_other_set)


def oriented(reading: Reading, first_is_light: bool | None) -> tuple[int, Ints, Floats]:
    """The turn that puts a8 first, the contents and their confidences.

    With no colour of the first square, the reading has a8 first already.
    """
    quarters = 0 if first_is_light is None else guess_quarters(reading, first_is_light)
    reading = reading.turned(quarters)
    contents, confidences = decode(reading)
    return quarters, contents, confidences * (1 - by_square(reading.hidden))
