"""Finds the moves that never arrived, from the position after the next that did."""

from collections.abc import Iterator

import chess

MAX_MISSING = 4
MAX_STEPS = 1500


def bridge(board: chess.Board, missing: int, last: str, placement: str) -> list[str] | None:
    """The line of `missing` plies and then `last` that leads to the placement, if only one does."""
    target, steps = chess.BaseBoard(placement), 0

    def lines(left: int) -> Iterator[list[str]]:
        nonlocal steps
        if not left:
            yield from [[]] if board.board_fen() == placement else []
            return
        moves = [move for move in board.legal_moves if left > 1 or move.uci() == last]
        for move in moves if steps < MAX_STEPS else ():
            steps += 1
            board.push(move)
            if _is_within(board, target, left - 1):
                yield from ([move.uci(), *rest] for rest in lines(left - 1))
            board.pop()

    found = list(lines(missing + 1)) if 0 < missing <= MAX_MISSING else []
    return found[0] if len(found) == 1 and steps < MAX_STEPS else None


def _is_within(board: chess.Board, target: chess.BaseBoard, plies: int) -> bool:
    """A move brings one piece of its colour to a square, and castling brings two."""
    for side in chess.COLORS:
        moves = (plies + (side == board.turn)) // 2
        absent = sum(
            chess.popcount(target.pieces_mask(kind, side) & ~board.pieces_mask(kind, side))
            for kind in chess.PIECE_TYPES
        )
        has_king_moved = board.king(side) != target.king(side) or board.chess960 or moves > 1
        if absent > moves + bool(moves and has_king_moved and board.has_castling_rights(side)):
            return False
    return True
