"""`tablesight learn`, and the daemon learning by itself. The odd set is a real one."""

import json
import shutil
from dataclasses import replace

import chess
import cv2
import numpy as np
import pytest

from edge.games.chess.game import Setup
from edge.games.chess.learning import Shelf
from edge.games.chess.lessons import teachable
from edge.games.chess.photo import PhotoReader
from edge.games.chess.reading import contents_of
from edge.games.chess.shelf_file import load_shelf
from edge.keepsakes import remembered
from edge.storage import DataDir
from tests.support import assert_refused, json_lines
from tools.dataset import examples


@pytest.fixture
def odd(dev):
    """Stills of a game with plain red and blue pieces, and the true position in each."""
    game = next(examples(dev / "chess-games" / "bicke-red-blue"))
    board, boards = chess.Board(), [chess.Board()]
    for uci in game.label["moves"]:
        board.push_uci(uci)
        boards.append(board.copy())
    return sorted(game.path.iterdir()), boards


def wrong(result, boards):
    read = [chess.BaseBoard(each["fen"]) for each in json_lines(result.stdout)]
    return sum((contents_of(a) != contents_of(b)).sum() for a, b in zip(read, boards, strict=True))


def test_a_set_is_learned_and_another_is_noticed(tablesight, odd, stills_folder, tmp_path):
    (start, *later), (_, *boards) = odd
    data, other = ("--data-dir", tmp_path / "data"), stills_folder / "3.png"
    before, unknown = tablesight("read", *later[:4], "--json"), tablesight("read", other, "--json")
    assert "learned a new set" in tablesight("learn", start, *data).stdout
    after = tablesight("read", *later[:4], "--json", *data)
    assert wrong(after, boards[:4]) < wrong(before, boards[:4]) / 4
    noticed = tablesight("read", other, "--json", *data)
    assert (noticed.stdout, "not one that was learned" in noticed.stderr) == (unknown.stdout, True)
    tablesight("learn", "--forget", *data)
    assert tablesight("read", *later[:4], "--json", *data).stdout == before.stdout


def test_another_position_teaches_only_when_it_is_named(tablesight, stills_folder, tmp_path):
    photo, data = stills_folder / "4.png", ("--data-dir", tmp_path)
    assert_refused(tablesight("learn", stills_folder / "0.png", photo, *data), "not the start")
    assert not (tmp_path / "sets.json").exists()
    fen = "rnbqkb1r/ppp1pppp/5n2/3pP3/8/8/PPPP1PPP/RNBQKBNR"
    assert tablesight("learn", photo, "--fen", fen, *data).returncode == 0
    assert len(load_shelf(DataDir(tmp_path)).sets) == 1


def test_a_refused_photo_forgets_nothing(tablesight, odd, tmp_path):
    (stills, _), sets = odd, tmp_path / "sets.json"
    sets.write_text("earlier")
    assert_refused(tablesight("learn", "--forget", stills[5], "--data-dir", tmp_path), "not the")
    assert sets.read_text() == "earlier"


def test_the_cameras_corners_are_not_laid_on_a_photo(tablesight, odd, tmp_path):
    (stills, _), config = odd, tmp_path / "config.toml"
    config.write_text('data_dir = "."\ncorners = [0, 0.3, 0.3, 0.3, 0.3, 0, 0, 0]')
    assert "learned a new set" in tablesight("learn", stills[0], "--config", config).stdout


def test_a_blank_picture_teaches_nothing(tablesight, tmp_path):
    cv2.imwrite(str(blank := tmp_path / "blank.png"), np.full((1, 1, 3), 40, np.uint8))
    result = tablesight("learn", blank, "--corners", "0,1,1,1,1,0,0,0", "--data-dir", tmp_path)
    assert result.returncode == 1 and not (tmp_path / "sets.json").exists()


@pytest.mark.parametrize(
    "damage", [{"models": 1}, {"sets": [{"symbols": "K", "numbers": "AAAA", "is_users": True}]}]
)
def test_sets_that_do_not_fit_the_models_are_not_used(tablesight, stills_folder, tmp_path, damage):
    tablesight("learn", "--source", stills_folder, "--data-dir", tmp_path)
    path = tmp_path / "sets.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    result = tablesight("read", stills_folder / "0.png", "--data-dir", tmp_path)
    assert (result.stdout.strip(), "is not used" in result.stderr) == (
        chess.STARTING_BOARD_FEN,
        True,
    )
    damaged = path.read_text()
    tablesight("learn", "--source", stills_folder, "--data-dir", tmp_path)
    assert (tmp_path / "sets.old.json").read_text() == damaged


def test_what_the_user_taught_outlasts_a_change_of_models(tablesight, odd, tmp_path):
    (start, *later), (_, *boards) = odd
    data, sets = ("--data-dir", tmp_path), tmp_path / "sets.json"
    untaught = wrong(tablesight("read", *later[:4], "--json", *data), boards[:4])
    tablesight("learn", start, *data)
    sets.write_text(json.dumps(json.loads(sets.read_text()) | {"models": 1, "sets": []}))
    assert wrong(tablesight("read", *later[:4], "--json", *data), boards[:4]) < untaught / 4
    remembered(Setup(), DataDir(tmp_path))
    assert json.loads(sets.read_text())["sets"]
    sets.unlink()
    (tmp_path / "lessons/000001.jpg").write_text("damaged")
    result = tablesight("read", start, *data)
    assert (result.returncode, "a lesson is not used" in result.stderr) == (0, True)


def test_forgetting_deletes_the_pictures(tablesight, odd, tmp_path):
    ((start, *_), _), data = odd, ("--data-dir", tmp_path)
    tablesight("learn", start, start, *data)
    tablesight("learn", "--forget", start, *data)
    assert [each.name for each in tmp_path.glob("lessons/*.jpg")] == ["000003.jpg"]
    tablesight("learn", "--forget", *data)
    assert not list(tmp_path.glob("lessons/*"))


def test_of_two_boards_the_calibrated_one_is_learned(tablesight, demo_stills, tmp_path):
    start, later = demo_stills[0], demo_stills[4]
    small = cv2.resize(start, None, fx=0.8, fy=0.8)
    rim = len(later) - len(small)
    both = np.hstack([later, cv2.copyMakeBorder(small, rim, 0, 0, 0, cv2.BORDER_REPLICATE)])
    (view := tmp_path / "view").mkdir()
    cv2.imwrite(str(view / "0.png"), both)
    flags = "--source", view, "--data-dir", tmp_path / "data"
    assert_refused(tablesight("learn", *flags), "not the start")
    tablesight("calibrate", "--board", 2, *flags)
    assert "learned a new set" in tablesight("learn", *flags).stdout


def test_the_daemon_never_drops_what_the_user_taught(demo_stills):
    reader, picture = PhotoReader(), demo_stills[0]
    study = reader.examiner.study(reader.find(picture), picture)
    contents = teachable(study, chess.Board())
    shelf = Shelf().taught(study, contents, by_user=True)
    for light in range(1, 7):
        shelf = shelf.taught(replace(study, palette=study.palette + light), contents)
    assert (len(shelf.sets), shelf.recognise(study).is_users) == (5, True)


def test_the_daemon_learns_from_a_game(tablesight, daemon_with, odd, tmp_path):
    stills, boards = odd
    (tmp_path / "game").mkdir()
    for still in stills[:5]:
        shutil.copy(still, tmp_path / "game")
    daemon = daemon_with(tmp_path / "game")
    daemon.expect("game_ended")
    daemon.stop()
    before = tablesight("read", *stills[5:8], "--json")
    after = tablesight("read", *stills[5:8], "--json", "--data-dir", tmp_path / "data")
    assert wrong(after, boards[5:8]) < wrong(before, boards[5:8]) / 3
