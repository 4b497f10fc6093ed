"""Whole games with what happens at real tables mixed in at random."""

from collections.abc import Sequence

import chess
import numpy as np
from numpy.random import Generator

from tools.render.chess_scene import random_move
from tools.render.players import Players
from tools.render.script import Script


class Sitting:
    """A third of sittings are blitz, where a reply may start before the other hand has gone."""

    def __init__(self, rng: Generator, board: chess.Board) -> None:
        self._rng, self._blitz = rng, rng.random() < 1 / 3
        self._script = Script(
            rng, board, rng.uniform(0.65, 0.9) if self._blitz else rng.uniform(0.9, 1.4)
        )
        self.players = Players(self._script, board)
        self._lamp, self._shift = 1.0, np.zeros(3)

    def improvise(self, plies: int) -> None:
        """Random moves, made in any manner: for stills that are rendered to order."""
        players, board, rng = self.players, self.players.board, self._rng
        while len(board.move_stack) < plies and any(board.legal_moves):
            self._think()
            chance = rng.random()
            if chance < 0.012 and len(board.move_stack) > 8:
                self._script.wait(1.5)
                for _ in range(rng.integers(1, 3)):
                    players.take_back()
                    self._script.wait(rng.uniform(0.3, 1))
            elif chance < 0.022:
                players.blunder_and_mend(self._illegal_move(), rng.uniform(0.5, 2))
            elif chance < 0.03:
                players.knock_over(self._any_piece(), rng.uniform(0.5, 2))
            elif chance < 0.06:
                players.adjust(self._any_piece())
            elif chance < 0.068:
                self._play_unseen()
            else:
                self._play_somehow(random_move(rng, board))
        self._script.wait(1.5)

    def replay(self, moves: Sequence[chess.Move]) -> None:
        """Given moves, in one visit each: for real stills, which show only whole moves."""
        for move in moves:
            self._think()
            self.players.play(move)
            if self._rng.random() < 0.012 and 8 < len(self.players.moves) < len(moves):
                self._script.wait(2)
                self.players.take_back()
                self._script.wait(1)
                self.players.play(move)
        self._script.wait(1.5)

    def idle(self, seconds: float) -> None:
        """Hands, shadows and changes of light, and no move."""
        while self._script.t < seconds:
            self._disturb(self._rng.uniform(0, 0.1))
            self._script.wait(self._rng.uniform(1, 6))

    def _think(self) -> None:
        rng = self._rng
        overlap = self._blitz and self.players.played and rng.random() < 0.35
        self._script.wait(
            -rng.uniform(0, 0.25) if overlap else rng.uniform(0.2, 1 if self._blitz else 2.5)
        )
        self._disturb(rng.random())

    def _disturb(self, chance: float) -> None:
        rng, script = self._rng, self._script
        if chance < 0.065:
            self.players.hover(int(rng.integers(64)), rng.uniform(0.2, 3))
        elif chance < 0.08:
            script.spell("shadow", rng.uniform(0.8, 3), rng.uniform(0.2, 0.5))
        elif chance < 0.095:
            lamp = rng.uniform(0.45, 1.2)
            script.spell("lamp", rng.uniform(0.03, 0.6), lamp / self._lamp)
            self._lamp = lamp
        elif chance < 0.102:
            shift = rng.uniform(-1, 1, 3) * [0.4, 0.4, 4]
            script.spell("nudge", rng.uniform(0.1, 0.5), *(shift - self._shift))
            self._shift = shift

    def _play_somehow(self, move: chess.Move) -> None:
        players, board, rng = self.players, self.players.board, self._rng
        special = board.is_castling(move) or board.is_en_passant(move) or move.promotion
        others = [
            other.to_square
            for other in board.generate_legal_moves(
                chess.BB_SQUARES[move.from_square], ~board.occupied
            )
            if other != move and not board.is_castling(other)
        ]
        if rng.random() < (0.6 if special else 0.15 * board.is_capture(move)):
            players.play_in_steps(move, rng.uniform(0, 0.8), other_first=rng.random() < 0.3)
        elif others and not special and rng.random() < 0.05:
            players.play_by_way_of(move, int(rng.choice(others)), rng.uniform(0.2, 1.2))
        else:
            players.play(move)

    def _play_unseen(self) -> None:
        """Two or three plies of different pieces, so that the pictures can tell what was played."""
        board = self.players.board.copy()
        moves: list[chess.Move] = []
        for _ in range(self._rng.integers(2, 4)):
            if not any(board.legal_moves):
                break
            move = random_move(self._rng, board)
            if any(
                {move.from_square, move.to_square} & {m.from_square, m.to_square} for m in moves
            ):
                break
            moves.append(move)
            board.push(move)
        self._script.wait(1)
        self.players.play_unseen(moves)

    def _any_piece(self) -> chess.Square:
        return int(self._rng.choice(list(self.players.board.piece_map())))

    def _illegal_move(self) -> chess.Move:
        board = self.players.board
        own, empty = (
            chess.SquareSet(board.occupied_co[board.turn]),
            ~chess.SquareSet(board.occupied),
        )
        while True:
            move = chess.Move(int(self._rng.choice(list(own))), int(self._rng.choice(list(empty))))
            if not any(board.generate_legal_moves(1 << move.from_square, 1 << move.to_square)):
                return move
