"""The figures for real photos."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from edge.arrays import Ints
from edge.capture.photos import load_photo
from edge.capture.recording import open_recording
from edge.errors import InputError
from edge.games.chess.annotate import ORANGE, annotated, draw_grid
from edge.games.chess.evidence import by_square
from edge.games.chess.eye import DARK
from edge.games.chess.photo import PhotoReader
from edge.games.chess.reading import SIDES
from edge.vision.finder import Finder
from tools.dataset import Example
from tools.evaluate.tables import percent, print_table

FOUND_WITHIN = 0.25  # squares
BANDS = (0.5, 0.8, 0.95, 0.99)  # of confidence
PRE_WARPED = ("shani-", "bgu-", "kikaitachi-")


def wrong_squares(true: Ints, contents: Ints) -> Ints:
    """Under the best quarter turn of the truth, which is in rows."""
    turns = (by_square(np.rot90(true, quarters)) for quarters in range(4))
    return min((np.flatnonzero(turn != contents) for turn in turns), key=len)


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
        wrong = wrong_squares(true, photo.contents)
        found = true_grid.offset_of(photo.grid.aligned_with(true_grid)) <= FOUND_WITHIN
        counts.update(
            found=found and counts_for_finding,
            squares=64 - len(wrong),
            sides=64 - len(wrong_squares(SIDES[true], SIDES[photo.contents])),
            wrong=len(wrong),
            listed=len(photo.uncertain),
            wrong_listed=int(np.isin(wrong, photo.uncertain).sum()),
            boards=not len(wrong),
            oriented=true_grid.offset_of(photo.grid) < 4,
        )
        for square, band in enumerate(np.digitize(photo.confidences, BANDS)):
            counts.update({f"in {band}": 1, f"right in {band}": square not in wrong})
            counts[f"promised in {band}"] += round(1000 * photo.confidences[square])
        if found and not len(wrong):
            return counts
        picture = annotated(photo, wrong.tolist())
    cv2.imwrite(str(failures / f"{example.setup}-{example.path.stem}.png"), picture)
    return counts


def evaluate_photos(
    photos: Sequence[Example], games: Sequence[Example], boardless: Sequence[Path], failures: Path
) -> None:
    reader = PhotoReader()
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for example in tqdm(photos, desc="photos", disable=None, leave=False):
        groups[example.setup].update(_evaluate(reader, example, failures))
    groups["all"] = sum(groups.values(), Counter())
    print_table({name: _row(counts) for name, counts in groups.items()})
    print_table({_band_name(band): _band(groups["all"], band) for band in range(len(BANDS) + 1)})
    finder = Finder()
    firsts = [_is_found_at_first(finder, e) for e in games if not e.setup.startswith(PRE_WARPED)]
    print(f"boards found in the games' first frames: {sum(firsts)}/{len(firsts)}")
    imagined = sum(bool(finder.find_all(load_photo(path))) for path in boardless)
    print(f"boards found in card and dice photos: {imagined}/{len(boardless)}\n")


def _is_found_at_first(finder: Finder, game: Example) -> bool:
    """Some videos start black."""
    frames = (frame for frame in open_recording(game.path) if frame.picture.mean() > DARK)
    picture = next(frames).picture
    true, boards = game.grid(picture), finder.find_all(picture)
    return bool(boards) and true.offset_of(boards[0].aligned_with(true)) <= FOUND_WITHIN


def _band_name(band: int) -> str:
    return f"confidence {(0, *BANDS)[band]} to {(*BANDS, 1)[band]}"


def _band(counts: Counter[str], band: int) -> dict[str, object]:
    squares = counts[f"in {band}"]
    return {
        "mean": f"{counts[f'promised in {band}'] / 10 / max(squares, 1):.1f}%",
        "right": percent(counts[f"right in {band}"], squares),
    }


def _row(counts: Counter[str]) -> dict[str, object]:
    return {
        "board found": percent(counts["found"], counts["to_find"]),
        "squares right": percent(counts["squares"], 64 * counts["photos"]),
        "empty/white/black": percent(counts["sides"], 64 * counts["photos"]),
        "boards right": percent(counts["boards"], counts["photos"]),
        "true orientation": percent(counts["oriented"], counts["photos"]),
        "wrong, listed": percent(counts["wrong_listed"], counts["wrong"]),
        "listed a photo": f"{counts['listed'] / counts['photos']:.1f}",
    }
