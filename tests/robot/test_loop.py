"""The robot under the camera's eye: a simulated machine on a pty moves the rendered pieces."""

import json
import shutil
import time
from contextlib import contextmanager
from dataclasses import asdict, replace

import chess
import chess.engine
import cv2
import numpy as np
import pytest

from edge.capture.source import Frame
from edge.robot import guard
from edge.robot.store import RobotStore
from edge.storage import DataDir
from tests.bench import STEP_S, Bench
from tests.lichess.test_play import settings as online
from tests.support import main_line, saved_game
from tools.evaluate.processes import until
from tools.lichess.server import Lichess
from tools.robot.rig import simulate
from tools.robot.scene import RobotScene
from tools.robot.table import Build

READY, MOVING = "The robot is ready.", "The robot is moving."
MAGNET = Build(magnet=True, base=20)
REMOTE = '[play]\nopponent = "remote"'
PROMOTION = "r3k2r/ppp2ppp/2n5/8/3p4/2N5/PpP1PPPP/4K2R w Kkq - 0 1"


def settings_of(rig, folder, feed):
    """Also teaches the corners."""
    RobotStore(DataDir(folder / "data")).teach(rig.geometry)
    quick = replace(rig.settings, travel_feed=feed, carry_feed=feed, lift_feed=30_000)
    keys = {key: value for key, value in asdict(quick).items() if value and type(value) is not dict}
    keys |= {"grip_time": 0, "park": [-450, -5, -10]}
    return "[robot]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


@pytest.fixture
def robot(bench, chess_set, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "LATE_S", 60)  # real seconds, which a busy machine may take

    @contextmanager
    def start(build=MAGNET, feed=30_000, play=REMOTE, fen=None):
        with simulate(tmp_path / "robot", "grbl", build, speed=0) as rig:
            scene = RobotScene(chess_set.studio, rig.table)
            rig.table.arrange(chess.Board(fen or chess.STARTING_FEN))

            def film():
                rig.firmware.advance(STEP_S)
                return scene.picture()

            def show(pieces, seconds=1):
                rig.table.arrange(pieces)
                table.wait(seconds)

            with bench(settings_of(rig, tmp_path, feed) + play, fen) as table:
                table.camera, table.show, table.scene = film, show, scene
                table.wait(1)
                yield table, rig
            assert not rig.table.problems

    return start


def arm(table):
    assert not table.command("go")
    table.until(lambda: table.says("robot") == MOVING)
    table.until(lambda: table.says("robot") == READY)


def order(table, san):
    assert not table.command("opponent_move", move=san)
    table.board.push_san(san)


def replies(table, san):
    order(table, san)
    table.until(lambda: table.game.confirmed == len(table.board.move_stack))


def stays_still(table, rig, seconds=3):
    def is_at_rest():
        head = rig.table.head
        for _ in range(6):
            table.tick()
            time.sleep(0.02)
        return head == rig.table.head

    table.until(is_at_rest)
    head = rig.table.head
    table.wait(seconds)
    return rig.table.head == head


def test_it_waits_for_go_then_captures_takes_back_and_resets(robot):
    with robot() as (table, rig):
        table.plays("e4")
        order(table, "d5")
        table.wait(3)
        assert not rig.firmware.received and table.question == "May the robot move?"
        assert not table.command("graveyard")
        arm(table)
        table.until(lambda: table.game.confirmed == 2)
        table.plays("Nc3")
        replies(table, "dxe4")
        assert not table.command("ask_take_back")
        table.wait(3)
        assert "until you say go" in table.says("robot")
        table.command("go")
        table.board.pop(), table.board.pop()
        table.until(lambda: rig.table.placement().board_fen() == table.board.board_fen())
        table.until(lambda: table.says("robot") == READY)
        table.wait(2)
        table.plays("Nf3")
        replies(table, "dxe4")
        assert not table.command("reset_board")
        table.until(lambda: len(table.told("game_started")) == 2)
        assert rig.table.placement() == chess.BaseBoard()
        assert table.told("game_ended") and not table.question


def test_with_no_known_slot_a_person_takes_the_captured_piece(robot):
    with robot() as (table, rig):
        assert table.question == "Are the slots beside the board all empty?"
        table.declines()
        table.nods()
        table.until(lambda: table.says("robot") == READY)
        table.plays("e4")
        replies(table, "d5")
        table.plays("a3")
        order(table, "dxe4")
        table.until(lambda: "take the white pawn off e4" in table.says("robot"))
        rig.table.put(4, 3, None)
        table.until(lambda: table.game.confirmed == 4)


@pytest.mark.parametrize("build", [MAGNET, Build()], ids=["magnet", "gripper"])
def test_a_hand_a_frozen_camera_and_stop_each_hold_it_in_mid_step(robot, build):
    with robot(build, feed=4000 if build.magnet else 8000) as (table, rig):
        arm(table)
        table.plays("e3")
        table.scene.hand = chess.E4
        table.wait(1)
        order(table, "Nf6")
        assert stays_still(table, rig) and not rig.table.carried
        table.scene.hand = None
        table.until(lambda: rig.table.carried)
        assert not table.remarked("waits for a hand")
        table.scene.hand = chess.C4
        assert stays_still(table, rig) and "hand" in table.says("robot") and rig.table.carried
        table.command("stop")
        table.scene.hand = None
        assert stays_still(table, rig) and "stopped" in table.says("robot")
        table.is_frozen = True
        table.wait(3)
        table.command("go")
        assert stays_still(table, rig) and "no new picture" in table.says("robot")
        assert rig.table.carried
        table.is_frozen = False
        table.until(lambda: table.game.confirmed == 2)


@pytest.mark.parametrize("fault", ["alarm", "reset", "correction", "moved board"])
def test_a_fault_disarms_it_until_a_person_says_go(robot, fault):
    with robot() as (table, rig):
        arm(table)
        table.plays("e4")
        film = table.camera
        if fault == "correction":
            table.command("correct", move="e4")
        elif fault == "moved board":
            table.camera = lambda: cv2.copyMakeBorder(
                film()[:, :-20], 0, 0, 20, 0, cv2.BORDER_REPLICATE
            )
        else:
            getattr(rig.firmware, fault)()
        table.until(lambda: "until you say go" in table.says("robot"))
        order(table, "e5")
        assert stays_still(table, rig) and table.game.expected
        homings = rig.firmware.received.count("$H")
        table.command("go")
        table.until(lambda: table.game.confirmed == 2)
        assert rig.firmware.received.count("$H") == homings + 1


def test_a_frame_loop_that_is_stuck_holds_it(monkeypatch):
    watch = guard.Guard()
    watch.see(Frame(0, np.full((48, 64, 3), 9, np.uint8)), None, None)
    monkeypatch.setattr(guard, "LATE_S", 60)
    assert watch() == "go"
    monkeypatch.setattr(guard, "LATE_S", 0)
    assert watch() == "hold"


def test_a_piece_left_on_another_legal_square_disarms_it(robot):
    with robot() as (table, rig):
        arm(table)
        table.plays("e4")
        rig.table.drop_next = True
        order(table, "e5")
        table.until(lambda: rig.table.fallen)
        rig.table.put(4, 5, chess.Piece.from_symbol("p"))
        table.until(lambda: "Move the black pawn from e6 to e5" in table.says("robot"))
        assert "until you say go" in table.says("robot")


def test_a_gripper_stopped_over_the_board_can_be_homed_again(robot):
    with robot(Build(), feed=14_000) as (table, rig):
        arm(table)
        table.plays("e4")
        order(table, "e5")
        table.until(lambda: table.daemon.chess.onlooker.view.hidden.sum() > 3)
        rig.firmware.alarm()
        table.until(lambda: "until you say go" in table.says("robot"))
        table.command("go")
        table.until(lambda: "If that is the robot itself" in table.says("robot"))
        assert rig.firmware.received.count("$H") == 1
        table.command("go")
        table.until(lambda: rig.firmware.received.count("$H") == 2)


def test_a_reset_that_waits_for_go_is_dropped_when_play_goes_on(robot):
    with robot() as (table, rig):
        table.plays("e4")
        table.wait(1)
        assert not table.command("reset_board")
        table.plays("e5")
        arm(table)
        assert stays_still(table, rig) and table.says("robot") == READY
        assert rig.table.placement().board_fen() == table.board.board_fen()


def test_after_a_restart_in_mid_step_the_step_is_not_repeated(robot, chess_set, tmp_path):
    with robot(feed=8000, fen=PROMOTION) as (table, rig):
        table.command("graveyard")
        arm(table)
        table.plays("a3")
        order(table, "dxc3")
        table.until(lambda: rig.table.carried)
        rig.table.drop_next = True
        table.until(lambda: rig.table.fallen)
    shutil.copytree(tmp_path / "data", tmp_path / "again" / "data")
    assert len(RobotStore(DataDir(tmp_path / "again" / "data")).graveyard.unknown) == 1
    with simulate(tmp_path / "robot", build=MAGNET) as second:
        settings = settings_of(second, tmp_path, 30_000) + REMOTE
        with Bench(chess_set, tmp_path / "again", settings) as again:
            again.show(rig.table.placement(), 5)
            assert not second.firmware.received and "until you say go" in again.says("robot")
            arm(again)
            again.wait(5)
            assert again.says("match") == "Move the black pawn from d4 to c3."
            assert again.says("robot") == READY and "M8" not in second.firmware.received


def test_after_a_no_the_menu_still_arms_it(robot):
    with robot() as (table, _):
        table.nods()
        table.declines()
        table.nods()
        assert table.question == "May the robot move?"
        table.nods()
        table.until(lambda: table.says("robot") == MOVING)


def test_en_passant_castling_and_promotion(robot):
    with robot(fen=PROMOTION) as (table, _):
        table.command("graveyard")
        arm(table)
        for mine, theirs in (("e4", "dxe3"), ("a3", "O-O")):
            table.plays(mine)
            replies(table, theirs)
        table.plays("a4")
        order(table, "b1=Q+")
        table.until(lambda: "put a black queen on b1" in table.says("robot"))
        table.show(table.board)
        table.until(lambda: table.game.confirmed == 6 and table.says("robot") == READY)
        assert table.game.board == table.board


def test_a_piece_that_a_person_brings_back_is_no_longer_in_its_slot(robot, tmp_path):
    def buried():
        return any(RobotStore(DataDir(tmp_path / "data")).graveyard.known.values())

    with robot(fen=PROMOTION) as (table, _):
        table.command("graveyard")
        arm(table)
        table.plays("a3")
        replies(table, "dxc3")
        assert buried()
        table.takes_back()
        table.until(lambda: not buried())


def test_it_puts_back_a_servers_take_back_and_calls_no_hand_in(robot):
    with Lichess(pace=0.05) as server, robot(play=online(server)) as (table, rig):
        arm(table)
        game = server.board.start_game()
        table.until(lambda: "Play your online game" in table.question)
        table.nods()
        table.until(lambda: "Link" in table.game.tags)
        table.plays("e4")
        table.until(lambda: game.sent)
        table.wait(3)
        game.undo(1)
        table.until(lambda: not table.game.moves)
        assert rig.table.placement() == chess.BaseBoard() and game.sent == ["e2e4"]
        assert not table.remarked("Move the")


def test_a_recording_moves_no_robot(daemon_with, stills_folder, tmp_path):
    with simulate(tmp_path / "robot") as rig:
        daemon = daemon_with(stills_folder, settings_of(rig, tmp_path, 1000))
        daemon.expect("game_started")
        assert "without --act" in daemon.errors and not daemon.of_type("prompt")


def worst_move(engine, board):
    lines = engine.analyse(board, chess.engine.Limit(depth=5), multipv=100)
    return min(lines, key=lambda line: line["score"].relative)["pv"][0]


def test_a_game_against_stockfish_with_a_dropped_piece(robot, stockfish, tmp_path):
    play = '[play]\nopponent = "engine"\nlevel = 8\nthink_s = 0.1\n'
    with (
        robot(Build(), feed=14_000, play=play) as (table, rig),
        chess.engine.SimpleEngine.popen_uci(stockfish) as adviser,
    ):
        board = table.board
        table.command("graveyard")
        arm(table)
        while not board.is_game_over():
            board.push(worst_move(adviser, board) if board.move_stack else board.parse_san("f3"))
            rig.table.arrange(board)
            ply = len(board.move_stack) + 1
            drops = rig.table.drop_next = ply == 2
            board.push_uci(table.until(lambda: table.game.expected).uci)
            if drops:
                table.until(lambda: "move went wrong. Put the black" in table.says("robot"))
                assert rig.table.fallen and len(table.game.moves) == 1
                rig.table.arrange(board)
                arm(table)
            table.until(lambda: table.game.confirmed == len(board.move_stack))
            assert rig.table.placement().board_fen() == board.board_fen()
        assert table.game.ended.result == "0-1" and len(rig.table.fallen) == 1
        until(lambda: main_line(saved_game(tmp_path)) == [move.uci() for move in board.move_stack])
