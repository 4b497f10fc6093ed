"""Counts of work, which keep the benchmark's figures. Nothing here depends on a time."""

import gc
import io
import subprocess
import weakref
from unittest.mock import patch

import chess.pgn
import cv2
import numpy as np
import pytest

from edge.capture import photos
from edge.capture.source import Frame
from edge.cli.demo import RECORDING
from edge.events import Entry
from edge.games.cards.game import CardsGame
from edge.games.chess.game import ChessGame
from edge.games.dice.game import DiceGame
from edge.links.scribe import Scribe
from edge.log import EventLog
from edge.vision.gate import GLANCE_S
from edge.vision.grid import warp
from edge.vision.model import MODELS, Model
from tests.support import assert_refused
from tools.bench import footage, frames, stock
from tools.bench.figures import Figure
from tools.bench.meter import Meter, tablesight
from tools.bench.recordings import Race
from tools.hall.tables import Table
from tools.render.stage import Stage

FPS = 30

_SAN = chess.Board.san_and_push


class Camera:
    """Counts the frames at which the game looks, and the runs of any net."""

    def __init__(self, game):
        self.game, self.t = game, 0.0

    def show(self, picture, seconds):
        looked, self.told = set(), []

        class Counted(Frame):
            def __getattribute__(self, name):
                if name == "preview":
                    looked.add(self.t)
                return super().__getattribute__(name)

        with patch.object(Model, "__call__", autospec=True, side_effect=Model.__call__) as net:
            for _ in range(round(seconds * FPS)):
                self.t += 1 / FPS
                self.told += self.game.see(Counted(self.t, picture))
        return len(looked), net.call_count

    @property
    def moves(self):
        return [event.uci for event in self.told if event.event_type == "move"]


@pytest.mark.parametrize("game", [ChessGame, CardsGame, DiceGame])
def test_a_still_table_is_only_glanced_at(game, demo_stills):
    camera = Camera(game())
    assert camera.show(demo_stills[0], 2)[1] > 0
    assert camera.show(demo_stills[0], 4) == (FPS, 0)


@pytest.mark.parametrize("game", [ChessGame, CardsGame])
def test_the_camera_is_spared_only_while_the_table_is_calm(game, demo_stills):
    camera = Camera(game())
    camera.show(demo_stills[0], 2)
    calm, stirred = Frame(2.2, demo_stills[0]), Frame(2.4, demo_stills[1])
    for frame in (calm, stirred):
        camera.game.see(frame)
    assert (calm.spare_s, stirred.spare_s) == (GLANCE_S, 0)


def test_a_new_move_reads_and_plays_no_old_one_again():
    log, table, moves = EventLog("t"), Table("t"), stock.long_game().move_stack[:20]
    scribe, told = Scribe(log), [table.start(), *map(table.move, moves)]
    *earlier, last = (Entry.from_json(each.decode()).event for each in told)
    log.tell(*earlier)
    scribe.sheet(last.game_id).pgn()
    log.tell(last)
    with (
        patch.object(Entry, "from_json", side_effect=Entry.from_json) as read,
        patch.object(chess.Board, "san_and_push", autospec=True, side_effect=_SAN) as play,
    ):
        pgn = scribe.sheet(last.game_id).pgn()
    assert (read.call_count, play.call_count <= 1) == (1, True)
    assert list(chess.pgn.read_game(io.StringIO(pgn)).mainline_moves()) == moves


@pytest.mark.parametrize("calm_frames", range(60, 64))
def test_a_move_on_a_calm_table_is_told_within_a_fifth_of_a_second(demo_stills, calm_frames):
    camera = Camera(ChessGame())
    camera.show(demo_stills[0], calm_frames / FPS)
    _, net_runs = camera.show(demo_stills[1], 0.2)
    assert (camera.moves, net_runs) == (["e2e4"], 1)


def test_a_move_between_the_last_glance_and_the_end_is_told(demo_stills):
    camera = Camera(ChessGame())
    while camera.show(demo_stills[0], 1 / FPS)[0] == 0 or camera.t < 2:
        pass
    assert camera.show(demo_stills[1], 1 / FPS) == (0, 0)
    camera.told = camera.game.finish()
    assert camera.moves == ["e2e4"]


def test_every_frame_is_looked_at_while_a_robot_works(demo_stills):
    camera = Camera(ChessGame())
    camera.show(demo_stills[0], 2)
    camera.game.eye.is_alert = True
    assert camera.show(demo_stills[0], 1)[0] == FPS


def test_a_picture_is_halved_once_and_its_halves_go_with_it():
    picture, eighth, halves = np.zeros((800, 800, 3), np.uint8), np.diag([8.0, 8, 1]), []

    def resize(*arguments, real=cv2.resize, **options):
        halves.append(weakref.ref(half := real(*arguments, **options)))
        return half

    with patch("cv2.resize", resize):
        for _ in range(2):
            warp(picture, eighth, (100, 100))
    del picture
    gc.collect()
    assert [half() for half in halves] == [None] * 3


def test_a_video_of_huge_frames_is_refused(ffmpeg, tablesight, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=8000x4608", "-frames", 1, video := tmp_path / "huge.avi")
    assert_refused(tablesight("record", video), "at most 36 megapixels")


def test_a_very_large_jpeg_is_decoded_at_half_size_and_the_limit_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "MOST_WHOLE_PIXELS", 5000)
    picture, path = np.zeros((60, 100, 3), np.uint8), tmp_path / "photo.jpg"
    for progressive in (0, 1):
        cv2.imwrite(str(path), picture, (cv2.IMWRITE_JPEG_PROGRESSIVE, progressive))
        assert photos.load_photo(path).shape == (30, 50, 3)
    monkeypatch.setenv("OPENCV_IO_MAX_IMAGE_PIXELS", "5999")
    command = [*tablesight("read"), path]
    assert_refused(subprocess.run(command, capture_output=True, text=True), "too many pixels")
    assert photos.load_photo(path).shape == picture.shape


@pytest.fixture
def meter():
    return Meter(MODELS / "grid_finder.tflite")  # the true yardstick needs the training tools


def test_the_bench_times_a_tiny_game(meter, stage, ffmpeg, tmp_path, monkeypatch):
    monkeypatch.setattr(footage, "FOLDER", tmp_path)
    race = Race.on(meter, footage.Clip((320, 240), 2, 1.5).path)
    assert race.recording.output.count('"move"') == 2
    assert race.recording.megabytes > race.decoding.megabytes > 20
    assert [figure.value > 0 for figure in race.figures("tiny")] == [True] * 3
    picture = cv2.VideoCapture(str(RECORDING)).read()[1]
    assert [each.most for each in frames.looks(meter, picture) if each.value > 0] == [9, 2, None]


def test_a_stage_draws_the_same_after_an_older_one_is_freed(stage):
    stages = [Stage((64, 48)), Stage((64, 48))]
    before = footage.studio((64, 48), stages[1]).still()
    del stages[0]
    gc.collect()
    assert before.std() > 0
    assert np.array_equal(footage.studio((64, 48), stages[0]).still(), before)


def test_the_bench_does_not_time_a_failure(meter):
    with pytest.raises(RuntimeError, match="No such file"):
        meter.run(tablesight("read", "nothing.jpg"))


def test_a_figure_past_its_target_is_marked():
    figures = Figure("a", 3, "s", most=2), Figure("b", 1, "", least=2), Figure("c", 2, "s", most=2)
    assert ["MISSED" in str(figure) for figure in figures] == [True, True, False]
