"""Explanations of a picture that are no legal move, each with its cost in nats."""

from itertools import permutations

import chess
import numpy as np

from edge.arrays import Floats
from edge.games.chess.decoding import board_of, reread
from edge.games.chess.evidence import SQUARES, Evidence
from edge.games.chess.identities import repromoted, retyped
from edge.games.chess.positions import Break, Explanations, Position
from edge.games.chess.reading import EMPTY, SIDES

IGNORED_CHECK_COST = 7.0
ILLEGAL_COST = 10.5  # a move seen clearly gains 13 to 15
LEAST_GAIN = 1.5  # at each of its squares
RESULT_COST = 7.0
REREAD_COST, REREAD_SQUARE_COST = 24.0, 0.6
MOST_OF_A_SIDE = 17  # a set and one imagined piece; with more, the board is being misread

_CENTRE = (chess.D4, chess.E4, chess.D5, chess.E5)


def displacements(position: Position, costs: Floats, evidence: Evidence) -> Explanations:
    """One piece has gone where it may not: an illegal move, unless it is another kind of piece."""
    contents = position.contents
    gains = (costs[SQUARES, contents, None] - costs) * evidence.seen[:, None]
    for origin in np.argsort(-gains[:, EMPTY])[:2]:
        for target in np.argsort(-gains[:, contents[origin]])[:2]:
            move = chess.Move(int(origin), int(target))
            is_seen = min(gains[origin, EMPTY], gains[target, contents[origin]]) > LEAST_GAIN
            if is_seen and _is_wrongful(position, move):
                yield from _illegal(position, move)
                yield from repromoted(position, move)
                yield from retyped(position, move)


def _is_wrongful(position: Position, move: chess.Move) -> bool:
    """Whether the move is illegal, and yet something that a player might do."""
    board = position.board
    if position.move and position.move.to_square == move.from_square:
        return False  # the last move is being taken back or changed
    if board.piece_type_at(move.to_square) == chess.KING:
        return False
    if board.color_at(move.to_square) == board.color_at(move.from_square):
        return False
    promotion = chess.Move(move.from_square, move.to_square, chess.QUEEN)
    return not (board.is_legal(move) or board.is_legal(promotion))


def _illegal(position: Position, move: chess.Move) -> Explanations:
    board = position.board.copy(stack=False)
    mover = board.piece_at(move.from_square)
    assert mover
    side, kind = chess.COLOR_NAMES[mover.color].title(), chess.piece_name(mover.piece_type)
    trip = f"from {chess.square_name(move.from_square)} to {chess.square_name(move.to_square)}"
    cost, reason = ILLEGAL_COST, f"{side}'s {kind} cannot go {trip}"
    if mover.color != board.turn:
        reason = f"{side}'s {kind} went {trip} out of turn"
    elif board.is_pseudo_legal(move):
        state = "still in check" if board.is_check() else "in check"
        cost, reason = IGNORED_CHECK_COST, f"{side} is {state} after the {kind} went {trip}"
    board.remove_piece_at(move.from_square)
    board.set_piece_at(move.to_square, mover)
    board.turn = not mover.color
    board.fullmove_number += board.turn == chess.WHITE
    may_signal = mover.piece_type == chess.KING and move.to_square in _CENTRE
    how = Break("half_signal" if may_signal else "illegal", reason)
    if board.kings & ~chess.BB_CENTER:  # with both kings there, it is a result
        yield position.broken_to(board, how), cost


def illegal_castlings(position: Position, costs: Floats) -> Explanations:
    """Castling without the right to, or out of, through or into check."""
    side, contents = position.board.turn, position.contents
    home = 0 if side == chess.WHITE else 56
    king = chess.E1 + home
    for corner, crossed, landing in (home + np.array([[7, 5, 6], [0, 3, 2]])).tolist():
        pieces = [position.board.piece_at(square) for square in (king, corner, crossed, landing)]
        if pieces != [chess.Piece(chess.KING, side), chess.Piece(chess.ROOK, side), None, None]:
            continue
        if costs[king, EMPTY] > costs[king, contents[king]] or position.board.is_legal(
            chess.Move(king, landing)
        ):
            continue
        board = position.board.copy(stack=False)
        board.set_piece_at(landing, board.remove_piece_at(king))
        board.set_piece_at(crossed, board.remove_piece_at(corner))
        board.push(chess.Move.null())
        reason = f"{chess.COLOR_NAMES[side].title()} may not castle here"
        yield (
            position.broken_to(board.copy(stack=False), Break("illegal", reason)),
            IGNORED_CHECK_COST,
        )


def result_signals(position: Position, costs: Floats) -> Explanations:
    """Both kings in the centre: on light squares White has won, on dark ones Black."""
    kings = [position.board.king(side) for side in chess.COLORS]
    if None in kings or not position.depth:
        return
    contents = position.contents
    if any(
        costs[king, EMPTY] > costs[king, contents[king]] for king in kings if king not in _CENTRE
    ):
        return
    for places in permutations(_CENTRE, 2):
        board = position.board.copy(stack=False)
        for king in chess.SquareSet(board.kings):
            board.remove_piece_at(king)
        for side, place in zip(chess.COLORS, places, strict=True):
            board.set_piece_at(place, chess.Piece(chess.KING, side))
        on_light = (board.kings & chess.BB_LIGHT_SQUARES).bit_count()
        if board.kings != position.board.kings:
            result = ("0-1", "1/2-1/2", "1-0")[on_light]
            yield position.broken_to(board, Break("result", result)), RESULT_COST


def rereadings(position: Position, evidence: Evidence) -> Explanations:
    """The thread is lost: take the position as it looks, with either side to move."""
    contents = reread(position.contents, evidence)
    changed = int((contents != position.contents).sum())
    before, now = (
        np.bincount(SIDES[each], minlength=3)[1:] for each in (position.contents, contents)
    )
    is_possible = (now <= np.maximum(before, MOST_OF_A_SIDE)).all()
    for turn in chess.COLORS if changed > 2 and is_possible else ():
        board = board_of(contents, turn)
        board.chess960 = position.board.chess960
        board.castling_rights = position.board.castling_rights
        board.fullmove_number = position.board.fullmove_number
        lost = Break("reread", "Too many moves were missed, so the position was read afresh")
        after = position.broken_to(board, lost)
        if after.is_lawful:
            yield after, REREAD_COST + REREAD_SQUARE_COST * changed
