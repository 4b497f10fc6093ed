"""Finds the moves that never arrived, from the position after the next that did."""

from collections.abc import Iterator
from itertools import islice

import chess

MAX_MISSING = 4
MAX_STEPS = 500  # a whole hall may have a gap at once


def bridge(board: chess.Board, missing: int, last: str, placement: str) -> list[str] | None:
    """The line of `missing` plies and then `last` that leads to the placement, if only one does."""
    target, final, steps = chess.BaseBoard(placement), chess.Move.from_uci(last), 0

    def lines(left: int) -> Iterator[list[str]]:
        nonlocal steps
        if not left:
            yield from [[]] if board.board_fen() == placement else []
            return
        for move in _promising(board, target, left) if left > 1 else [final]:
            if steps < MAX_STEPS and board.is_legal(move):
                steps += 1
                board.push(move)
                yield from ([move.uci(), *rest] for rest in lines(left - 1))
                board.pop()

    found = list(islice(lines(missing + 1), 2)) if 0 < missing <= MAX_MISSING else []
    return found[0] if len(found) == 1 and steps < MAX_STEPS else None


def _promising(board: chess.Board, target: chess.BaseBoard, plies: int) -> list[chess.Move]:
    """With no move to spare, each must fill a square that the target has filled."""
    unfilled, spare = _to_do(board, target, board.turn, (plies + 1) // 2)
    if spare < 0 or _to_do(board, target, not board.turn, plies // 2)[1] < 0:
        return []
    if spare:
        return list(board.legal_moves)
    return list({*board.generate_legal_moves(to_mask=unfilled), *board.generate_castling_moves()})


def _to_do(
    board: chess.Board, target: chess.BaseBoard, side: chess.Color, moves: int
) -> tuple[chess.Bitboard, int]:
    """The squares to fill, and the moves to spare. A move fills one square, and castling two."""
    unfilled = sum(
        target.pieces_mask(kind, side) & ~board.pieces_mask(kind, side)
        for kind in chess.PIECE_TYPES
    )
    may_castle = board.king(side) != target.king(side) and board.has_castling_rights(side)
    return unfilled, moves + may_castle - chess.popcount(unfilled)
