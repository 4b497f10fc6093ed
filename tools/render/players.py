"""Two players who act out a game in a script, and the truth about what they played."""

from dataclasses import dataclass

import chess

from tools.render.script import Script


@dataclass(frozen=True)
class Played:
    line: tuple[str, ...]  # the game up to and including this move
    left_t: float | None  # when the hand had left; None if the move was not in view


class Players:
    def __init__(self, script: Script, board: chess.Board) -> None:
        self.script, self.board = script, board
        self.played: list[Played] = []  # moves that were later taken back too

    @property
    def moves(self) -> list[str]:
        return [move.uci() for move in self.board.move_stack]

    def play(self, move: chess.Move) -> None:
        """In one visit of the hand."""
        side = self.board.turn
        self.script.carry(side, move.from_square, self._landing(move), self._after(move))
        self._done(move)

    def play_in_steps(self, move: chess.Move, pause: float, other_first: bool = False) -> None:
        """Castling, a capture or a promotion as two visits of the hand, `pause` seconds apart."""
        board, script, side = self.board, self.script, self.board.turn
        steps: list[tuple[chess.Square | None, chess.Square | None]]
        steps = [(move.from_square, move.to_square)]
        if board.is_castling(move):
            rank, short = chess.square_rank(move.from_square), board.is_kingside_castling(move)
            steps.append((chess.square(7 * short, rank), chess.square(3 + 2 * short, rank)))
        elif move.promotion:
            steps.append((None, move.to_square))
            other_first = False
        elif board.is_en_passant(move):
            steps.append((move.to_square ^ 8, None))
        else:
            steps.append((move.to_square, None))
            other_first = True
        first, second = steps[::-1] if other_first else steps
        script.carry(side, *first)
        script.leave(side)
        script.wait(pause)
        script.carry(side, *second, self._after(move))
        self._done(move)

    def play_by_way_of(self, move: chess.Move, square: chess.Square, pause: float) -> None:
        """The piece is held on another square first."""
        side = self.board.turn
        self.script.carry(side, move.from_square, square)
        self.script.wait(pause)
        self.script.carry(side, square, move.to_square, self._after(move))
        self._done(move)

    def play_unseen(self, moves: list[chess.Move]) -> None:
        self.script.spell("blocked", 2)
        self.script.wait(1)
        for move in moves:
            self.board.push(move)
            self.played.append(Played(tuple(self.moves), None))
        self.script.cut_to(self.board)
        self.script.wait(1.5)

    def take_back(self) -> None:
        move = self.board.pop()
        self.script.carry(self.board.turn, self._landing(move), move.from_square, self.board)
        self.script.leave(self.board.turn)

    def blunder_and_mend(self, move: chess.Move, pause: float) -> None:
        """An illegal move, and its undoing."""
        side = self.board.turn
        self.script.carry(side, move.from_square, move.to_square)
        self.script.leave(side)
        self.script.wait(pause)
        self.script.carry(side, move.to_square, move.from_square, self.board)
        self.script.leave(side)

    def hover(self, square: chess.Square, seconds: float) -> None:
        self.script.reach(self.board.turn, square, height=0.6)
        self.script.wait(seconds)
        self.script.leave(self.board.turn)

    def adjust(self, square: chess.Square) -> None:
        self.script.carry(self.board.turn, square, square)
        self.script.leave(self.board.turn)

    def knock_over(self, square: chess.Square, seconds: float) -> None:
        """The piece rolls off the board, and is put back."""
        side = self.board.turn
        self.script.carry(side, square, None)
        self.script.leave(side)
        self.script.wait(seconds)
        self.script.carry(side, None, square, self.board)
        self.script.leave(side)

    def _landing(self, move: chess.Move) -> chess.Square:
        king = self._after(move).king(self.board.turn)
        return king if king is not None and self.board.is_castling(move) else move.to_square

    def _after(self, move: chess.Move) -> chess.Board:
        after = self.board.copy(stack=False)
        after.push(move)
        return after

    def _done(self, move: chess.Move) -> None:
        left_t = self.script.leave(self.board.turn)
        self.board.push(move)
        self.played.append(Played(tuple(self.moves), left_t))
