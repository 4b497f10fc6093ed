"""The figures for photos of cards and of dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from tqdm import tqdm

from edge.arrays import Picture
from edge.capture.photos import load_photo
from edge.cli.readings import Reading, reader_for
from edge.config import Config
from edge.games.dice.kinds import PIPPED
from tools.dataset import Example
from tools.evaluate.tables import percent, print_table

Groups = dict[str, Counter[str]]


def reader_of(game: str) -> Callable[[Picture], Reading]:
    return reader_for(Config(game="cards" if game == "cards" else "dice"))


def _compared(true: Iterable[Hashable], said: Iterable[Hashable]) -> Counter[str]:
    truth, reading = Counter(true), Counter(said)
    counts = Counter(right=(truth & reading).total(), true=truth.total(), said=reading.total())
    return counts + Counter(photos=bool(truth or reading), whole=bool(truth) and truth == reading)


def _things(game: str, entries: list[Any]) -> list[tuple[str, object]]:
    """A die with no value is neither true nor said."""
    if game == "cards":
        return [("", each if isinstance(each, str) else each["card"]) for each in entries]
    return [(die["type"], die["value"]) for die in entries if die["value"] is not None]


def _cocked(labelled: list[Any], found: list[Any]) -> Counter[str]:
    """What became of the cocked dice. Only renders have any."""
    counts = Counter(found=len(found), called=sum(die["cocked"] for die in found))
    for box in (die["box"] for die in labelled if die["value"] is None):
        for die in found:
            if np.abs(np.subtract(die["box"], box)).max() < (box[2] - box[0]) / 3:
                counts["true"] += 1
                counts["called cocked"] += die["cocked"]
                counts["given no value"] += die["value"] is None
                counts["given a sure value"] += die["sure"]
    return counts


def _print(groups: Groups, mean_over: Sequence[str]) -> None:
    rows = {
        name: {
            "precision": percent(counts["right"], counts["said"]),
            "recall": percent(counts["right"], counts["true"]),
            "photos right": percent(counts["whole"], counts["photos"]),
        }
        for name, counts in groups.items()
    }
    precision, recall = (
        np.mean([groups[name]["right"] / max(groups[name][whole], 1) for name in mean_over])
        for whole in ("said", "true")
    )
    mean = {"precision": f"{precision:.1%}", "recall": f"{recall:.1%}", "photos right": ""}
    print_table({**rows, "mean": mean})


def evaluate_things(game: str, photos: Sequence[Example], failures: Path) -> None:
    read, sure = reader_of(game), Counter[str]()
    setups: Groups = defaultdict(Counter)
    types: Groups = defaultdict(Counter)
    values, cocked = Counter[str](), Counter[str]()
    for example in tqdm(photos, desc=game, disable=None, leave=False):
        reading = read(load_photo(example.path))
        true, said = _things(game, example.label[game]), _things(game, reading.fields[game])
        setups[example.setup].update(_compared(true, said))
        sure.update(_compared(true, _things(game, [e for e in reading.fields[game] if e["sure"]])))
        values.update(_compared((value for _, value in true), (value for _, value in said)))
        for name in {name for name, _ in true + said}:
            types[name].update(
                _compared(*([e for e in side if e[0] == name] for side in (true, said)))
            )
        if game == "dice":
            cocked.update(_cocked(example.label[game], reading.fields[game]))
        if Counter(true) != Counter(said):
            _draw_failure(reading, Counter(true) - Counter(said), example, failures)
    _print(setups, list(setups))
    if game == "dice":
        present = sorted(name for name in types if types[name]["true"])
        numerals = sum((types[name] for name in types if name != PIPPED), Counter[str]())
        _print({**{name: types[name] for name in present}, "all numerals": numerals}, present)
        print(f"values right, whatever the type: {percent(values['right'], values['true'])}")
        print(f"dice called cocked: {percent(cocked['called'], cocked['found'])}")
        for outcome in (
            ("called cocked", "given no value", "given a sure value") if cocked["true"] else ()
        ):
            print(f"cocked dice {outcome}: {percent(cocked[outcome], cocked['true'])}")
    print(f"marked sure: {percent(sure['said'], values['said'])}")
    print(f"right, of those marked sure: {percent(sure['right'], sure['said'])}")


def _draw_failure(
    reading: Reading, missed: Counter[tuple[str, object]], example: Example, failures: Path
) -> None:
    drawn = cv2.copyMakeBorder(reading.drawn(), 0, 24, 0, 0, cv2.BORDER_CONSTANT)
    text = "missed " + " ".join(f"{name}:{value}".lstrip(":") for name, value in missed.elements())
    cv2.putText(drawn, text, (4, len(drawn) - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255, 255, 255))
    cv2.imwrite(str(failures / f"{example.setup}-{example.path.stem}.png"), drawn)


def count_imagined(game: str, photos: Sequence[Path], failures: Path) -> None:
    """Anything that is found in these photos is wrong, even a die with no value."""
    read, imagined = reader_of(game), 0
    for path in tqdm(photos, desc="other games", disable=None, leave=False):
        reading = read(load_photo(path))
        if reading.fields[game]:
            imagined += 1
            cv2.imwrite(
                str(failures / f"{game}-in-{path.parent.name}-{path.stem}.png"), reading.drawn()
            )
    print(f"chess photos in which {game} were found: {imagined}/{len(photos)}")
