"""Positions that mean something to a client, and safe ways from one position to another."""

from collections.abc import Iterator
from itertools import product

import chess

Step = tuple[chess.Square, chess.Piece | None]

_PICOCHESS_SHUTDOWN_AND_REBOOT = (
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQQBNR",
    "rnbqqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
    "8/8/8/8/8/8/8/3QQ3",
    "8/8/8/8/8/8/8/3qq3",
)
# A placement written backwards is the board turned round.
_SHUTDOWNS = [
    chess.BaseBoard(fen[::way]) for fen in _PICOCHESS_SHUTDOWN_AND_REBOOT for way in (1, -1)
]
_KINGS_BY_RESULT = {
    "1-0": (chess.E4, chess.D5),
    "0-1": (chess.D4, chess.E5),
    "1/2-1/2": (chess.E4, chess.D4),  # picochess takes a draw only from kings on one rank
}


def placement(position: chess.BaseBoard) -> chess.BaseBoard:
    """A copy without the turn and history that a `chess.Board` has."""
    return chess.BaseBoard(position.board_fen())


def is_shutdown(position: chess.BaseBoard) -> bool:
    """Whether picochess would switch off or reboot its computer on seeing this."""
    return any(
        position.occupied == shutdown.occupied and placement(position) == shutdown
        for shutdown in _SHUTDOWNS
    )


def result_position(position: chess.BaseBoard, result: str) -> chess.BaseBoard:
    """The kings in the centre, alone on ranks 4 and 5 as picochess needs them."""
    if result not in _KINGS_BY_RESULT:
        raise ValueError(f"the kings can signal 1-0, 0-1 or 1/2-1/2, but not {result!r}")
    signal = placement(position)
    for square in chess.SquareSet(position.kings | chess.BB_RANK_4 | chess.BB_RANK_5):
        signal.remove_piece_at(square)
    for colour, square in zip((chess.WHITE, chess.BLACK), _KINGS_BY_RESULT[result], strict=True):
        signal.set_piece_at(square, chess.Piece(chess.KING, colour))
    return signal


def steps(source: chess.BaseBoard, target: chess.BaseBoard) -> list[Step]:
    """Removals, then placements, through nothing that a client would act on.

    Empty if there is no such way.
    """
    return next((way for way in _ways(source, target) if _is_safe(source, way)), [])


def _ways(source: chess.BaseBoard, target: chess.BaseBoard) -> Iterator[list[Step]]:
    old, new = source.piece_map(), target.piece_map()
    puts = [square for square in new if new[square] != old.get(square)]
    lifts = [square for square in old if old[square] != new.get(square)]
    bystanders = [square for square in old if square not in lifts]
    movers = {new[square].color for square in puts}
    puts.sort(key=lambda square: new[square].piece_type != chess.KING)
    lifts.sort(key=lambda at: (old[at].color not in movers, old[at].piece_type != chess.KING))
    if len(puts) == 1 and len(lifts) == 2 and puts[0] == lifts[1]:
        lifts.pop()  # a capture simply replaces its victim
    # When no order is safe, one more piece is held in the air meanwhile.
    for held in [[], *([square] for square in bystanders)]:
        for lifted, put in product((lifts, lifts[::-1]), (puts, puts[::-1])):
            removals: list[Step] = [(square, None) for square in held + lifted]
            yield removals + [(square, new[square]) for square in put + held]


def _is_safe(source: chess.BaseBoard, way: list[Step]) -> bool:
    position, placed = source.copy(), chess.BB_EMPTY
    for square, piece in way[:-1]:
        position.set_piece_at(square, piece)
        placed |= chess.BB_SQUARES[square] if piece else chess.BB_EMPTY
        if is_shutdown(position) or _could_be_move(source, position, placed):
            return False
    return True


def _could_be_move(before: chess.BaseBoard, after: chess.BaseBoard, placed: chess.Bitboard) -> bool:
    """By counting, since a placement does not say whose turn it is or who may castle."""
    if placed.bit_count() not in (1, 2) or before.kings.bit_count() != after.kings.bit_count():
        return False
    mover = bool(placed & after.occupied_co[chess.WHITE])
    own_lost, other_lost = (
        before.occupied_co[colour].bit_count() - after.occupied_co[colour].bit_count()
        for colour in (mover, not mover)
    )
    may_have_captured = bool(placed & (before.occupied_co[not mover] | after.pawns))
    is_one_side = not placed & after.occupied_co[not mover]
    return is_one_side and own_lost == 0 and other_lost <= may_have_captured
