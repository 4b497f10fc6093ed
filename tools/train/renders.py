"""The rendered stills to learn from. Those that are missing under `build/` are made."""

from collections.abc import Callable, Sequence
from multiprocessing import Pool
from pathlib import Path

from tools.dataset import BUILD, Example, examples

PER_SEED = 500

Render = Callable[[Path, int, int, Sequence[Path]], None]


def rendered(name: str, render: Render, count: int, photos: Sequence[Path]) -> list[Example]:
    folders = [BUILD / "renders" / f"{name}-{seed}" for seed in range(count // PER_SEED)]
    missing = [
        (folder, PER_SEED, seed, photos)
        for seed, folder in enumerate(folders)
        if not (folder / f"{PER_SEED - 1:05}.jpg").exists()
    ]
    with Pool() as pool:
        pool.starmap(render, missing, chunksize=1)
    return [example for folder in folders for example in examples(folder)]
