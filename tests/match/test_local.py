"""Play against an engine or a program, with the player making both sides' moves."""

import shutil
from dataclasses import replace
from itertools import islice

import chess
import numpy as np

from tests.bench import Bench
from tests.support import assert_refused, main_line, saved_game
from tools.evaluate.processes import until
from tools.evaluate.scoring import record
from tools.render.compose import compose, rendered_stills
from tools.render.script import Script

REMOTE = '[play]\nopponent = "remote"\n'
ENGINE = '[play]\nopponent = "engine"\nthink_s = 0.05\n'


def test_the_engine_plays_either_side(bench, stockfish, tmp_path):
    with bench(ENGINE + 'colour = "black"\nlevel = 1') as table:
        table.wait(1)
        for _ in range(3):
            table.copies()
            table.plays(table.board.san(next(iter(table.board.legal_moves))))
        table.copies()
        assert not table.command("resign")
        assert table.game.tags["White"] == "Stockfish level 1"
        until(lambda: saved_game(tmp_path).headers["Result"] == "1-0")
        assert main_line(saved_game(tmp_path)) == [move.uci() for move in table.board.move_stack]
        assert len(table.told("expected_move")) == 4 and not table.told("prompt")


def test_a_crashed_engine_is_started_again(bench, stockfish, tmp_path):
    script = tmp_path / "flaky"
    script.write_text(f'#!/bin/sh\n[ -e "$0.ran" ] && exec {stockfish}\ntouch "$0.ran"\n')
    script.chmod(0o755)
    with bench(ENGINE + f'engine = "{script}"') as table:
        table.wait(1)
        table.plays("e4")
        table.copies()
        assert table.remarked("failed") and not table.log.state.problems


def test_a_missing_engine_is_named(tablesight, tmp_path):
    (tmp_path / "c.toml").write_text(ENGINE + 'engine = "no-such-engine"')
    result = tablesight("run", "--config", tmp_path / "c.toml", "--data-dir", tmp_path)
    assert_refused(result, "there is no program no-such-engine", status=2)


def test_a_move_copied_wrongly_is_mended_before_play_goes_on(bench):
    with bench(REMOTE) as table:
        table.wait(1)
        assert "turn of the player" in table.command("opponent_move", move="e4")
        table.plays("e4")
        assert "no legal move" in table.command("opponent_move", move="e2e4")
        assert "the next ply is 2" in table.command("opponent_move", move="Nf6", ply=4)
        assert not table.command("opponent_move", move="g8f6", ply=2)
        table.plays("Nh6")
        table.wait(3)
        assert table.says("match") == "Move the black knight from h6 to f6."
        table.board.pop()
        table.plays("Nf6")
        table.wait(1)
        assert table.game.moves == ("e2e4", "g8f6") and not table.game.expected
        assert not table.log.state.problems


def test_a_refused_correction_leaves_the_opponents_move(bench):
    with bench(REMOTE) as table:
        table.wait(1)
        table.plays("e4")
        table.command("opponent_move", move="c5")
        assert "no legal move" in table.command("correct", move="e9")
        table.wait(1)
        assert table.game.expected.san == "c5"


def test_kings_that_are_set_up_last_or_left_off_are_no_gesture(bench):
    with bench(REMOTE) as table:
        table.wait(1)
        table.shows(20, e1=None, e8=None, d1=None, a2=None)
        table.nods()
        table.shows(20, e1=None, e8=None)
        table.shows(1)
        assert not table.told("gesture")


def test_a_hand_that_hides_the_second_king_does_not_turn_yes_into_no(chess_set, stage):
    board, rng = chess.Board(), np.random.default_rng(0)
    script = Script(rng, board)
    one_lifted = chess.BaseBoard(board.board_fen().replace("K", "1"))
    for hand_stays in (True, False):
        script.carry(chess.WHITE, chess.E1, None)
        script.leave(chess.WHITE)
        script.wait(0.4)
        script.carry(chess.WHITE, chess.E8, None)
        if not hand_stays:
            script.leave(chess.WHITE)
        script.wait(0.5)
        script.carry(chess.WHITE, None, chess.E8, one_lifted)
        script.leave(chess.WHITE)
        script.carry(chess.WHITE, None, chess.E1, board)
        script.leave(chess.WHITE)
        script.wait(0.7)
    stills = replace(
        rendered_stills(chess_set.studio),
        picture_after=lambda change: chess_set.still(change.after),
    )
    told = [
        entry.event for entry in record(islice(compose(rng, stage, script, stills), 0, None, 3))
    ]
    assert [each.lifted for each in told if each.event_type == "gesture"] == ["both_kings"]


def test_an_expected_rook_move_is_whole_at_once(bench):
    with bench(REMOTE, "r3k2r/pppq1ppp/2n2n2/8/8/2N2N2/PPPQ1PPP/R3K2R w KQkq - 0 1") as table:
        table.wait(1)
        table.plays("a3")
        table.command("opponent_move", move="Rf8")
        table.copies()
        assert table.game.confirmed == 2


def test_gestures_change_sides_take_back_and_resign(bench):
    with bench(REMOTE) as table:
        table.wait(1)
        table.nods()
        assert table.question == "Do you want to play Black?"
        table.nods()
        assert not table.command("opponent_move", move="d4")
        table.copies()
        table.plays("d5")
        table.nods()
        assert table.question == "Take back your move?"
        table.nods()
        assert table.game.moves == ("d2d4",)
        table.wait(3)
        assert table.daemon.chess.hint == "Move the black pawn from d5 to d7."
        table.takes_back()
        table.plays("Nf6")
        table.nods()
        table.declines()
        assert table.question == "Resign?"
        table.nods()
        assert (table.game.moves, table.game.ended.result) == (("d2d4", "g8f6"), "1-0")


def test_the_expected_move_outlasts_a_restart(bench, chess_set, tmp_path):
    with bench(REMOTE) as table:
        table.wait(1)
        table.command("play", colour="black")
        table.command("opponent_move", move="c4")
        table.wait(1)
    shutil.copytree(tmp_path / "data", tmp_path / "again" / "data")
    with Bench(chess_set, tmp_path / "again", REMOTE) as table:
        table.wait(1)
        assert table.copies() == "c4"
        assert table.game.board.turn == chess.BLACK and not table.game.expected
        assert "turn of the player" in table.command("opponent_move", move="e5")
