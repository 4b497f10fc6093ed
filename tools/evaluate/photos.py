"""The figures for real photos."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from edge.capture.photos import load_photo
from edge.errors import InputError
from edge.games.chess.annotate import ORANGE, annotated, draw_grid
from edge.games.chess.evidence import by_square
from edge.games.chess.photo import PhotoReader
from edge.games.chess.reading import SIDES
from edge.vision.finder import Finder
from tools.dataset import Example
from tools.evaluate.tables import percent, print_table

FOUND_WITHIN = 0.25  # squares
PRE_WARPED = ("shani-", "bgu-", "kikaitachi-")


def _evaluate(reader: PhotoReader, example: Example, failures: Path) -> Counter[str]:
    picture = load_photo(example.path)
    true_grid, true = example.grid(picture), example.contents()
    counts_for_finding = not example.setup.startswith(PRE_WARPED)
    counts = Counter(photos=1, to_find=counts_for_finding)
    try:
        photo = reader.read(picture)
    except InputError:
        draw_grid(picture, true_grid, ORANGE)
    else:
        turns = [by_square(np.rot90(true, quarters)) for quarters in range(4)]
        best = max(turns, key=lambda turn: (turn == photo.contents).sum())
        wrong = np.flatnonzero(best != photo.contents)
        found = true_grid.offset_of(photo.grid.aligned_with(true_grid)) <= FOUND_WITHIN
        counts.update(
            found=found and counts_for_finding,
            squares=64 - len(wrong),
            sides=int((SIDES[best] == SIDES[photo.contents]).sum()),
            boards=not len(wrong),
            oriented=true_grid.offset_of(photo.grid) < 4,
        )
        if found and not len(wrong):
            return counts
        picture = annotated(photo, wrong.tolist())
    cv2.imwrite(str(failures / f"{example.setup}-{example.path.stem}.png"), picture)
    return counts


def evaluate_photos(photos: Sequence[Example], boardless: Sequence[Path], failures: Path) -> None:
    reader = PhotoReader()
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for example in tqdm(photos, desc="photos", disable=None, leave=False):
        groups[example.setup].update(_evaluate(reader, example, failures))
    groups["all"] = sum(groups.values(), Counter())
    print_table({name: _row(counts) for name, counts in groups.items()})
    finder = Finder()
    imagined = sum(bool(finder.find_all(load_photo(path))) for path in boardless)
    print(f"boards found in card and dice photos: {imagined}/{len(boardless)}\n")


def _row(counts: Counter[str]) -> dict[str, object]:
    return {
        "board found": percent(counts["found"], counts["to_find"]),
        "squares right": percent(counts["squares"], 64 * counts["photos"]),
        "empty/white/black": percent(counts["sides"], 64 * counts["photos"]),
        "boards right": percent(counts["boards"], counts["photos"]),
        "true orientation": percent(counts["oriented"], counts["photos"]),
    }
