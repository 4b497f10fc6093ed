from functools import reduce

import chess
import numpy as np
import pytest

from edge.events import GameStarted
from edge.games.chess.positions import Position
from edge.games.chess.scorer import Scorer
from edge.state import GameState
from tools.render.chess_scene import random_move


@pytest.mark.parametrize("seed", range(4))
def test_what_is_known_without_a_board_agrees_with_the_board(seed):
    rng = np.random.default_rng(seed)
    position = Position(chess.Board.from_chess960_pos(seed * 200) if seed % 2 else chess.Board())
    while position.depth < 60 and position.options.moves:
        for after in map(position.after, position.options.moves):
            known = after.key, after.is_lawful
            afresh = Position(after.board)
            assert known == (afresh.key, afresh.is_lawful)
        position = position.after(random_move(rng, position.board))


def test_a_very_long_game_is_taken_up():
    started = GameStarted("long", chess.STARTING_FEN, "standard", "standard")
    moves = ("g1f3", "g8f6", "f3g1", "f6g8") * 150
    told = Scorer.taking_up(GameState(started, started.fen, moves=moves), False, None).record.told
    assert (told.depth, told.board.board_fen()) == (600, chess.STARTING_BOARD_FEN)


def test_the_end_of_a_very_long_line_can_be_asked_about_first():
    moves = map(chess.Move.from_uci, ("g1f3", "g8f6", "f3g1", "f6g8") * 150)
    root = Position(chess.Board())
    assert reduce(Position.after, moves, root).key == root.key
