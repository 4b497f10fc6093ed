"""Commands and restarts, on the demo's stills through the real pipeline."""

import chess
import numpy as np
import pytest

from edge import commands, events, pipeline
from edge.capture.source import Frame
from edge.errors import CommandError
from edge.games.chess.game import ChessGame, Setup
from edge.games.chess.pgn import Scoresheet
from edge.inbox import MAX_WAITING, Inbox, parse
from edge.log import EventLog
from tests.support import main_line, of_type, pgn_games


class Sitting:
    def __init__(self, stills):
        self.stills, self.log, self.inbox = stills, EventLog("club"), Inbox()
        self.game, self.ply = ChessGame(), 0

    def show(self, *plies):
        for self.ply in plies:
            frames = [Frame(self.log.t + t, self.stills[self.ply]) for t in (1, 2)]
            pipeline.play(frames, self.game, self.log, self.inbox)

    def order(self, name, **arguments):
        outcome = self.inbox.submit(parse(name, arguments))
        self.show(self.ply, self.ply)
        outcome.result(0)

    def restart(self):
        setup = Setup(
            calibration=self.game.calibration, memory=self.game.memory, name_game="later-{}".format
        )
        self.game = ChessGame(setup)
        self.log.tell(*self.game.resume(self.log.state))

    @property
    def moves(self):
        return list(self.log.state.game.moves)

    def pgn(self, game_id="game-1"):
        return pgn_games(Scoresheet.of(self.log.game(game_id)).pgn())


@pytest.fixture
def table(demo_stills):
    sitting = Sitting(demo_stills)
    sitting.show(*range(5))
    return sitting


@pytest.mark.parametrize(
    "view", [lambda p: p, np.rot90, np.fliplr], ids=["as is", "turned", "mirrored"]
)
def test_a_restart_before_every_ply_changes_nothing(demo_stills, demo_moves, view):
    table = Sitting([np.ascontiguousarray(view(still)) for still in demo_stills])
    for ply in range(len(demo_stills)):
        table.show(ply)
        table.restart()
    assert main_line(table.pgn()[0]) == demo_moves


def test_a_correction_holds_against_the_camera(table, demo_moves):
    table.order("correct", ply=4, move="d6")
    table.show(4, 4)
    assert table.moves == [*demo_moves[:3], "d7d6"]
    table.order("correct", moves=["e4", "Nf6", "e5", "d5"])
    table.show(5, 6)
    assert table.moves == demo_moves[:6]


def test_a_take_back_by_command_waits_for_the_pieces(table, demo_moves):
    table.order("take_back", plies=2)
    assert table.moves == demo_moves[:2]
    table.show(3, 2)
    assert table.moves == demo_moves[:2]
    table.show(3, 4, 5)
    assert table.moves == demo_moves[:5]


def test_a_position_that_is_set_starts_a_linked_part(table, demo_moves):
    fen = table.log.state.game.board.fen().replace("KQkq", "Kk")
    table.order("set_position", fen=fen)
    table.show(5, 6)
    first, second = table.pgn()
    assert (main_line(first), main_line(second)) == (demo_moves[:4], demo_moves[4:6])
    assert second.headers["FEN"] == fen


def test_a_finished_game_can_be_mended_and_reopened(table, demo_moves):
    table.order("result", result="1-0")
    table.show(5)
    table.order("players", white="Next")
    table.order("players", white="Ann", game_id="game-1")
    table.order("correct", move="d6")
    (game,) = table.pgn()
    assert (game.headers["White"], game.headers["Result"], main_line(game)[3:]) == (
        "Ann",
        "1-0",
        ["d7d6"],
    )
    table.show(3)
    table.order("take_back")
    table.show(4, 5)
    assert (table.moves, table.pgn()[0].headers["Result"]) == (demo_moves[:5], "*")
    table.show(0)
    assert table.log.state.game.tags == {"White": "Next"}


def test_a_correction_into_and_out_of_mate(table):
    table.order("correct", moves=["f3", "e5", "g4", "Qh4#"])
    assert table.log.state.game.ended.result == "0-1"
    table.order("correct", moves=["e4", "Nf6", "e5", "d5"])
    table.show(5)
    assert (len(table.moves), table.log.state.game.ended) == (5, None)


def test_a_new_game_from_the_board(table, demo_moves):
    table.show(5, 6)
    table.order("new_game", from_board=True)
    table.show(7, 8)
    started = table.log.state.game.started
    assert (started.game_id, started.start, table.moves) == ("game-2", "camera", demo_moves[6:8])


def test_a_refused_command_changes_nothing(table):
    seq = table.log.state.seq
    for name, arguments in [
        ("correct", {"ply": 1, "move": "d4"}),  # the later e4-e5 would be illegal
        ("correct", {"ply": 9, "move": "e4"}),
        ("correct", {"move": "0000"}),
        ("take_back", {"plies": 0}),
        ("answer", {"choice": "allow"}),
        ("set_position", {"fen": "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"}),
    ]:
        with pytest.raises(CommandError):
            table.order(name, **arguments)
    assert table.log.state.seq == seq


def test_the_board_was_set_up_again_while_it_was_off(table, demo_moves):
    table.show(5, 6, 7, 8)
    table.restart()
    table.show(0, 1)
    assert main_line(table.pgn()[0]) == demo_moves[:8]
    assert of_type(table.log.after(0), events.GameStarted)[-1].fen == chess.STARTING_FEN
    assert main_line(table.pgn("later-1")[0]) == demo_moves[:1]


def test_too_many_commands_are_refused_at_once():
    inbox = Inbox()
    outcomes = [inbox.submit(commands.TakeBack()) for _ in range(MAX_WAITING + 1)]
    assert [outcome.done() for outcome in outcomes[-2:]] == [False, True]
