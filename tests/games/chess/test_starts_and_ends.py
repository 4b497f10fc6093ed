"""Games that start and end by themselves, in composed video."""

import chess
import numpy as np
import pytest

from edge import events, pipeline, values
from edge.commands import Answer
from edge.games.chess.game import ChessGame, Setup
from edge.inbox import Inbox
from edge.log import EventLog
from tests.support import main_line, of_type, only_game, recorded_games

MIDDLE = "r1bq1rk1/pp3ppp/2n2n2/3p4/3P4/2N2N2/PP3PPP/R2Q1RK1 b - - 0 1"
SHUFFLED = "nbrkbqrn/pppppppp/8/8/8/8/PPPPPPPP/NBRKBQRN w KQkq - 0 1"


@pytest.mark.parametrize("quarters", range(4))
def test_setting_up_makes_no_moves_whichever_way_the_board_faces(scene, quarters):
    untidy = chess.BaseBoard("r1bqkbnr/pp1ppppp/2n5/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R")
    game = scene(standing=chess.BaseBoard.empty(), azimuth=quarters * np.pi / 2)
    game.becomes(untidy)
    game.shifts("f3g1 c6b8 c5c7 e4e2")
    game.plays("d4 d5")
    entries = game.record()
    assert [move.uci for move in of_type(entries, events.Move)] == game.moves
    assert [started.start for started in of_type(entries, events.GameStarted)] == ["standard"]


def test_two_pieces_swapped_in_the_set_up(scene):
    game = scene("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKNBR w KQkq - 0 1")
    game.plays("e4 e5 Ng3 d5 exd5")
    entries = game.record()
    assert [move for part in recorded_games(entries) for move in main_line(part)] == game.moves
    assert "other way round" in of_type(entries, events.PositionSet)[0].reason


def test_mate_ends_the_game_and_analysis_adds_nothing(scene):
    game = scene()
    game.plays("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#")
    game.script.wait(1)
    game.shifts("f7h5 f6g8 g7g6 h5f3")
    recorded = only_game(game.record())
    assert (main_line(recorded), recorded.headers["Result"]) == (game.moves, "1-0")


def test_stalemate_is_a_draw(scene):
    fen = "7k/8/6K1/8/8/8/5Q2/8 w - - 0 60"
    game = scene(fen)
    game.plays("Qf7")
    (ended,) = of_type(game.record(fen), events.GameEnded)
    assert (ended.result, ended.reason) == ("1/2-1/2", "stalemate")


@pytest.mark.parametrize(
    ("trips", "result"), [("e1e4 e8d5", "1-0"), ("e8e5 e1d4", "0-1"), ("e1e4 e8e5", "1/2-1/2")]
)
def test_kings_in_the_centre_give_the_result(scene, trips, result):
    game = scene()
    game.plays("c4 c5 Nc3")
    game.shifts(trips)
    recorded = only_game(game.record())
    assert (main_line(recorded), recorded.headers["Result"]) == (game.moves, result)
    assert "Illegal" not in str(recorded)


def test_sweeping_the_pieces_off_ends_the_game(scene):
    game = scene()
    game.plays("e4 e5")
    game.becomes(chess.BaseBoard.empty())
    game.script.wait(2)
    entries = game.record()
    assert of_type(entries, events.GameEnded)[0].reason == "the board was cleared"
    assert main_line(only_game(entries)) == game.moves


def test_putting_the_pieces_back_loses_nothing_and_starts_the_next_game(scene):
    game = scene()
    game.plays("e4 e5 Nf3 Nc6 Bb5 a6")
    first = game.moves
    game.shifts("a6a7 f3g1 c6b8 b5f1 e5e7 e4e2")
    game.board.reset()
    game.plays("d4 Nf6")
    assert list(map(main_line, recorded_games(game.record()))) == [first, game.moves]


def test_a_rematch_with_the_colours_changed_round(scene):
    game = scene()
    game.plays("e4 e5 Nf3 Nc6")
    game.becomes(chess.BaseBoard(chess.STARTING_BOARD_FEN[::-1]))
    game.shifts("e7e5 e2e4 f7f5")
    entries = game.record()
    assert list(map(main_line, recorded_games(entries))) == [game.moves, ["d2d4", "d7d5", "c2c4"]]
    assert len({started.game_id for started in of_type(entries, events.GameStarted)}) == 2


@pytest.mark.parametrize(("choice", "plies"), [("allow", 3), ("refuse", 4), (None, 4)])
def test_in_a_tournament_a_take_back_waits_for_the_arbiter(scene, choice, plies):
    game, log, commands = scene(), EventLog("test"), Inbox()
    game.plays("e4 e5 Nf3 Nc6")
    played = game.moves
    game.take_back()
    answer_t = game.script.t + 0.7

    def frames():
        for frame in game.frames(tail=1.5):
            if choice and frame.t > answer_t:
                commands.submit(Answer(choice))
            yield frame

    pipeline.play_out(frames(), ChessGame(Setup(tournament=True)), log, commands)
    log.close()
    assert [prompt.choices for prompt in of_type(log.follow(), events.Prompt)] == [
        ("allow", "refuse")
    ]
    assert main_line(only_game(log.follow())) == played[:plies]


@pytest.mark.parametrize("is_given", [True, False])
def test_chess960_with_its_castling(scene, is_given):
    game = scene(standing=chess.Board(SHUFFLED, chess960=True))
    game.board = chess.Board(SHUFFLED, chess960=True)
    game.plays("d4 d5 O-O-O Ng6")
    log = EventLog("test")
    pipeline.play_out(
        game.frames(), ChessGame(Setup(values.fen(SHUFFLED) if is_given else None)), log
    )
    log.close()
    recorded = only_game(log.follow())
    assert (recorded.headers["Variant"], recorded.headers["FEN"]) == ("Chess960", SHUFFLED)
    assert main_line(recorded) == ["d2d4", "d7d5", "d1c1", "h8g6"]


def test_a_start_in_mid_game_is_read_by_camera(scene):
    game = scene(MIDDLE)
    game.plays("Bg4 h3 Bxf3 Qxf3")
    entries = game.record()
    (started,) = of_type(entries, events.GameStarted)
    assert (started.start, started.fen) == ("camera", MIDDLE)
    assert main_line(only_game(entries)) == game.moves


def test_a_position_with_no_move_is_no_game(scene):
    game = scene(MIDDLE)
    game.hover(chess.E4, 1)
    game.shifts("a7e5")
    assert not of_type(game.record(), events.GameEvent)
