"""The robot under the camera's eye: a simulated machine on a pty moves the rendered pieces."""

import json
import time
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from itertools import count

import chess
import chess.engine
import cv2
import pytest

from edge.robot.store import RobotStore
from edge.storage import DataDir
from tests.bench import STEP_S
from tests.support import main_line, saved_game
from tools.evaluate.processes import until
from tools.evaluate.stream import MjpegServer
from tools.robot.rig import simulate
from tools.robot.scene import RobotScene
from tools.robot.table import Build

READY, MOVING = "The robot is ready.", "The robot is moving."
MAGNET = Build(magnet=True, base=20)


def settings_of(rig, folder, feed):
    """Also teaches the corners."""
    RobotStore(DataDir(folder / "data")).teach(rig.geometry)
    quick = replace(rig.settings, travel_feed=feed, carry_feed=feed, lift_feed=30_000)
    keys = {key: value for key, value in asdict(quick).items() if value and type(value) is not dict}
    keys |= {"grip_time": 0, "park": [-450, -5, -10]}
    return "[robot]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


@pytest.fixture
def robot(bench, chess_set, tmp_path):
    @contextmanager
    def start(build=MAGNET, feed=20_000):
        with simulate(tmp_path / "robot", "grbl", build, speed=0) as rig:
            scene = RobotScene(chess_set.studio, rig.table)

            def film():
                rig.firmware.advance(STEP_S)
                return scene.picture()

            def show(pieces, seconds=1):
                rig.table.arrange(pieces)
                table.wait(seconds)

            with bench(settings_of(rig, tmp_path, feed) + '[play]\nopponent = "remote"') as table:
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


def test_a_recording_moves_no_robot(daemon_with, stills_folder, tmp_path):
    with simulate(tmp_path / "robot") as rig:
        daemon = daemon_with(stills_folder, settings_of(rig, tmp_path, 1000))
        daemon.expect("game_started")
        assert "without --act" in daemon.errors and not daemon.of_type("prompt")


def worst_move(engine, board):
    lines = engine.analyse(board, chess.engine.Limit(depth=5), multipv=100)
    return min(lines, key=lambda line: line["score"].relative)["pv"][0]


def test_a_game_against_stockfish_with_a_dropped_piece(daemon_with, chess_set, stockfish, tmp_path):
    with (
        simulate(tmp_path / "robot", speed=0) as rig,
        MjpegServer() as camera,
        chess.engine.SimpleEngine.popen_uci(stockfish) as adviser,
    ):
        scene, board, frames = RobotScene(chess_set.studio, rig.table), chess.Board(), count()
        play = '[play]\nopponent = "engine"\nlevel = 8\nthink_s = 0.1\n'
        daemon = daemon_with(camera.url, settings_of(rig, tmp_path, 11_000) + play)

        def film_until(condition):
            def film():
                began = time.monotonic()
                rig.firmware.advance(0.2)
                camera.show(cv2.add(scene.picture(), (next(frames) % 4 * 2,) * 3))
                time.sleep(max(0, began + 0.17 - time.monotonic()))
                return condition()

            return until(film, 120)

        film_until(lambda: daemon.of_type("prompt"))
        daemon.type("yes")
        daemon.type("go")
        film_until(lambda: daemon.of_type("status", message=READY))
        while not board.is_game_over():
            board.push(worst_move(adviser, board))
            rig.table.arrange(board)
            ply = len(board.move_stack) + 1
            drops = rig.table.drop_next = ply == 2
            board.push_uci(film_until(partial(daemon.of_type, "expected_move", ply=ply))[0]["uci"])
            if drops:
                film_until(lambda: "move went wrong. Put the black" in str(daemon.events))
                assert rig.table.fallen and not daemon.of_type("move", ply=2)
                rig.table.arrange(board)
                daemon.type("go")
            film_until(partial(daemon.of_type, "confirmed", ply=ply))
            assert rig.table.placement().board_fen() == board.board_fen()
        assert daemon.expect("game_ended")["result"] == "0-1"
        until(lambda: main_line(saved_game(tmp_path)) == [move.uci() for move in board.move_stack])
        assert not rig.table.problems and len(rig.table.fallen) == 1
