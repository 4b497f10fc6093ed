"""Real recordings of sets that the models have never seen."""

from itertools import chain

import chess
import pytest

from edge import events
from edge.capture.recording import open_recording
from edge.capture.source import Frame
from tests.support import main_line, of_type, only_game, recorded_games
from tools.dataset import examples
from tools.evaluate.scoring import record


def find(dev, name):
    setup, file = name.split("/")
    return next(game for game in examples(dev / "chess-games" / setup) if game.path.name == file)


@pytest.mark.parametrize(
    "name",
    [
        "ahmedsalah-robot/robot.mp4",  # tall pieces that pass for another rank
        "bicke-red-blue/game1",  # any two colours
        "butler-vinyl/game2",  # exposure jumps
        "cvchess-low/game1",
        "fahl-webcam/scholarsmate.avi",  # a sweeping shadow and a resting hand
        "hoomic-picam/en_passant.h264",  # wood on wood, black first frames
        "hoomic-picam-dark/test_take1.h264",
        "ifsc-opera/game1",  # a drifting camera and missing stills
        "stonewall-overexposed/game1",
    ],
)
def test_a_real_game_is_recorded(dev, name):
    game = find(dev, name)
    told = only_game(record(open_recording(game.path)))
    assert told.board().fen() == chess.STARTING_FEN
    assert main_line(told) == game.label["moves"]


def test_an_ignored_check_is_flagged_and_the_ending_recorded(dev):
    parts = [find(dev, f"uiuc-overhead/game2-{part}") for part in ("opening", "illegal", "ending")]
    stills = chain.from_iterable(open_recording(part.path) for part in parts)
    entries = record(Frame(t, still.picture) for t, still in enumerate(stills))
    opening, ending = recorded_games(entries)
    assert len(of_type(entries, events.GameStarted)) == 1
    assert (main_line(opening), main_line(ending)) == (
        parts[0].label["moves"],
        parts[2].label["moves"],
    )
    illegal = of_type(entries, events.IllegalPosition)
    assert len(illegal) == len(parts[1].label["moves_after_illegal"])
    assert "Black is still in check" in illegal[0].reason
    assert ending.headers["Result"] == "1-0"


def test_a_nudge_is_no_move_and_the_illegal_play_after_it_is_flagged(dev):
    game = find(dev, "schielb-nudge/test-vid.webm")
    entries = record(open_recording(game.path), game.label["start_fen"])
    play = [
        each for each in entries if isinstance(each.event, events.Move | events.IllegalPosition)
    ]
    assert play[0].t > game.label["nudge_s"][1] + 1
    assert set(play[0].event.squares) == {"b8", "e5"}
    assert recorded_games(entries)
