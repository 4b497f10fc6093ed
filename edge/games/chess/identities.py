"""A move that seems illegal may be a legal one by another kind of piece."""

from collections.abc import Iterator

import chess

from edge.games.chess.positions import MOVE_COST, Break, Explanations, Position, faults

REPROMOTED_COST, MISREAD_COST, SWAPPED_COST = 2.0, 6.0, 7.0  # nats


def repromoted(position: Position, move: chess.Move) -> Explanations:
    """The game again, with this piece promoted to something that can make the move."""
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


def retyped(position: Position, move: chess.Move) -> Explanations:
    """Two pieces were swapped in the set-up, or the camera took this one for another."""
    if position.board.color_at(move.from_square) != position.board.turn:
        return
    for pieces, reason, cost in _other_identities(position, move.from_square):
        board = position.board.copy(stack=False)
        for square, piece in pieces.items():
            board.set_piece_at(square, piece)
        board.castling_rights, board.ep_square = board.clean_castling_rights(), None
        if not faults(board) and board.is_legal(move):
            yield position.broken_to(board, Break("retyped", reason)).after(move), cost + MOVE_COST


def _other_identities(
    position: Position, square: chess.Square
) -> Iterator[tuple[dict[chess.Square, chess.Piece], str, float]]:
    board, (unmoved, was_read) = position.board, _unmoved(position)
    if square not in unmoved:
        return
    pieces, name = board.piece_map(), chess.square_name(square)
    partners = chess.BB_BACKRANKS
    if was_read:
        is_king = pieces[square].piece_type == chess.KING
        partners = chess.BB_ALL if is_king else board.kings
        for kind in () if is_king else range(chess.PAWN, chess.KING):
            reason = f"The piece on {name} is a {chess.piece_name(kind)}"
            yield {square: chess.Piece(kind, board.turn)}, reason, MISREAD_COST
    for other in unmoved & board.occupied_co[board.turn] & partners:
        reason = f"The pieces on {name} and {chess.square_name(other)} are the other way round"
        yield {square: pieces[other], other: pieces[square]}, reason, SWAPPED_COST


def _unmoved(position: Position) -> tuple[chess.SquareSet, bool]:
    """The squares whose pieces have stood since the start, or (if true) since a re-reading."""
    squares = chess.SquareSet(position.board.occupied)
    while position.before:
        if position.broken and position.broken.kind == "reread":
            return squares, True
        if position.move:
            squares -= chess.SquareSet(position.touched.tolist())
        position = position.before
    return squares, False
