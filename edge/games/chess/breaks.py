"""Explanations of a picture that are no legal move, each with its cost in nats."""

from collections.abc import Iterator
from itertools import permutations

import chess
import numpy as np

from edge.arrays import Floats
from edge.games.chess.decoding import board_of, reread
from edge.games.chess.evidence import SQUARES, Evidence
from edge.games.chess.positions import MOVE_COST, Break, Position
from edge.games.chess.reading import EMPTY

IGNORED_CHECK_COST = 7.0
ILLEGAL_COST = 11.5  # a move seen clearly gains about 15
RETYPED_COST = 7.0
SWAPPED_COST = 9.0
REPROMOTED_COST = 2.0
RESULT_COST = 7.0
REREAD_COST, REREAD_SQUARE_COST = 24.0, 1.0

_CENTRE = (chess.D4, chess.E4, chess.D5, chess.E5)

Explanations = Iterator[tuple[Position, float]]


def displacements(position: Position, costs: Floats, evidence: Evidence) -> Explanations:
    """One piece has gone where it may not: an illegal move, unless it is another kind of piece."""
    contents = position.contents
    gains = (costs[SQUARES, contents, None] - costs) * evidence.seen[:, None]
    for origin in np.argsort(-gains[:, EMPTY])[:2]:
        for target in np.argsort(-gains[:, contents[origin]])[:2]:
            move = chess.Move(int(origin), int(target))
            if min(gains[origin, EMPTY], gains[target, contents[origin]]) > 1.5 and (
                _is_wrongful(position.board, move)
            ):
                yield from _illegal(position, move)
                yield from _repromoted(position, move)
                yield from _retyped(position, move)


def _is_wrongful(board: chess.Board, move: chess.Move) -> bool:
    """Whether the move is illegal, and yet something that a player might do."""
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
    if mover.piece_type != chess.KING or move.to_square not in _CENTRE or cost < ILLEGAL_COST:
        how = Break("illegal", reason)
    else:
        how = Break("half_signal", reason)
    if board.kings & ~chess.BB_CENTER:  # with both kings there, it is a result
        yield position.broken_to(board, how), cost


def _repromoted(position: Position, move: chess.Move) -> Explanations:
    """The move is legal if its piece was promoted to something else."""
    square, later, step = move.from_square, [move], position
    while step.before and step.move and not (step.move.promotion and step.move.to_square == square):
        square = step.move.from_square if step.move.to_square == square else square
        later.insert(0, step.move)
        step = step.before
    if not (step.before and step.move):
        return
    for kind in (chess.QUEEN, chess.KNIGHT, chess.ROOK, chess.BISHOP):
        replayed = step.before
        for each in (chess.Move(step.move.from_square, square, kind), *later):
            if not replayed.board.is_legal(each):
                break
            replayed = replayed.after(each)
        else:
            yield replayed, REPROMOTED_COST + MOVE_COST
            return


def _retyped(position: Position, move: chess.Move) -> Explanations:
    """The move is legal if two pieces were swapped in the set-up, or if its piece was misread."""
    mover = position.board.piece_at(move.from_square)
    if not mover or mover.color != position.board.turn:
        return
    unmoved, was_read = _unmoved(position)
    if move.from_square not in unmoved:
        return
    name = chess.square_name(move.from_square)
    home = chess.BB_BACKRANKS if not was_read else chess.BB_ALL
    for other in unmoved & position.board.occupied_co[mover.color] & home:
        board = position.board.copy(stack=False)
        board.set_piece_at(move.from_square, board.piece_at(other))
        board.set_piece_at(other, mover)
        swapped = f"The pieces on {name} and {chess.square_name(other)} are the other way round"
        if was_read and chess.KING not in (mover.piece_type, board.piece_type_at(move.from_square)):
            continue  # covered below, without disturbing the other piece
        yield from _if_legal(position, board, move, swapped, SWAPPED_COST)
    if was_read and mover.piece_type != chess.KING:
        for kind in (chess.PAWN, chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN):
            board = position.board.copy(stack=False)
            board.set_piece_at(move.from_square, chess.Piece(kind, mover.color))
            misread = f"The piece on {name} is a {chess.piece_name(kind)}"
            yield from _if_legal(position, board, move, misread, RETYPED_COST)


def _unmoved(position: Position) -> tuple[chess.SquareSet, bool]:
    """The squares whose pieces have stood since the start, or since the camera last read them."""
    squares = chess.SquareSet(position.board.occupied)
    while position.before:
        if position.broken and position.broken.kind == "reread":
            return squares, True
        if position.move:
            squares -= chess.SquareSet(position.touched.tolist())
        position = position.before
    return squares, False


def _if_legal(
    position: Position, board: chess.Board, move: chess.Move, reason: str, cost: float
) -> Explanations:
    board.castling_rights, board.ep_square = board.clean_castling_rights(), None
    if board.is_valid() and board.is_legal(move):
        yield position.broken_to(board, Break("retyped", reason)).after(move), cost + MOVE_COST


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
    for turn in chess.COLORS if changed > 2 else ():
        board = board_of(contents, turn)
        board.chess960, board.castling_rights = (
            position.board.chess960,
            position.board.castling_rights,
        )
        board.fullmove_number = position.board.fullmove_number
        lost = Break("reread", "Too many moves were missed, so the position was read afresh")
        after = position.broken_to(board, lost)
        if after.is_lawful:
            yield after, REREAD_COST + REREAD_SQUARE_COST * changed
