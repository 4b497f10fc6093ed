"""Rebuild one model: render what is missing, train, and export to `models/`."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from edge.vision.model import MODELS
from tools.dataset import BUILD, DATA, boardless_photos
from tools.train.card_reader import CardReader
from tools.train.chess_data import chess_task
from tools.train.chess_reader import ChessReader
from tools.train.detectors import CardDetector, DiceDetector
from tools.train.dice_readers import DieBody, DieMark
from tools.train.grid_finder import GridFinder
from tools.train.piece_kinds import PieceKinds
from tools.train.piece_lean import PieceLean
from tools.train.table_data import table_task
from tools.train.task import Task
from tools.train.towns import TownFinder, TownReader, town_task
from tools.train.trainer import train

TASKS: dict[str, Callable[[Path], Task]] = {
    "grid_finder": partial(chess_task, GridFinder),
    "chess_reader": partial(chess_task, ChessReader),
    "piece_lean": partial(chess_task, PieceLean),
    "piece_kinds": partial(chess_task, PieceKinds),
    "card_detector": partial(table_task, CardDetector),
    "card_reader": partial(table_task, CardReader),
    "dice_detector": partial(table_task, DiceDetector),
    "die_body": partial(table_task, DieBody),
    "die_mark": partial(table_task, DieMark),
    "town_finder": partial(town_task, TownFinder),
    "town_reader": partial(town_task, TownReader),
}
CALIBRATION_VIEWS = 128


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train", description=__doc__)
    parser.add_argument("model", choices=TASKS)
    parser.add_argument("--photos", type=Path, default=DATA / "train", help="licensed photos")
    parser.add_argument("--threads", type=int, default=1, help="of PyTorch")
    half = max((os.cpu_count() or 1) // 2, 1)
    parser.add_argument("--workers", type=int, default=half, help="processes that make samples")
    parser.add_argument("--minutes", type=float, help="train this long, whatever the steps")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(1)

    if not boardless_photos(options.photos):
        parser.error(f"no training photos in {options.photos}")
    task = TASKS[options.model](options.photos)
    net = train(task, BUILD / f"{options.model}.pt", options.workers, options.minutes)

    from tools.train.exporter import export  # takes 10 s to import

    rng = np.random.default_rng(0)
    views = [task.view(rng) for _ in range(CALIBRATION_VIEWS)]
    export(net, views, MODELS / f"{options.model}.tflite")


if __name__ == "__main__":
    main()
