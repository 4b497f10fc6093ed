"""What the card and dice nets learn from. Whatever is missing under `build/` is made."""

from pathlib import Path

from tools.dataset import BUILD, Example, examples
from tools.render.stills import render_stills
from tools.render.table_stills import photos_without, render_table_stills
from tools.train.detectors import DetectorTask
from tools.train.harvest import harvest
from tools.train.small_nets import SmallTask

STILLS = {"cards": {0: 2200, 1: 1600}, "dice": {0: 2200, 1: 1200, 2: 900}}  # by seed
NEGATIVE_STILLS = {"chess": 500, "cards": 150, "dice": 100, "litter": 500}
HARVESTED_STILLS = 120


def _renders(game: str, split: Path, counts: dict[int, int]) -> list[Example]:
    found: list[Example] = []
    for seed, count in counts.items():
        folder = BUILD / "renders" / f"{game}-{seed}"
        if not (folder / f"{count - 1:05}.jpg").exists():
            photos = photos_without(game, split)
            if game == "chess":
                render_stills(folder, count, seed, photos)
            else:
                render_table_stills(game, folder, count, seed, photos)
        found += list(examples(folder))[:count]
    return found


def table_task(task: type[SmallTask], split: Path) -> SmallTask:
    game = task.game
    renders, negatives = _renders(game, split, STILLS[game]), photos_without(game, split)
    for other in sorted(NEGATIVE_STILLS.keys() - {game}):
        negatives += [each.path for each in _renders(other, split, {0: NEGATIVE_STILLS[other]})]
    photos = [each for each in examples(split / game) if "bidly" not in each.setup]
    if issubclass(task, DetectorTask):
        boxed = [each for each in photos if all("box" in die for die in each.label.get("dice", []))]
        return task(renders, boxed, negatives)
    folder = BUILD / "harvest" / game
    if not folder.is_dir():
        chess = [path for path in negatives if "chess" in path.parts[-3] + path.parts[-2]]
        harvest(
            game, folder, photos, renders[-HARVESTED_STILLS:], sorted({*negatives[::3], *chess})
        )
    return task(renders, list(examples(folder)), negatives)
