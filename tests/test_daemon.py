"""The real daemon on a live stream, under everything that can go wrong around it."""

import random
import subprocess
from itertools import pairwise
from pathlib import Path

import cv2
import pytest

from tests.support import assert_refused, main_line, pgn_games, saved_game
from tools.evaluate.kills import killed_game
from tools.evaluate.processes import until


def started(daemon):
    daemon.expect("game_started")
    return daemon


def assert_counts_up(events):
    assert all(a["seq"] < b["seq"] and a["t"] <= b["t"] for a, b in pairwise(events))


def test_kills_at_random_moments_lose_nothing(demo_stills, demo_moves, tmp_path):
    # If both were unseen, d5 and exd6 could not be told from d6 and exd6.
    counts = +killed_game(demo_stills[:9], demo_moves[:8], tmp_path, random.Random(1), 1)
    assert counts.keys() == {"games", "plies", "kills"}


def test_a_restart_resumes_with_the_moves_played_meanwhile(
    daemon_with, camera, demo_stills, demo_moves, tmp_path, tablesight
):
    daemon = started(daemon_with(camera.url))
    camera.play(daemon, 2)
    assert_refused(tablesight("run", "--config", tmp_path / "config.toml"), "in use by a running")
    assert daemon.stop() == 0
    camera.ply = 4
    camera.show(demo_stills[4])
    daemon.start()
    assert daemon.expect("game_resumed")["moves"] == demo_moves[:2]
    daemon.expect("move", ply=4)
    camera.stall()
    daemon.expect("status", len(daemon.events), state="no_camera")
    camera.resume()
    camera.drop()
    camera.play(daemon, 5)
    until(lambda: main_line(saved_game(tmp_path)) == demo_moves[:5])
    assert [event["seq"] for event in daemon.events] == list(range(1, len(daemon.events) + 1))
    assert_counts_up(daemon.events)
    assert saved_game(tmp_path).headers["Date"] != "????.??.??"
    # Nobody knows how long the third ply took.
    assert [node.emt() is None for node in saved_game(tmp_path).mainline()][1:3] == [False, True]


def test_a_game_goes_on_in_the_next_recording(daemon_with, demo_stills, demo_moves, tmp_path):
    for name, plies in {"first": range(4), "second": range(4, 7)}.items():
        (tmp_path / name).mkdir()
        for ply in plies:
            cv2.imwrite(str(tmp_path / name / f"{ply}.png"), demo_stills[ply])
        daemon = daemon_with(name, "fps = 2")
        daemon.expect("game_ended")
        assert daemon.stop() == 0
    assert main_line(saved_game(tmp_path)) == demo_moves[:6]


class Disk:
    """A small file system at tmp_path/data, which only what runs `through` it can see."""

    def __init__(self, holder, folder):
        self.through = ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"]
        self.through.append(f"--wd={Path.cwd()}")
        self.folder = folder

    def run(self, script):
        command = [*self.through, "sh", "-c", script, "sh", self.folder]
        return subprocess.run(command, capture_output=True, text=True).stdout


@pytest.fixture
def disk(program, tmp_path):
    (folder := tmp_path / "data").mkdir()
    script = 'mount -t tmpfs -o size=2m tmpfs "$1" && echo mounted && exec cat'
    command = [program("unshare"), "-rm", "sh", "-c", script, "sh", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not make a mount namespace")
        yield Disk(holder, folder)


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_bad_disk_stops_no_output_and_reuses_no_seq(daemon_with, camera, disk, demo_moves, fault):
    daemon = started(daemon_with(camera.url, through=disk.through))
    camera.play(daemon, 2)
    if fault == "full":
        disk.run('cat /dev/zero > "$1/filler"')
    else:
        daemon.kill()
        disk.run('mount -o remount,ro "$1"')
        daemon.start()
    camera.play(daemon, 3)
    assert "Cannot save" in daemon.expect("status", about="disk", state="warning")["message"]
    daemon.kill()
    seen = len(daemon.events)
    daemon.start()
    daemon.expect("move", seen, ply=3)
    daemon.expect("status", seen, about="disk", state="warning")
    disk.run('mount -o remount,rw "$1"; rm "$1/filler"')
    camera.play(daemon, 4)
    daemon.expect("status", seen, about="disk", state="ok")
    assert_counts_up(daemon.events)

    def saved():
        return [main_line(game) for game in pgn_games(disk.run('cat "$1"/games/*.pgn'))]

    until(lambda: saved() == [demo_moves[:4]])


def test_a_jump_of_the_wall_clock_changes_no_move_time(daemon_with, camera, tmp_path):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if not library:
        pytest.skip("libfaketime is not installed")
    (offset := tmp_path / "offset").write_text("+0")
    fake = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(offset)}
    fake |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    daemon = started(daemon_with(camera.url, env=fake))
    for ply, jump in enumerate(["+400d", "-400d", "+0"], 1):
        (draft := tmp_path / "draft").write_text(jump)
        draft.replace(offset)
        camera.play(daemon, ply)
    until(lambda: len(main_line(saved_game(tmp_path))) == 3)
    # The jump was real: the first move brought a later date.
    assert daemon.expect("tags")["tags"]["Date"][:4] > daemon.expect("game_started")["date"][:4]
    assert all(0 <= node.emt() < 60 for node in saved_game(tmp_path).mainline())
    assert_counts_up(daemon.events)


def test_the_pi_camera_records_a_game(daemon_with, stills_folder, demo_moves):
    fake = {"PYTHONPATH": str(Path(__file__).parent / "capture" / "fake_picamera2")}
    fake |= {"FAKE_PICAMERA2_PICTURES": str(stills_folder)}
    daemon = daemon_with("picamera", env=fake)
    daemon.expect("confirmed", ply=4)
    assert [event["uci"] for event in daemon.of_type("move")] == demo_moves[:4]
