"""`calibrate` and `doctor`."""

import json
import zipfile

import cv2
import numpy as np
import pytest

from edge import pipeline
from edge.capture.source import Frame
from edge.events import Move, Status
from edge.games.chess.advice import advice
from edge.games.chess.calibration import Calibration
from edge.games.chess.game import ChessGame, Setup
from edge.log import EventLog
from edge.storage import load
from edge.vision.finder import Finder
from tests.support import assert_refused, json_lines, main_line, of_type, pgn_games
from tools.evaluate.processes import free_port, until
from tools.lichess.server import Lichess


@pytest.fixture
def calibrate(tablesight, tmp_path):
    def run(picture, *flags):
        cv2.imwrite(str(tmp_path / "view.png"), picture)
        return tablesight(
            "calibrate", "--source", tmp_path / "view.png", "--data-dir", tmp_path, *flags
        )

    return run


def played(pictures, tmp_path):
    log, saved = EventLog("club"), load(Calibration, tmp_path / "calibration.json")
    pipeline.play(map(Frame, range(99), pictures), ChessGame(Setup(calibration=saved)), log)
    statuses = " ".join(each.message for each in of_type(log.after(0), Status))
    return [move.uci for move in of_type(log.after(0), Move)], statuses


def test_a_calibration_is_checked_against_the_picture(calibrate, demo_stills, demo_moves, tmp_path):
    wide = [np.pad(still, ((0, 0), (0, 200), (0, 0)), "edge") for still in demo_stills[:4]]
    assert "are good" in calibrate(wide[0]).stdout
    assert cv2.imread(str(tmp_path / "calibration.jpg")).shape == wide[0].shape
    corners = ",".join(map(str, load(Calibration, tmp_path / "calibration.json").corners))
    assert calibrate(wide[0], "--corners", corners).returncode == 0
    assert played(wide, tmp_path) == (demo_moves[:3], "Recording.")
    # Two squares along, the saved grid still lies on squares of the right colours.
    moves, said = played([np.roll(each, 95, axis=1) for each in wide], tmp_path)
    assert (moves, "not where it was calibrated" in said) == (demo_moves[:3], True)
    (tmp_path / "calibration.json").write_text('{"corners": "lost"}')
    assert played(wide, tmp_path)[0] == demo_moves[:3]


def test_the_chosen_board_holds_while_hidden_at_a_restart(
    calibrate, demo_stills, demo_moves, tmp_path
):
    def beside(still):
        small = cv2.resize(still, None, fx=0.8, fy=0.8)
        return np.hstack([demo_stills[0], np.pad(small, ((48, 48), (0, 0), (0, 0)), "edge")])

    assert_refused(calibrate(beside(demo_stills[0]), "--board", 3), "no board 3", status=2)
    assert "2 boards" in calibrate(beside(demo_stills[0]), "--board", 2).stdout
    hidden = [beside(np.full_like(demo_stills[0], 90))] * 4
    moves, said = played(hidden + [beside(still) for still in demo_stills[:4]], tmp_path)
    assert (moves, "Another table's board" in said) == (demo_moves[:3], True)


def test_no_board_and_wrong_corners_save_nothing(calibrate, demo_stills, tmp_path):
    assert_refused(calibrate(np.zeros((240, 320, 3), np.uint8)), "very dark")
    assert_refused(calibrate(demo_stills[0], "--corners", "0,.2,.2,.2,.2,0,0,0"), "no chess board")
    assert not (tmp_path / "calibration.json").exists()


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda p: p // 4, "dark"),
        (lambda p: cv2.convertScaleAbs(p, alpha=2.2), "washed out"),
        (lambda p: (p * np.linspace(0.15, 1.1, 640)[:, None]).astype(np.uint8), "uneven"),
        (lambda p: cv2.GaussianBlur(p, (0, 0), 4), "blurred"),
        (lambda p: cv2.resize(p, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA), "small"),
        (lambda p: cv2.resize(p, None, fx=1.5, fy=0.7), "Raise the camera"),
        (lambda p: np.ascontiguousarray(p[:, 100:]), "edge"),
    ],
)
def test_advice_names_the_one_thing_that_is_wrong(demo_stills, spoil, word):
    picture = spoil(demo_stills[0])
    (line,) = advice(Finder().find_all(picture)[0], picture)
    assert word in line


def test_advice_on_flicker(demo_stills):
    still = demo_stills[0]
    (line,) = advice(Finder().find_all(still)[0], still, [still, still // 5 * 4] * 3)
    assert "flickers" in line


def test_doctor_names_each_fix(tablesight, tmp_path):
    (tmp_path / "journal.sqlite").write_bytes(b"damaged" * 999)
    broker = f"mqtt://127.0.0.1:{free_port()}"
    result = tablesight(
        "doctor",
        "--source",
        tmp_path / "no.mp4",
        "--data-dir",
        tmp_path,
        "--mqtt",
        broker,
        "--json",
    )
    findings = {each["check"]: each for each in json_lines(result.stdout)}
    assert result.returncode == 1
    assert {check for check, each in findings.items() if each["verdict"] == "fail"} == {
        "journal",
        "camera",
        "broker",
    }
    assert "Check that it runs" in findings["broker"]["message"]
    assert " ms" in findings["models"]["message"]


def test_doctor_checks_what_the_links_need(tablesight, tmp_path, stills_folder):
    with Lichess() as server:
        (tmp_path / "c.toml").write_text(f"""
            source = "{stills_folder}"
            data_dir = "data"
            web.listen = "127.0.0.1:{server.server_port}"
            lichess = {{url = "{server.url}", token = "wrong", broadcast_round = "abcd1234"}}
            dgt = {{port = "{tmp_path}/dgt", clock_port = "{tmp_path}/clock"}}
            speech = {{say = "all", command = ["false"]}}
            play = {{opponent = "engine", engine = "none-such"}}
            robot.driver = "grbl"
        """)
        findings = json_lines(
            tablesight("doctor", "--config", tmp_path / "c.toml", "--json").stdout
        )
    failed = {each["check"]: each["message"] for each in findings if each["verdict"] == "fail"}
    assert failed.keys() == {"lichess", "ports", "page", "audio", "engine", "robot"}
    assert "correct dgt.clock_port" in failed["ports"] and "grip_commands" in failed["robot"]


def test_a_bundle_replays_the_game_and_holds_no_secret(
    daemon_with, camera, mosquitto, tablesight, tmp_path, demo_moves
):
    source = camera.url.replace("//", "//me:s3cret@") + "?key=s3cret"
    mqtt = f'[mqtt]\nurl = "{mosquitto.url}"\nusername = "a"\npassword = "s3cret"'
    daemon = daemon_with(source, f"keep_frames = 20\n{mqtt}")
    daemon.expect("game_started")
    camera.play(daemon, 3)
    until(lambda: len(list((tmp_path / "data" / "frames").glob("*.jpg"))) >= 4)
    result = tablesight(
        "doctor", "--config", tmp_path / "config.toml", "--bundle", tmp_path / "b.zip"
    )
    assert (result.returncode, "running daemon says: Recording" in result.stdout) == (0, True)
    with zipfile.ZipFile(tmp_path / "b.zip") as bundle:
        assert not any(b"s3cret" in bundle.read(name) for name in bundle.namelist())
        assert json.loads(bundle.read("events.jsonl").splitlines()[0]) == daemon.events[0]
        bundle.extractall(tmp_path / "bundle")
    replay = tablesight("record", tmp_path / "bundle" / "frames")
    assert main_line(pgn_games(replay.stdout)[0]) == demo_moves[:3]


def test_a_table_of_dice_is_not_asked_for_a_board(calibrate, tablesight, tmp_path):
    (tmp_path / "game.json").write_text('{"chosen": "dice", "configured": "chess"}')
    result = calibrate(np.full((240, 320, 3), 90, np.uint8))
    assert (result.returncode, "No dice are in view. Lay some" in result.stdout) == (0, True)
    flags = "--source", tmp_path / "view.png", "--data-dir", tmp_path, "--json"
    findings = {each["check"]: each for each in json_lines(tablesight("doctor", *flags).stdout)}
    assert ("board" in findings, "No dice" in findings["table"]["message"]) == (False, True)
