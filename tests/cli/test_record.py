import os
import pty
import subprocess
import sys
import termios

import chess
import cv2
import numpy as np
import pytest

from edge.cli.demo import RECORDING
from tests.support import assert_refused, main_line, pgn_games

QUICK = ("-preset", "ultrafast")
OPENING = ("-t", 9, "-i", RECORDING)


def moves_in(result):
    (game,) = pgn_games(result.stdout)
    return main_line(game)


def test_pgn_has_the_moves_the_seven_tags_and_times(tablesight, demo_moves):
    result = tablesight("record", RECORDING)
    (game,) = pgn_games(result.stdout)
    assert (result.returncode, result.stderr) == (0, "")
    assert main_line(game) == demo_moves
    assert list(game.headers) == ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    assert all(1 < node.emt() < 4 for node in game.mainline())


def test_events_follow_the_interface(demo_events, demo_moves):
    assert [event["seq"] for event in demo_events] == list(range(1, len(demo_events) + 1))
    assert [event["t"] for event in demo_events] == sorted(event["t"] for event in demo_events)
    assert {event["schema"] for event in demo_events} == {1}
    assert (demo_events[0]["event_type"], demo_events[0]["start"]) == ("game_started", "standard")
    assert demo_events[-1]["event_type"] == "game_ended"
    board = chess.Board()
    moves = [event for event in demo_events if event["event_type"] == "move"]
    for event, uci in zip(moves, demo_moves, strict=True):
        assert event["uci"] == board.push_san(event["san"]).uci() == uci
        assert (event["ply"], event["fen"]) == (board.ply(), board.fen())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("from a pi.h264", QUICK),
        ("Partie à l'été 100%d.MP4", QUICK),
        (os.fsdecode(b"caf\xe9.mp4"), QUICK),
        ("webcam.avi", ("-c:v", "mjpeg", "-q:v", 4)),
        ("long sound.mkv", ("-f", "lavfi", "-i", "sine=d=30", *QUICK)),
    ],
    ids=["raw", "accents", "latin-1", "mjpeg", "long sound"],
)
def test_videos_as_people_bring_them(tablesight, ffmpeg, tmp_path, demo_moves, name, options):
    ffmpeg(*OPENING, *options, f"file:{tmp_path / name}")
    result = tablesight("record", tmp_path / name)
    assert (result.returncode, result.stderr) == (0, "")
    assert moves_in(result)[:3] == demo_moves[:3]


def test_a_folder_in_natural_order_among_stray_files(tablesight, tmp_path, demo_stills, demo_moves):
    for index, still in enumerate(demo_stills):
        (tmp_path / f"Zug ü {index}.JPG").write_bytes(cv2.imencode(".jpg", still)[1].tobytes())
    for stray in ("notes.txt", "Thumbs.db", "._Zug ü 1.JPG"):
        (tmp_path / stray).write_text("stray")
    (tmp_path / "thumbnails").mkdir()
    cv2.imwrite(str(tmp_path / "Zug ü 3 logo.png"), np.full((40, 40, 3), 200, np.uint8))
    result = tablesight("record", tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert moves_in(result) == demo_moves


def test_a_broken_still_is_named_and_its_move_recovered(tablesight, stills_folder, demo_moves):
    (stills_folder / "3.png").write_bytes(b"")
    result = tablesight("record", stills_folder)
    assert "3.png: the file is empty" in result.stderr
    assert moves_in(result) == demo_moves[:4]


def test_a_given_start(tablesight, stills_folder, demo_moves):
    for early in ("0.png", "1.png"):
        (stills_folder / early).unlink()
    fen = "rnbqkb1r/pppppppp/5n2/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2"
    (game,) = pgn_games(tablesight("record", stills_folder, "--fen", fen).stdout)
    assert (game.headers["FEN"], main_line(game)) == (fen, demo_moves[2:4])


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_cut_off_video_still_gives_its_moves(tablesight, ffmpeg, tmp_path, demo_moves, suffix):
    path = tmp_path / f"cut.{suffix}"
    ffmpeg("-i", RECORDING, "-c", "copy", "-movflags", "+faststart", path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    result = tablesight("record", path)
    assert_refused(result, "cut off after")
    moves = moves_in(result)
    assert len(moves) >= 3
    assert moves == demo_moves[: len(moves)]


def test_a_video_cut_off_before_its_index(tablesight, ffmpeg, tmp_path):
    path = tmp_path / "cut.mp4"
    ffmpeg("-i", RECORDING, "-c", "copy", path)
    path.write_bytes(path.read_bytes()[:100_000])
    assert_refused(tablesight("record", path), "cut off before its index")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.mp4", None, "No such file"),
        ("empty.mp4", b"", "is empty"),
        ("words.mp4", b"not a video\n" * 500, "not a playable video"),
        ("words.txt", b"not a video\n" * 500, "not a playable video"),
    ],
    ids=["missing", "empty", "words", "text"],
)
def test_bad_files(tablesight, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert_refused(tablesight("record", tmp_path / name), cause)


def test_no_pictures_and_no_board(tablesight, tmp_path):
    assert_refused(tablesight("record", tmp_path), "folder has no")
    cv2.imwrite(str(tmp_path / "1.png"), np.zeros((240, 320, 3), np.uint8))
    assert_refused(tablesight("record", tmp_path), "No board found. The picture is very dark")


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--fen", "nonsense", "bad FEN"),
        ("--fen", "8/8/8/8/8/8/8/K7 w - - 0 1", "missing king"),
        ("--corners", "0.1,0.2,0.3", "eight numbers"),
        ("--corners", "10,400,600,400,600,10,10,10", "fractions"),
        ("--corners", "0,1,1,0,1,1,0,0", "anticlockwise"),
        ("--corners", "nan,1,1,1,1,0,0,0", "fractions"),
        ("--fps", "0", "frames a second"),
        ("--table", "a/#", "letters, digits"),
    ],
)
def test_bad_flags(tablesight, flag, value, cause):
    assert_refused(tablesight("record", RECORDING, flag, value), cause, status=2)


def test_a_terminal_shows_progress(stills_folder):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "edge", "record", stills_folder]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    assert b"/5 [" in os.read(screen, 4096)
    os.close(screen)
