"""Where the pieces stand and where they should: what the robot is to do, if anything."""

import chess

from edge import commands
from edge.commands import Command
from edge.errors import CommandError
from edge.games.chess.view import View
from edge.state import GameState


class Errand:
    """Positions come from the confirmed record and from plans, never from a reading."""

    def __init__(self) -> None:
        self.standing: chess.BaseBoard | None = None  # as last seen or confirmed
        self._order: chess.BaseBoard | None = None
        self._restores = False  # the record was put back by command
        self._game_id, self._confirmed = "", 0
        self._judged: tuple[GameState, View | None] | None = None

    def heed(self, command: Command, game: GameState | None) -> None:
        self._judged = None
        if isinstance(command, commands.ResetBoard):
            if not (game and self.standing):
                raise CommandError("the robot has not seen where the pieces stand")
            self._order = chess.BaseBoard()
        self._restores |= isinstance(command, commands.TakeBack | commands.AskTakeBack)

    def update(self, game: GameState, view: View | None) -> None:
        if (game, view) == self._judged:
            return
        self._judged = game, view
        if game.id != self._game_id:
            self._game_id, self._confirmed, self.standing = game.id, game.confirmed, None
            self._order, self._restores = None, False
        if self._confirmed < game.confirmed == len(game.moves):
            self.standing, self._order = chess.BaseBoard(game.board.board_fen()), None
        self._confirmed = game.confirmed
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
