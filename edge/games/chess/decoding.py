"""Turns a reading into a whole position: from nothing, or from the last one known."""

import chess
import numpy as np

from edge.arrays import Floats, Ints
from edge.games.chess.evidence import SQUARES, Evidence, by_square
from edge.games.chess.reading import EMPTY, KINGS, PAWNS, SIDES, SYMBOLS, Reading

CONTRADICTED = 3.0  # the misfit from which a square no longer holds what it did
OTHER_KIND = 1.0

_END_RANKS = np.r_[0:8, 56:64]

# A set's pieces of each symbol, and the cost in nats of one more. A puzzle may still pay it.
_IN_A_SET = np.array([64, *[8, 2, 2, 2, 1, 1] * 2])
_ONE_MORE = np.array([0, *[2.0, 1.0, 1.0, 1.0, 1.0, 2.5] * 2])
_MISSING_KING, _PAWN_ON_END_RANK = 3.0, 1.5


def decode(reading: Reading, kings_certain: bool = False) -> Ints:
    """The likeliest contents of each square, a1 first, leaning to what a chess set holds."""
    costs = -np.log(by_square(reading.chances) + 1e-6)
    firmness = 10 if kings_certain else 1
    costs[np.ix_(_END_RANKS, PAWNS)] += _PAWN_ON_END_RANK * firmness
    contents = costs.argmin(axis=1)
    # What a set holds may change a piece's kind, but never adds, removes or recolours one.
    costs[SIDES[contents, None] != SIDES] = np.inf
    one_more, missing = _ONE_MORE.copy(), np.zeros(len(SYMBOLS))
    one_more[KINGS] *= firmness
    missing[KINGS] = _MISSING_KING * firmness
    while True:
        counts = np.bincount(contents, minlength=len(SYMBOLS))
        adding = one_more * (counts >= _IN_A_SET) - missing * (counts == 0)
        removing = missing * (counts == 1) - one_more * (counts > _IN_A_SET)
        change = costs + adding + (removing[contents] - costs[SQUARES, contents])[:, None]
        change[SQUARES, contents] = 0
        square, symbol = np.unravel_index(change.argmin(), change.shape)
        if change[square, symbol] > -1e-6:
            return np.asarray(contents)
        contents[square] = symbol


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
