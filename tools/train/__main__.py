"""Rebuild one model: render what is missing, train, and export to `models/`."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch

from edge.vision.model import MODELS
from tools.dataset import BUILD, DATA, boardless_photos, examples
from tools.render.stills import render_stills
from tools.train.chess_reader import ChessReader
from tools.train.grid_finder import GridFinder
from tools.train.trainer import train

TASKS = {"chess_reader": ChessReader, "grid_finder": GridFinder}
RENDER_SEEDS, STILLS_PER_SEED = (0, 1), 7000
CALIBRATION_VIEWS = 48


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train", description=__doc__)
    parser.add_argument("model", choices=TASKS)
    parser.add_argument("--photos", type=Path, default=DATA / "train", help="licensed photos")
    parser.add_argument("--steps", type=int, help="default: as for the shipped model")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(1)

    backgrounds = boardless_photos(options.photos)
    if not backgrounds:
        parser.error(f"no training photos in {options.photos}")
    for seed in RENDER_SEEDS:
        folder = BUILD / "renders" / str(seed)
        if not (folder / f"{STILLS_PER_SEED - 1:05}.jpg").exists():
            render_stills(folder, STILLS_PER_SEED, seed, backgrounds)
    renders, photos = examples(BUILD / "renders"), examples(options.photos / "chess-photos")
    task = TASKS[options.model](list(renders), list(photos), backgrounds)
    net = train(task, BUILD / f"{options.model}.pt", options.steps or task.steps)

    from tools.train.exporter import export  # takes 10 s to import

    rng = np.random.default_rng(0)
    views = [task.sample(rng)[0] for _ in range(CALIBRATION_VIEWS)]
    export(net, views, MODELS / f"{options.model}.tflite")


main()
