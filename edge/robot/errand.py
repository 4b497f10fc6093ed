"""Where the pieces stand and where they should: what the robot is to do, if anything."""

import chess

from edge import commands
from edge.commands import Command
from edge.errors import CommandError
from edge.games.chess.view import View
from edge.state import GameState
from firmware_bridge.robot.steps import Ask, Carry, Step


class Errand:
    """Positions come from the confirmed record and from plans, never from a reading."""

    def __init__(self) -> None:
        self.standing: chess.BaseBoard | None = None  # as last seen
        self._order: chess.BaseBoard | None = None
        self._restores = False  # the record was put back by command
        self._game_id = ""

    def heed(self, command: Command, game: GameState | None) -> None:
        if isinstance(command, commands.ResetBoard):
            if not (game and self.standing):
                raise CommandError("the robot has not seen where the pieces stand")
            self._order = chess.BaseBoard()
        self._restores |= isinstance(command, commands.TakeBack | commands.AskTakeBack)

    def cancel(self) -> None:
        self._order, self._restores = None, False

    def update(self, game: GameState, view: View | None) -> None:
        if game.id != self._game_id:
            self._game_id, self.standing = game.id, None
            self.cancel()
        if not view:
            return
        if self._order and view.shows(self._order):
            self._order = None
        if game.confirmed == len(game.moves) and view.shows(game.board):
            self.standing, self._restores = chess.BaseBoard(game.board.board_fen()), False

    def goal(self, game: GameState, setback: chess.Board | None) -> chess.BaseBoard | None:
        if board := self._order or setback or (game.board if self._restores else None):
            return chess.BaseBoard(board.board_fen())
        due = game.expected
        if due and game.confirmed == len(game.moves) == due.ply - 1:
            board = game.board.copy(stack=False)
            board.push_uci(due.uci)
            return chess.BaseBoard(board.board_fen())
        return None


def placement_after(board: chess.BaseBoard, steps: list[Step]) -> chess.BaseBoard:
    """Once the robot has done its part, and a person what was first asked."""
    pieces = {chess.square_name(square): piece for square, piece in board.piece_map().items()}
    for step in steps:
        if isinstance(step, Carry):
            pieces.pop(step.origin, None)
            pieces[step.target] = step.piece
        if isinstance(step, Ask):
            for square, _ in step.remove:
                del pieces[chess.square_name(square)]
            pieces |= {chess.square_name(square): piece for square, piece in step.put}
            break
    after = chess.BaseBoard.empty()
    after.set_piece_map({at: pieces[n] for at, n in enumerate(chess.SQUARE_NAMES) if n in pieces})
    return after
