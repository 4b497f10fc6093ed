"""What stands on the board just now, whether or not it is a legal game."""

from dataclasses import dataclass
from functools import cached_property

import chess
import numpy as np

from edge.arrays import Ints, Mask
from edge.games.chess.decoding import board_of
from edge.games.chess.orientation import match
from edge.games.chess.reading import SIDES, Reading, contents_of

SAME = 0.6  # squares that may differ, in part, from a position that is shown


@dataclass(frozen=True, eq=False)
class View:
    """Arrays are by square, a1 first."""

    reading: Reading
    contents: Ints  # a hidden square is as it was last seen
    hidden: Mask
    unsure: Mask

    @cached_property
    def board(self) -> chess.BaseBoard:
        return board_of(self.contents)

    def differences(self, board: chess.BaseBoard) -> list[chess.Square]:
        """By occupancy and colour, since kinds are read less well."""
        return list(map(int, np.flatnonzero(SIDES[self.contents] != SIDES[contents_of(board)])))

    def shows(self, board: chess.BaseBoard) -> bool:
        return not self.differences(board)

    def shows_any_way_round(self, board: chess.BaseBoard) -> bool:
        return self.shows(board) or match(self.reading, contents_of(board))[1] < SAME
