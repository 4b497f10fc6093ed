"""Turns a reading into a whole position: from nothing, or from the last one known."""

import chess
import numpy as np

from edge.arrays import Floats, Ints
from edge.games.chess.evidence import SQUARES, Evidence, by_square
from edge.games.chess.odds import weighed
from edge.games.chess.reading import BLACK, EMPTY, KINGS, PAWNS, SIDES, SYMBOLS, WHITE, Reading

CONTRADICTED = 3.0  # the misfit from which a square no longer holds what it did
OTHER_KIND = 1.0
LEAST_CHANCE = 1e-4

_END_RANKS = np.r_[0:8, 56:64]


def decode(reading: Reading, from_game: bool = False) -> tuple[Ints, Floats]:
    """The likeliest contents of each square, a1 first, and the chance that each is right.

    What is likely in chess may change a piece's kind, but never adds, removes or recolours one.
    """
    sides = by_square(reading.sides)
    side, confidences = sides.argmax(axis=1), sides.max(axis=1)
    squares = np.flatnonzero(side)
    looks = by_square(reading.kinds)[squares]
    looks = looks / looks.sum(axis=1, keepdims=True) + LEAST_CHANCE
    is_white = side[squares] == 1
    kinds, odds = weighed(looks, squares, is_white, from_game)
    contents = np.zeros(64, int)
    starts = np.where(is_white, WHITE.start, BLACK.start)
    contents[squares] = kinds + starts
    confidences[squares] *= odds[np.arange(len(kinds)), kinds]
    return contents, confidences


def reread(known: Ints, evidence: Evidence) -> Ints:
    """Squares that still fit keep their pieces; the pieces that have left fill the others."""
    misfit = evidence.misfit[SQUARES, known]
    is_other_kind = (evidence.kind[SQUARES, known] > OTHER_KIND) & (evidence.same < 0.5)
    changed = np.flatnonzero((misfit > CONTRADICTED) | is_other_kind)
    costs: Floats = evidence.misfit + evidence.kind
    costs[np.ix_(_END_RANKS, PAWNS)] = np.inf
    contents = known.copy()
    not_a_king = np.where(np.isin(np.arange(len(SYMBOLS)), KINGS), np.inf, 0)
    contents[changed] = (costs[changed] + not_a_king).argmin(axis=1)
    for side in (1, 2):
        vacant = [square for square in changed if SIDES[contents[square]] == side]
        left = [piece for piece in known[changed] if SIDES[piece] == side]
        while vacant and left:
            # The king cannot have been taken, so it is placed first.
            candidates = [piece for piece in left if piece in KINGS] or left
            pairs = ((costs[at, piece], at, piece) for at in vacant for piece in candidates)
            _, square, piece = min(pairs)
            contents[square] = piece
            vacant.remove(square)
            left.remove(piece)
    return contents


def board_of(contents: Ints, turn: chess.Color = chess.WHITE) -> chess.Board:
    """With every right to castle that the pieces' places allow."""
    board = chess.Board.empty()
    for square in np.flatnonzero(contents != EMPTY):
        board.set_piece_at(int(square), chess.Piece.from_symbol(SYMBOLS[contents[square]]))
    board.turn, board.castling_rights = turn, chess.BB_CORNERS
    board.castling_rights = board.clean_castling_rights()
    return board
