"""Rebuild one model: render what is missing, train, and export to `models/`."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from edge.vision.model import MODELS
from tools.dataset import BUILD, DATA, Example, boardless_photos, examples
from tools.render.stills import render_stills
from tools.train.card_reader import CardReader
from tools.train.chess_reader import ChessReader
from tools.train.detectors import CardDetector, DiceDetector
from tools.train.dice_readers import DieBody, DieMark
from tools.train.grid_finder import GridFinder
from tools.train.small_nets import SmallTask
from tools.train.table_data import table_task
from tools.train.task import Task
from tools.train.trainer import train

CHESS_TASKS: dict[str, type[Task]] = {"chess_reader": ChessReader, "grid_finder": GridFinder}
TABLE_TASKS: dict[str, type[SmallTask]] = {
    "card_detector": CardDetector,
    "card_reader": CardReader,
    "dice_detector": DiceDetector,
    "die_body": DieBody,
    "die_mark": DieMark,
}
STILLS, HARD_STILLS = {0: 7000, 1: 7000}, {2: 3000, 3: 3000}  # by seed
HARD_WEIGHT = 3
CALIBRATION_VIEWS = 48


def _renders(counts: dict[int, int], backgrounds: list[Path], hard: bool) -> list[Example]:
    found = []
    for seed, count in counts.items():
        folder = BUILD / "renders" / str(seed)
        if not (folder / f"{count - 1:05}.jpg").exists():
            render_stills(folder, count, seed, backgrounds, hard)
        found += list(examples(folder))
    return found


def _train_chess(kind: type[Task], split: Path, checkpoint: Path) -> tuple[Task, nn.Module]:
    backgrounds, photos = boardless_photos(split), list(examples(split / "chess-photos"))
    renders = _renders(STILLS, backgrounds, hard=False)
    task = kind(renders, photos, backgrounds)
    net = train(task, checkpoint, task.steps)
    if task.hard_steps:
        renders += _renders(HARD_STILLS, backgrounds, hard=True) * HARD_WEIGHT
        task = kind(renders, photos, backgrounds)
        net = train(task, checkpoint, task.steps + task.hard_steps)
    return task, net


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train", description=__doc__)
    parser.add_argument("model", choices=[*CHESS_TASKS, *TABLE_TASKS])
    parser.add_argument("--photos", type=Path, default=DATA / "train", help="licensed photos")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(1)

    if not boardless_photos(options.photos):
        parser.error(f"no training photos in {options.photos}")
    checkpoint = BUILD / f"{options.model}.pt"
    if options.model in CHESS_TASKS:
        task, net = _train_chess(CHESS_TASKS[options.model], options.photos, checkpoint)
    else:
        task = table_task(TABLE_TASKS[options.model], options.photos)
        net = train(task, checkpoint, task.steps)

    from tools.train.exporter import export  # takes 10 s to import

    rng = np.random.default_rng(0)
    views = [task.sample(rng)[0] for _ in range(CALIBRATION_VIEWS)]
    export(net, views, MODELS / f"{options.model}.tflite")


main()
