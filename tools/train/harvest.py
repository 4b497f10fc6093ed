"""Lets the present models say where things are in labelled photos, and where they go wrong.

The photos' labels name each card and value, but the crop nets must also know where it lies. And
the best things to teach them to refuse are those that the detector takes for a card or a die.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from edge.arrays import Picture
from edge.capture.photos import load_photo
from edge.games.cards.reader import CardReader, judged
from edge.games.dice import looks
from edge.games.dice.kinds import FACES, MARKS, PIPPED, value_of
from edge.games.dice.reader import DiceReader
from edge.vision.detector import Found
from edge.vision.model import softmax
from edge.vision.spot import Spot
from tools.dataset import Example, die_spot, frame_of, spot_of

Label = dict[str, Any]


def _placed_cards(reader: CardReader, example: Example, picture: Picture) -> Label:
    faces = []
    for sightings in reader.sightings(picture):
        card = judged(picture, sightings)
        whole = [each for each in sightings if each.index is None]
        if card.card in example.label["cards"] and len(sightings) > 1:
            indices = [{"frame": frame_of(e.index), "shown": 1} for e in sightings if e.index]
            frame = frame_of((whole or sightings)[0].outline)
            faces.append(
                {"card": card.card, "frame": frame, "shown": len(whole), "indices": indices}
            )
    return {"faces": faces}


def _placed_dice(reader: DiceReader, example: Example, picture: Picture) -> Label:
    dice = []
    for die in example.label["dice"]:
        if "box" in die:
            body = reader.body(picture, Found(die_spot(die, picture), np.zeros(2), 1))
        elif bodies := reader.bodies(picture):  # a photo of one die
            body = bodies[0]
        else:
            continue
        kind = die["type"]
        mark = [each for each in FACES[kind] if value_of(each) == die["value"]][-1]
        spots, logits = reader.marks(picture, body, kind)
        chances = softmax(logits[:, looks.MARK])[:, MARKS.index(mark)]
        placed = {**die, "box": body.spot.box(picture), "kind": kind, "mark": mark}
        if chances.max() > (0.02 if kind == PIPPED else 0.15):
            placed["frame"] = frame_of(spots[chances.argmax()])
        dice.append(placed)
    return {"dice": dice}


def _true_spots(label: Label, picture: Picture) -> list[list[Spot]]:
    if "faces" not in label:
        return [[die_spot(die, picture) for die in label.get("dice", [])]] * 2
    faces = label["faces"]
    indices = [
        spot_of(index["frame"])
        for face in faces
        for index in face["indices"]
        if index["shown"] > 0.15
    ]
    return [indices, [spot_of(face["frame"]) for face in faces if face["shown"] > 0.6]]


def _is_decoy(spot: Spot, truths: list[Spot]) -> bool:
    return not any(
        np.abs(true.places(spot.middle)).max() < 0.5 and 0.55 < spot.size / true.size < 1.8
        for true in truths
    )


def _decoys(reader: CardReader | DiceReader, label: Label, picture: Picture) -> Label:
    kinds = zip(reader.detector.find(picture), _true_spots(label, picture), strict=False)
    return {
        "decoys": [
            [frame_of(f.spot) for f in found if _is_decoy(f.spot, true)] for found, true in kinds
        ]
    }


def _labels(game: str, photos: Iterable[Example], others: Iterable[Example]) -> Iterator[Label]:
    reader = CardReader() if game == "cards" else DiceReader()
    for example in photos:
        picture = load_photo(example.path)
        if isinstance(reader, CardReader):
            yield {"file": str(example.path), **_placed_cards(reader, example, picture)}
        else:
            yield {"file": str(example.path), **_placed_dice(reader, example, picture)}
    for example in others:
        yield {
            "file": str(example.path),
            **_decoys(reader, example.label, load_photo(example.path)),
        }


def harvest(
    game: str,
    folder: Path,
    photos: Sequence[Example],
    renders: Sequence[Example],
    negatives: Sequence[Path],
) -> None:
    others = [*renders, *(Example(path, "", {}) for path in negatives)]
    labels = tqdm(
        _labels(game, photos, others), "harvesting", len(photos) + len(others), disable=None
    )
    lines = "".join(json.dumps(label) + "\n" for label in labels)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "labels.jsonl").write_text(lines)
