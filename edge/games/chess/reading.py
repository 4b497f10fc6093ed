"""What one look at the board shows, with no pixels."""

from dataclasses import dataclass, replace

import chess
import numpy as np

from edge.arrays import Floats, Ints, Mask

SYMBOLS = ".PNBRQKpnbrqk"
EMPTY, WHITE, BLACK = 0, slice(1, 7), slice(7, 13)
PAWNS, QUEENS, KINGS = [1, 7], [5, 11], [6, 12]
SIDES_SWAPPED = np.r_[EMPTY, BLACK, WHITE]  # each symbol in the other colour
SIDES = np.array([0] + [1] * 6 + [2] * 6)  # of each symbol: nobody's, White's, Black's


@dataclass(frozen=True, eq=False)
class Reading:
    """Arrays of 8 rows by 8 columns. Once oriented, a8 is first and h1 last."""

    chances: Floats  # of each of SYMBOLS
    hidden: Floats  # the chance that something covers the square
    looks: Floats  # a coarse description of each square, which only serves to notice change

    def turned(self, quarters: int) -> "Reading":
        return Reading(*(np.rot90(part, quarters) for part in vars(self).values()))

    def with_sides_swapped(self) -> "Reading":
        return replace(self, chances=self.chances[..., SIDES_SWAPPED])

    @property
    def sides(self) -> Floats:
        """The chances of empty, White and Black."""
        return np.add.reduceat(self.chances, [EMPTY, WHITE.start, BLACK.start], axis=-1)

    @property
    def kinds(self) -> Floats:
        """The chances of pawn to king, of either side."""
        return np.asarray(self.chances[..., WHITE] + self.chances[..., BLACK])


@dataclass(frozen=True, eq=False)
class Sight:
    """What a frame shows of the board, in the layout of the reading."""

    moving: Mask
    reached_into: Mask  # edge squares with what may be a hand just outside
    reading: Reading | None = None  # only when something has changed
    first_is_light: bool = True  # the top left square
    jumped: bool = False  # the board may have been turned since the last reading
    is_oriented: bool = False  # the user has named the corners


def code_of(piece: chess.Piece | None) -> int:
    return SYMBOLS.index(piece.symbol()) if piece else EMPTY


def contents_of(board: chess.BaseBoard) -> Ints:
    """The index in SYMBOLS of each square, a1 first."""
    masks = [board.pieces_mask(kind, side) for side in chess.COLORS for kind in chess.PIECE_TYPES]
    bits = np.unpackbits(np.array(masks, "<u8").view(np.uint8), bitorder="little")
    return np.asarray(np.arange(1, len(SYMBOLS)) @ bits.reshape(-1, 64))
