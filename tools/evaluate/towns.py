"""The figures for Tiny Towns: real photos, renders from unused seeds, and what they cost."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from edge.arrays import Picture
from edge.capture.photos import load_photo
from edge.games.tiny_towns.decoding import HIDDEN, SURE
from edge.games.tiny_towns.pieces import PIECES
from edge.games.tiny_towns.reader import TownReader
from edge.vision.model import load_interpreter
from tools.bench.meter import cpu_ms
from tools.dataset import BUILD, YARDSTICK, Board, Example, boardless_photos, examples
from tools.evaluate.photos import FOUND_WITHIN
from tools.evaluate.tables import percent, print_table
from tools.render.stage import Stage
from tools.render.stills import save_stills
from tools.render.town_scene import random_box
from tools.render.town_stills import town_still

SIZE = (1024, 768)
# The number of scenes, then the ranges of their boards and of their elevation, and their arms.
GROUPS = {
    "25-35 degrees": (80, (1, 1), (25, 35), 0),
    "35-50 degrees": (80, (1, 1), (35, 50), 0),
    "50-70 degrees": (80, (1, 1), (50, 70), 0),
    "70-90 degrees": (80, (1, 1), (70, 89.9), 0),
    "2-6 boards, 25-90 degrees": (60, (2, 6), (25, 89.9), 0),
}
WITH_A_HAND = (40, (1, 1), (25, 89.9), 1)


def _rendered(stage: Stage, seed: int) -> list[list[Example]]:
    """For each of GROUPS, and last with a hand. They are kept for the next run."""
    groups = []
    for index, (count, (fewest, most), elevations, arms) in enumerate(
        [*GROUPS.values(), WITH_A_HAND]
    ):
        folder = BUILD / "renders" / f"towns-{seed}-{index}"
        rng = np.random.default_rng([seed, index])
        if not (folder / f"{count - 1:05}.jpg").exists():
            stills = (
                town_still(rng, stage, random_box(rng), int(towns), rng.uniform(*elevations), arms)
                for towns in rng.integers(fewest, most + 1, count)
            )
            save_stills(folder, stills, count)
        groups.append(list(examples(folder)))
    return groups


def _draw_failure(picture: Picture, town: Board, notes: dict[int, str]) -> None:
    cv2.polylines(picture, [town.grid.corners.astype(np.int32)], True, (0, 0, 255))
    for square, note in notes.items():
        at = town.grid.centres[square].astype(int).tolist()
        cv2.putText(picture, note, at, 0, 0.45, (255, 0, 255), 1, cv2.LINE_AA)


def _evaluate(reader: TownReader, example: Example, failures: Path) -> Counter[str]:
    """Every square of a town that is missed is wrong. Squares under a hand count apart."""
    picture = load_photo(example.path)
    towns, read = example.towns(picture), reader.read(picture)
    counts, drawn = Counter(towns=len(towns), imagined=len(read)), picture.copy()
    for town in towns:
        clear, covered = town.hidden == 0, town.hidden > 0.75
        counts.update(squares=int(clear.sum()))
        seen = next((each for each in read if town.grid.overlaps(each.grid)), None)
        if not seen:
            _draw_failure(drawn, town, {})
            continue
        offsets = [town.grid.offset_of(seen.grid.turned(quarters)) for quarters in range(4)]
        chances, hidden = (
            np.rot90(each, int(np.argmin(offsets))) for each in (seen.chances, seen.hidden)
        )
        pieces, sure = chances.argmax(axis=2), chances.max(axis=2) >= SURE
        right, wrong = clear & (pieces == town.contents), clear & (pieces != town.contents)
        masks = {"right": right, "wrong": wrong, "warned": wrong & ~sure, "doubted": right & ~sure}
        masks |= {"covered": covered, "known covered": covered & (hidden > HIDDEN)}
        masks |= {"falsely covered": clear & (hidden > HIDDEN)}
        counts.update({name: int(mask.sum()) for name, mask in masks.items()})
        counts.update(found=min(offsets) <= FOUND_WITHIN, perfect=not wrong.any(), imagined=-1)
        if wrong.any() or min(offsets) > FOUND_WITHIN:
            notes = {
                int(at): f"{PIECES[pieces.flat[at]]} {chances.max(axis=2).flat[at]:.2f}"
                for at in np.flatnonzero(wrong)
            }
            _draw_failure(drawn, town, notes)
    if counts["imagined"] or (drawn != picture).any():
        cv2.imwrite(str(failures / f"{example.setup}-{example.path.stem}.jpg"), drawn)
    return counts


def _total(parts: Iterable[Counter[str]]) -> Counter[str]:
    return sum(parts, Counter())


def _row(counts: Counter[str]) -> dict[str, object]:
    return {
        "boards found": percent(counts["found"], counts["towns"]),
        "imagined": counts["imagined"],
        "squares right": percent(counts["right"], counts["squares"]),
        "towns right": percent(counts["perfect"], counts["towns"]),
        "uncertain of wrong": percent(counts["warned"], counts["wrong"]),
        "uncertain of right": percent(counts["doubted"], counts["right"]),
    }


def _cost(reader: TownReader, photos: Iterable[Example]) -> dict[str, object]:
    """In inferences of MobileNetV2, timed beside it."""
    yardstick, times = load_interpreter(YARDSTICK), []
    for example in photos:
        picture = load_photo(example.path)
        find = partial(reader.finder.find_all, picture)
        read = partial(reader.read_on, example.towns(picture)[0].grid, picture)
        times.append([min(cpu_ms(job) for _ in range(3)) for job in (find, read, yardstick.invoke)])
    finding, reading, inference = np.transpose(times)
    return {
        "finding": f"{np.median(finding / inference):.1f}",
        "worst finding": f"{(finding / inference).max():.1f}",
        "reading a town": f"{np.median(reading / inference):.1f}",
        "worst reading": f"{(reading / inference).max():.1f}",
    }


def evaluate_towns(data: Path, seed: int, failures: Path) -> None:
    reader = TownReader()

    def counted(group: Iterable[Example]) -> Counter[str]:
        return _total(_evaluate(reader, example, failures) for example in group)

    photos = [each for each in examples(data / "tiny-towns") if "grid" in each.label]
    built = [each for each in photos if any(map(any, each.label["grid"]))]
    rows = {"real towns": counted(built)}
    rows["real empty boards"] = counted(each for each in photos if each not in built)
    *groups, handled = _rendered(Stage(SIZE), seed)
    rendered = dict(zip(GROUPS, map(counted, groups), strict=True))
    hands = counted(handled)
    rows |= {**rendered, "all these renders": _total(rendered.values()), "beside a hand": hands}
    print_table({name: _row(counts) for name, counts in rows.items()})
    print("hidden, of squares under a hand:", percent(hands["known covered"], hands["covered"]))
    print("hidden, of squares beside it:", percent(hands["falsely covered"], hands["squares"]))

    others = [*data.glob("chess-photos/*/*.jpg"), *boardless_photos(data)]
    imagined = [path for path in others if reader.finder.find_all(load_photo(path))]
    print(f"towns found in chess, card and dice photos: {len(imagined)}/{len(others)}", *imagined)
    if YARDSTICK.exists():
        print_table({"real": _cost(reader, photos), "2-6 boards": _cost(reader, groups[-1][:20])})
    else:
        print("for the cost of a photo, first run: python -m tools.train.yardstick")
