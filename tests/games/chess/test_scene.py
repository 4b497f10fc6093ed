"""What happens to the board, the camera and the light, in composed video."""

import chess
import cv2
import numpy as np
import pytest

from edge import events
from edge.capture.source import Frame
from tests.support import main_line, of_type, only_game
from tools.evaluate.composed import composed_game
from tools.evaluate.scoring import record
from tools.evaluate.tally import tally

OPENING = "e4 e5 Qh5 Nc6 Bc4 Qe7"


def seen_through(game, change):
    return record(Frame(frame.t, np.ascontiguousarray(change(frame))) for frame in game.frames())


def warnings(entries):
    return " ".join(
        each.message for each in of_type(entries, events.Status) if each.state == "warning"
    )


@pytest.mark.parametrize(
    "spell",
    [
        ("nudge", 0.3, 1, 0, 0),
        ("nudge", 0.3, 1.82, 0, 0),
        ("nudge", 0.4, -0.5, 0.4, 12),
        ("nudge", 8, 0.8, -0.5, 5),
        ("lamp", 0.04, 0.3),
        ("lamp", 0.5, 1.6),
        ("shadow", 4, 0.55),
    ],
    ids=["slid a square", "slid two", "twisted", "drifting", "lamp off", "lamp on", "shadow"],
)
def test_disturbances_neither_make_nor_lose_a_move(scene, spell):
    game = scene(fill=0.7)
    game.plays("e4 e5")
    game.script.spell(*spell)
    game.script.wait(1)
    game.plays("Nf3 Nc6 Bb5")
    assert [move.uci for move in of_type(game.record(), events.Move)] == game.moves


@pytest.mark.parametrize(
    "view", [{"fill": 0.3}, {"fill": 1, "shift": (0.2, 0.1)}], ids=["small", "cropped"]
)
def test_a_small_board_or_one_with_a_corner_outside(scene, view):
    game = scene(**view)
    game.plays(OPENING)
    assert main_line(only_game(game.record())) == game.moves


@pytest.mark.parametrize("quarters", [1, 2])
def test_a_portrait_or_upside_down_picture(scene, quarters):
    game = scene()
    game.plays(OPENING)
    entries = seen_through(game, lambda frame: np.rot90(frame.picture, quarters))
    assert main_line(only_game(entries)) == game.moves


def test_a_mirrored_picture_gives_the_true_game(scene):
    game = scene()
    game.plays(OPENING)
    entries = seen_through(game, lambda frame: cv2.flip(frame.picture, 1))
    assert main_line(only_game(entries)) == game.moves
    assert "mirrored" in warnings(entries)


def test_a_board_with_a_dark_h1_is_recorded_with_a_warning(scene):
    def turned(square):
        return chess.square(chess.square_rank(square), 7 - chess.square_file(square))

    pieces = chess.BaseBoard.empty()
    pieces.set_piece_map({turned(at): piece for at, piece in chess.Board().piece_map().items()})
    game, board = scene(standing=pieces), chess.Board()
    for move in map(board.push_san, OPENING.split()):
        game.shifts(chess.Move(turned(move.from_square), turned(move.to_square)).uci())
    entries = game.record()
    assert main_line(only_game(entries)) == [move.uci() for move in board.move_stack]
    assert "h1 is a dark square" in warnings(entries)


def test_the_side_that_moves_first_is_white(scene):
    game = scene(standing=chess.BaseBoard(chess.STARTING_BOARD_FEN.swapcase()))
    game.shifts("e2e4 e7e5 d1h5")
    assert main_line(only_game(game.record())) == ["e2e4", "e7e5", "d1h5"]


def test_black_first_frames_and_a_last_move_that_barely_settles(scene):
    game = scene()
    game.script.wait(2.5)
    game.plays("e4 e5")
    frames = (
        Frame(f.t, f.picture * (f.t > 2.5)) for f in game.frames() if f.t < game.played[-1].left_t
    )
    entries = record(frames)
    assert main_line(only_game(entries)) == game.moves
    assert "very dark" in entries[0].event.message


def test_of_two_boards_the_larger_is_followed_even_while_it_is_hidden(scene):
    game, other = scene(), scene(fill=0.6)
    beside = next(other.frames()).picture
    game.plays("e4 e5 Nf3 Nc6")
    game.becomes(game.board)
    game.plays("Bb5")
    entries = seen_through(game, lambda frame: np.hstack([beside, frame.picture]))
    assert main_line(only_game(entries)) == game.moves
    assert "Two boards" in warnings(entries)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_slice_of_the_composed_benchmark(stage, seed):
    _, players, frames = composed_game(seed, plies=30)
    result = tally(players, record(frames))
    assert (result.perfect, result.wrongly_confirmed) == (True, 0)
    assert np.median(result.delays) <= 0.3  # in the video's time, not the machine's
