"""What a photo of cards or dice costs, in inferences of MobileNetV2 timed beside it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from edge.capture.photos import load_photo
from edge.vision.model import load_interpreter
from tools.bench.meter import cpu_ms
from tools.dataset import YARDSTICK, Example
from tools.evaluate.cards_and_dice import reader_of
from tools.evaluate.tables import print_table

LONG_SIDE = 1024
EACH_SETUP = 8  # photos


def evaluate_cost(game: str, photos: Sequence[Example]) -> None:
    if not YARDSTICK.exists():
        print("for the cost of a photo, first run: python -m tools.train.yardstick")
        return
    read, yardstick = reader_of(game), load_interpreter(YARDSTICK)
    setups, rows = defaultdict(list), {}
    for example in photos:
        setups[example.setup].append(example)
    for name, examples in setups.items():
        times = []
        for example in examples[:: -(-len(examples) // EACH_SETUP)]:
            picture = load_photo(example.path)
            scale = LONG_SIDE / max(picture.shape)
            job = partial(read, cv2.resize(picture, None, fx=scale, fy=scale))
            times.append([min(cpu_ms(each) for _ in range(3)) for each in (job, yardstick.invoke)])
        reading, inference = np.transpose(times)
        rows[name] = {
            "photo ms": f"{np.median(reading):.1f}",
            "MobileNetV2 ms": f"{np.median(inference):.1f}",
            "ratio": f"{np.median(reading / inference):.1f}",
            "worst ratio": f"{(reading / inference).max():.1f}",
        }
    print_table(rows)
