from types import SimpleNamespace

import chess

from edge.events import GameEnded, GameStarted
from edge.links.dgt_positions import Positions
from edge.state import GameState


def test_a_game_that_ends_is_shown_to_its_last_move():
    positions = Positions(SimpleNamespace(calm_view=lambda _: None, is_move_unfinished=False))
    started = GameStarted("game", chess.STARTING_FEN, "standard", "standard")
    game = GameState(started, started.fen, moves=("f2f3", "e7e5", "g2g4", "d8h4"), confirmed=3)
    assert list(positions.due(game)) == [game.board_at(3)]
    ended = game.after(GameEnded("game", "0-1", "checkmate"))
    assert list(positions.due(ended)) == [game.board]
    assert not list(positions.due(ended))
