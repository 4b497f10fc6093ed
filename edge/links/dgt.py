"""The table as a DGT board."""

import zlib
from collections import deque
from contextlib import closing, suppress

import chess

from edge.capture.source import Frame, Outage
from edge.commands import OpponentMove
from edge.daemon import Daemon
from edge.errors import CommandError
from edge.games.chess.game import ChessGame
from edge.games.chess.mends import parse_move
from edge.links.dgt_positions import Positions
from edge.log import EventLog
from edge.state import GameState
from firmware_bridge.dgt import BAUD, Board, ClockText, Lights, Times
from firmware_bridge.port import Port

NAME = "dgt"
POLL_S = 0.02


class DgtLink:
    def __init__(self, daemon: Daemon, table: ChessGame) -> None:
        self._daemon, self._table, self._positions = daemon, table, Positions(table)
        self._port = Port(str(daemon.config.dgt.port), BAUD, make_pty=True)
        self._due: deque[chess.BaseBoard] = deque(maxlen=64)
        self.times: Times | None = None  # from a real clock
        self._shown: tuple[GameState, str] | None = None  # by the client, in that game

    def tap(self, tick: Frame | Outage) -> None:
        game = self._daemon.log.state.game
        self._due.extend(self._positions.due(game))
        if game and self._shown:
            then, uci = self._shown
            is_next = game.id == then.id and game.moves in (then.moves, (*then.moves, uci))
            self._table.expect(uci if is_next else None)

    def serve(self, log: EventLog) -> None:
        number = zlib.crc32(log.table.encode()) % 16383 + 1
        board = Board(self._port, number, allow_shutdown=self._daemon.config.dgt.allow_shutdown)
        with closing(self._port) as port:
            while not log.is_closed:
                while self._due:
                    board.start_from(self._due.popleft())
                board.set_times(self.times)
                for sign in board.poll(POLL_S):
                    self._heed(sign, log.state.playing)
                trouble = port.trouble and f"The DGT port {port.trouble}."
                log.report(NAME, trouble, f"A DGT board is offered on {port.path}.")

    def _heed(self, sign: ClockText | Lights, game: GameState | None) -> None:
        """A client shows its engine's move on the clock or the LEDs, among much else."""
        if not (game and (move := _move_in(sign, game.board))):
            return
        if OpponentMove.name in self._daemon.offers:
            ply = len(game.moves) + 1
            self._daemon.inbox.submit(OpponentMove(move.uci(), ply, game_id=game.id))
        elif not self._daemon.config.play.opponent:
            self._shown = game, move.uci()


def _move_in(sign: ClockText | Lights, board: chess.Board) -> chess.Move | None:
    with suppress(CommandError, ValueError, IndexError):
        if isinstance(sign, Lights):
            return board.find_move(sign.squares[0], sign.squares[1])
        # The move may follow its number, and its squares may stand apart.
        return parse_move(board, sign.text.rpartition(".")[2].replace(" ", ""))
    return None
