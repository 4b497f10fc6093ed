"""Runs the int8 TFLite models."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.native import stderr_muted, trim_heap

INPUT_LIMIT = 4  # standard deviations

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the models inside the package; a checkout has them beside it.
MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"


def standard_levels(sample: Picture) -> Floats:
    """What a net is fed for each level of each channel: the sample's light and tint taken out."""
    mean, spread = cv2.meanStdDev(sample)
    levels = (np.arange(256)[:, None, None] - mean.ravel()) / (spread.mean() + 0.5)
    return np.asarray(levels.clip(-INPUT_LIMIT, INPUT_LIMIT), np.float32)


def load_interpreter(path: Path) -> Any:
    from ai_edge_litert.interpreter import Interpreter  # slow, and not every command needs it

    interpreter = Interpreter(str(path), num_threads=1)
    interpreter.allocate_tensors()
    return interpreter


class Model:
    def __init__(self, name: str) -> None:
        self._path = MODELS / f"{name}.tflite"
        self._interpreter: Any = None
        self.runs = 0
        with stderr_muted():  # LiteRT announces its delegate, once in a process
            self._load()

    def rest(self) -> None:
        """Frees some megabytes until the next run, which then takes about twice as long."""
        if self._interpreter:
            self._interpreter = None
            trim_heap()

    def _load(self) -> None:
        self._interpreter = load_interpreter(self._path)
        (self._input,) = self._interpreter.get_input_details()
        outputs = self._interpreter.get_output_details()
        self._outputs = sorted(outputs, key=lambda output: output["name"])
        self._shape = tuple(self._input["shape"][1:])

    def __call__(self, view: Picture, sample: Picture) -> list[Floats]:
        """The net's outputs for a view, which is standardised by the light in `sample`."""
        if not self._interpreter:
            self._load()
        if view.shape != self._shape:  # only a detector takes views of any size
            self._interpreter.resize_tensor_input(self._input["index"], (1, *view.shape))
            self._interpreter.allocate_tensors()
            self._shape = view.shape
        scale, zero = self._input["quantization"]
        table = (standard_levels(sample) / scale + zero).round().clip(-128, 127).astype(np.int8)
        self._interpreter.set_tensor(self._input["index"], cv2.LUT(view, table)[None])
        self._interpreter.invoke()
        self.runs += 1
        return [self._real(output) for output in self._outputs]

    def _real(self, output: dict[str, Any]) -> Floats:
        scale, zero = output["quantization"]
        steps = self._interpreter.get_tensor(output["index"])[0]
        return np.asarray((steps.astype(np.float32) - zero) * scale)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits)))


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
