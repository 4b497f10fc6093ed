"""Says in plain words how to make the board show a position."""

import chess

from edge.games.chess.view import View
from firmware_bridge.robot.steps import piece_name

MOST_JOBS = 3


def guidance(view: View, goal: chess.BaseBoard) -> str:
    """Empty if the board shows it, as far as can be seen."""
    wrong = [square for square in view.differences(goal) if not view.hidden[square]]
    strays = {square: piece for square in wrong if (piece := view.board.piece_at(square))}
    wanted = {square: piece for square in wrong if (piece := goal.piece_at(square))}
    if len(wrong) > 2 * MOST_JOBS and goal.board_fen() == chess.STARTING_BOARD_FEN:
        return "Set up the pieces."
    moves, puts = [], []
    for square, piece in wanted.items():
        origin = _origin(piece, strays, is_only=len(wanted) == 1)
        target = chess.square_name(square)
        if origin is None:
            puts.append(f"put the {piece_name(piece)} on {target}")
        else:
            del strays[origin]
            moves.append(
                f"move the {piece_name(piece)} from {chess.square_name(origin)} to {target}"
            )
    jobs = [*(f"clear {chess.square_name(square)}" for square in strays), *moves, *puts]
    text = ", then ".join(jobs[:MOST_JOBS])
    return text and f"{text[0].upper()}{text[1:]}{', and so on' * (len(jobs) > MOST_JOBS)}."


def _origin(
    piece: chess.Piece, strays: dict[chess.Square, chess.Piece], is_only: bool
) -> chess.Square | None:
    """A piece that has strayed alone is the missing one, whatever kind it looks like."""
    own = [square for square, stray in strays.items() if stray.color == piece.color]
    same = (square for square in own if strays[square] == piece)
    return next(same, own[0] if is_only and len(own) == 1 else None)
