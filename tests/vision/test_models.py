import numpy as np
import pytest

from edge.capture.source import Frame
from edge.games.chess.game import ChessGame
from edge.vision.model import MODELS, Model, load_interpreter

NAMES = [
    "card_detector",
    "card_reader",
    "chess_reader",
    "dice_detector",
    "die_body",
    "die_mark",
    "grid_finder",
    "piece_kinds",
    "piece_lean",
    "town_finder",
    "town_reader",
]


def test_every_model_is_checked_and_has_a_card():
    for suffix in ("tflite", "md"):
        assert sorted(path.stem for path in MODELS.glob(f"*.{suffix}")) == NAMES


def test_all_the_models_together_stay_under_12_mb():
    assert sum(path.stat().st_size for path in MODELS.glob("*.tflite")) < 12_000_000


@pytest.mark.parametrize("name", NAMES)
def test_a_model_is_fully_int8_and_one_xnnpack_partition(name):
    interpreter = load_interpreter(MODELS / f"{name}.tflite")
    ends = interpreter.get_input_details() + interpreter.get_output_details()
    assert {end["dtype"] for end in ends} == {np.int8}
    # Biases and shapes are int32.
    assert {tensor["dtype"] for tensor in interpreter.get_tensor_details()} == {np.int8, np.int32}
    (delegate,) = [op for op in interpreter._get_ops_details() if op["op_name"] == "DELEGATE"]
    assert {end["index"] for end in ends} <= {*delegate["inputs"], *delegate["outputs"]}


@pytest.mark.parametrize("has_board", [True, False])
def test_nets_run_only_when_something_has_changed(demo_stills, has_board):
    game, rng = ChessGame(), np.random.default_rng(0)
    clock = iter(np.arange(0, 100, 1 / 30))

    def runs_after(picture, frames):
        for _ in range(frames):
            noisy = picture + rng.integers(-3, 4, picture.shape, np.int16)
            game.see(Frame(next(clock), noisy.clip(0, 255).astype(np.uint8)))
        return game.eye.reader.model.runs + game.eye.finder.model.runs

    still = demo_stills[0] if has_board else np.full_like(demo_stills[0], 90)
    settled = runs_after(still, 15)
    assert runs_after(still, 120) == settled > 0
    assert runs_after(demo_stills[1], 30) > settled


def test_a_model_that_has_rested_answers_as_before_and_in_silence(capfd):
    view = np.random.default_rng(0).integers(256, size=(128, 128, 3), dtype=np.uint8)
    model = Model("town_finder")
    (before,) = model(view, view)
    model.rest()
    assert (model(view, view)[0] == before).all()
    assert capfd.readouterr().err == ""
