"""Recognises the positions from which a game may start."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import chess
import numpy as np

from edge.arrays import Ints
from edge.games.chess.decoding import board_of, decode
from edge.games.chess.evidence import SQUARES, by_square, misfits
from edge.games.chess.orientation import Facing, Orientation, guess_quarters, match
from edge.games.chess.positions import Break, Position
from edge.games.chess.reading import EMPTY, Reading, Sight, contents_of
from edge.games.chess.search import Line

STANDARD = contents_of(chess.Board())

# The squares that may differ from a start, for each piece in it: misread, hidden or played.
NEARLY, READY = 1 / 4, 1 / 8
REVERSED_COST = 5.5
UNLIKELY_MIRROR_COST = 6.5
SHUFFLED_GAIN = 18.0  # nats by which the back ranks must look like Chess960


@dataclass(frozen=True, eq=False)
class Start:
    kind: Literal["standard", "given", "camera"]
    orientation: Orientation
    root: Position
    lines: list[Line]
    differing: float
    is_ready: bool  # if not, it is a game only once moves are seen
    warning: str = ""

    @property
    def is_guess(self) -> bool:
        """Whether the position itself was read, and hangs from an empty root."""
        return not self.root.board.occupied


def known_start(reading: Reading, sight: Sight, given: chess.Board | None) -> Start | None:
    """The given position, or the pieces set up on their home ranks."""
    if given and (given.board_fen() != chess.STARTING_BOARD_FEN or given.turn == chess.BLACK):
        orientation, differing = match(reading, contents_of(given))
        pieces = given.occupied.bit_count()
        if differing <= max(NEARLY * pieces, 2.2):
            root = Position(given.copy(stack=False))
            lines, is_ready = [Line.at(root)], differing <= READY * pieces
            return Start("given", orientation, root, lines, differing, is_ready)
    orientation, differing = match(reading, STANDARD)
    if differing > NEARLY * 32:
        return None
    oriented = orientation.apply(reading)
    strays = (by_square(oriented.sides)[16:48, EMPTY] < 0.3).any()
    is_ready = differing <= READY * 32 and not strays
    board = given.copy(stack=False) if given and (contents_of(given) == STANDARD).all() else None
    root = Position(board or _home_ranks(oriented))
    kind: Literal["standard", "camera"] = "camera" if root.board.chess960 else "standard"
    costs = {Facing.AS_READ: 0.0}
    if not root.board.chess960:
        costs[Facing.REVERSED] = REVERSED_COST
    h1_is_light = sight.first_is_light == (orientation.quarters % 2 == 0)
    warning = ""
    if not h1_is_light and not root.board.chess960:
        warning = "h1 is a dark square: the board is turned or the picture is mirrored"
        mirror = UNLIKELY_MIRROR_COST * (-1 if _looks_mirrored(oriented) else 1)
        costs |= {Facing(each.value ^ 7): cost + mirror for each, cost in costs.items()}
    least = min(costs.values())
    lines = [Line.at(root, cost - least, facing) for facing, cost in costs.items()]
    return Start(kind, orientation, root, lines, differing, is_ready, warning)


def camera_start(reading: Reading, sight: Sight) -> Start | None:
    """Whatever stands on the board, with either side to move."""
    if (reading.hidden > 0.5).sum() > 2:
        return None
    guess = guess_quarters(reading, sight.first_is_light)
    orientation = Orientation(0 if sight.is_oriented else guess)
    contents, _ = decode(orientation.apply(reading), from_game=True)
    root = Position(chess.Board.empty())
    boards = [board_of(contents, turn) for turn in chess.COLORS]
    read = [root.broken_to(board, Break("reread", "")) for board in boards if board.is_valid()]
    lines = [Line.at(position) for position in read]
    return Start("camera", orientation, root, lines, 0, False) if lines else None


@cache
def _shuffles() -> Ints:
    return np.array([contents_of(chess.BaseBoard.from_chess960_pos(each)) for each in range(960)])


def _home_ranks(reading: Reading) -> chess.Board:
    _, _, kinds = misfits(reading)
    limit = kinds[SQUARES, STANDARD].sum() - SHUFFLED_GAIN
    if limit > 0 and (costs := kinds[SQUARES, _shuffles()].sum(axis=1)).min() < limit:
        return chess.Board.from_chess960_pos(int(costs.argmin()))
    return chess.Board()


def _looks_mirrored(reading: Reading) -> bool:
    _, _, kinds = misfits(reading)
    return bool(kinds[Facing.MIRRORED.squares, STANDARD].sum() + 1 < kinds[SQUARES, STANDARD].sum())
