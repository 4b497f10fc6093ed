import chess
import numpy as np
import pytest

from edge.games.chess.positions import Position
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
