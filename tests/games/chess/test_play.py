"""What players do with their hands, in composed video."""

import chess
import pytest

from edge import events
from edge.games.chess.pgn import ORDER_UNKNOWN
from tests.support import main_line, of_type, only_game, recorded_games

CASTLING = "r3k2r/pppq1ppp/2n2n2/3pp3/3PP3/2N2N2/PPPQ1PPP/R3K2R w KQkq - 0 9"
PROMOTING = "8/1P3ppk/7p/8/8/8/5PPP/6K1 w - - 0 40"


def told(entries):
    return [move.uci for move in of_type(entries, events.Move)]


def test_hovering_resting_and_adjusting_make_no_move(scene):
    game = scene()
    game.plays("e4")
    game.hover(chess.D4, 3)
    game.adjust(chess.E7)
    game.plays("e5")
    assert told(game.record()) == game.moves


def test_a_resting_arm_does_not_stall_the_rest_of_the_board(scene):
    game = scene()
    game.plays("e4")
    game.script.reach(chess.WHITE, chess.H2)
    game.plays("a6")
    game.script.wait(1)
    withdrawn_t = game.script.t
    game.script.leave(chess.WHITE)
    entries = game.record()
    assert told(entries) == game.moves
    assert all(each.t < withdrawn_t for each in entries if isinstance(each.event, events.Move))


def test_a_piece_held_on_the_way_makes_one_move(scene):
    game = scene()
    game.play_by_way_of(game.san("e4"), chess.E3, 1)
    game.play_by_way_of(game.san("Nf6"), chess.H6, 2.5)
    assert told(game.record()) == game.moves


def test_replies_before_the_other_hand_has_gone(scene):
    game = scene()
    for san in ["e4", "d5", "exd5", "Qxd5", "Nc3", "Qa5"]:
        game.play(game.san(san))
        game.script.wait(-0.3)
    game.script.wait(0.5)
    assert told(game.record()) == game.moves


@pytest.mark.parametrize("rook_first", [False, True])
def test_slow_castling_is_one_move_and_no_rook_move_is_confirmed(scene, rook_first):
    game = scene(CASTLING)
    game.play_in_steps(game.san("O-O"), 2, rook_first)
    castled_t = game.script.changes[-1].t
    game.play_in_steps(game.san("O-O-O"), 2, rook_first)
    entries = game.record(CASTLING)
    assert main_line(only_game(entries)) == ["e1g1", "e8c8"]
    assert min(each.t for each in entries if isinstance(each.event, events.Confirmed)) > castled_t
    assert not of_type(entries, events.Takeback)


def test_captures_in_two_steps(scene):
    game = scene()
    game.plays("e4 a6 e5 d5")
    game.play_in_steps(game.san("exd6"), 1.5)
    game.play_in_steps(game.san("Qxd6"), 1.5)
    assert told(game.record()) == game.moves


@pytest.mark.parametrize("san", ["b8=Q", "b8=N", "b8=R", "b8=B"])
def test_promotion_to_the_piece_that_is_seen(scene, san):
    game = scene(PROMOTING)
    game.play_in_steps(game.san(san), 1)
    game.plays("g6")
    assert main_line(only_game(game.record(PROMOTING))) == game.moves


@pytest.mark.parametrize(("next_move", "promotion"), [("b8b4", "b7b8q"), ("b8c6", "b7b8n")])
def test_a_pawn_left_on_the_last_rank_is_what_it_moves_as(scene, next_move, promotion):
    game = scene(PROMOTING)
    game.shifts(f"b7b8 g7g6 {next_move} g6g5")
    assert main_line(only_game(game.record(PROMOTING))) == [promotion, "g7g6", next_move, "g6g5"]


def test_an_upturned_rook_that_moves_as_a_queen_is_one(scene):
    game = scene(PROMOTING)
    game.plays("b8=R g6")
    game.shifts("b8e5 g6g5")
    assert main_line(only_game(game.record(PROMOTING))) == ["b7b8q", "g7g6", "b8e5", "g6g5"]


def test_history_overrules_a_piece_that_looks_like_another(scene):
    game = scene(standing=chess.BaseBoard("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBPR"))
    game.shifts("g1f3 d7d5 f3e5 b8c6 e5c6")
    assert told(game.record()) == ["g1f3", "d7d5", "f3e5", "b8c6", "e5c6"]


def test_six_plies_behind_a_blocked_view_are_recovered(scene):
    game = scene()
    game.plays("e4 e5")
    board = game.board.copy()
    game.play_unseen([board.push_san(san) for san in ["Nf3", "Nc6", "Bc4", "Bc5", "c3", "Nf6"]])
    game.plays("d4")
    recorded = only_game(game.record())
    assert recorded.end().board().board_fen() == game.board.board_fen()
    assert sorted(main_line(recorded)) == sorted(game.moves)
    assert ORDER_UNKNOWN in str(recorded).replace("\n", " ")


def test_a_long_gap_goes_on_as_a_linked_part(scene):
    game = scene()
    game.plays("e4 e5")
    for san in [
        "Nf3",
        "Nc6",
        "Bb5",
        "a6",
        "Ba4",
        "Nf6",
        "O-O",
        "Be7",
        "Re1",
        "b5",
        "Bb3",
        "d6",
        "c3",
        "O-O",
        "h3",
        "Bb7",
    ]:
        game.board.push_san(san)
    game.becomes(game.board)
    game.plays("d4 Re8 Nbd2")
    entries = game.record()
    first, second = recorded_games(entries)
    assert (main_line(first), main_line(second)) == (game.moves[:2], game.moves[-3:])
    assert second.end().board().occupied_co == game.board.occupied_co
    assert (first.headers["GameId"], second.headers["Part"]) == (second.headers["GameId"], "2")
    assert "unsure" in [status.state for status in of_type(entries, events.Status)]


def test_take_backs_leave_the_final_line_and_keep_the_other(scene):
    game = scene()
    game.plays("e4 e5 Nf3 Nc6")
    game.take_back()
    game.take_back()
    game.plays("f4 exf4")
    entries = game.record()
    assert main_line(only_game(entries)) == game.moves
    assert of_type(entries, events.Takeback)[-1].moves == ("e2e4", "e7e5")
    assert "2. Nf3 Nc6" in str(only_game(entries))


def test_an_illegal_move_is_named_and_the_game_goes_on(scene):
    game = scene()
    game.plays("e4 f5 Qh5+")
    game.blunder_and_mend(chess.Move.from_uci("a7a6"), 1)
    game.plays("g6")
    entries = game.record()
    (illegal,) = of_type(entries, events.IllegalPosition)
    assert "Black is still in check" in illegal.reason
    assert set(illegal.squares) == {"a7", "a6"}
    assert main_line(only_game(entries)) == game.moves


def test_an_illegal_move_that_nobody_notices(scene):
    game = scene()
    game.plays("e4 e5")
    game.shifts("g1g3 d7d5 g3h5 d5e4")
    entries = game.record()
    assert "knight cannot go from g1 to g3" in of_type(entries, events.IllegalPosition)[0].reason
    assert list(map(main_line, recorded_games(entries))) == [game.moves, ["d7d5", "g3h5", "d5e4"]]


def test_a_piece_knocked_over_and_pieces_beside_the_board_make_no_move(scene):
    game = scene()
    game.plays("e4 d5 exd5 Qxd5")
    game.knock_over(chess.G1, 2)
    game.plays("Nc3")
    assert told(game.record()) == game.moves
