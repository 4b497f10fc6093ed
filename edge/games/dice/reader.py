"""Reads the dice in one picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.dice import looks
from edge.games.dice.kinds import FACES, KINDS, MARKS, PERCENTILE, PIPPED, type_of, value_of
from edge.vision.detector import Detector, Found
from edge.vision.model import Model, sigmoid, softmax
from edge.vision.spot import Box, Spot

SURE = 0.8
LEAST_CONFIDENCE = 0.3  # under it, a die has no value
LEAST_PRESENCE = 0.85
ONE_MARK = 0.1  # places nearer than this are on one mark
_PRINTED = np.array([[mark in FACES[kind] for mark in MARKS] for kind in KINDS])


@dataclass(frozen=True)
class SeenDie:
    type: str  # d6-pips, d4, d6, d8, d10, d12 or d20
    value: int | None  # None if it is cocked or cannot be read
    box: Box
    confidence: float  # in the value
    percentile: bool = False  # a d10 that shows 00 to 90
    cocked: bool = False

    @property
    def sure(self) -> bool:
        return self.value is not None and self.confidence >= SURE

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.type}:{'cocked' if self.cocked else 'unreadable'}"
        return f"{self.type}:{self.value:0{1 + self.percentile}}" + ("" if self.sure else "?")

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "box": list(self.box), "sure": self.sure}


@dataclass(frozen=True, eq=False)
class Body:
    spot: Spot
    presence: float  # the chance that it is a die at all
    kinds: Floats  # the chance of each
    top: Floats  # the pixel at the middle of the top mark
    top_chance: float
    cocked: bool


class DiceReader:
    def __init__(self) -> None:
        self.detector = Detector("dice_detector", (looks.DIE,))
        self._body, self._mark = Model("die_body"), Model("die_mark")

    def read(self, picture: Picture) -> list[SeenDie]:
        """From left to right."""
        dice = (self._judged(picture, body) for body in self.bodies(picture))
        return sorted(dice, key=lambda die: die.box)

    def bodies(self, picture: Picture) -> list[Body]:
        """The surest first."""
        (found,) = self.detector.find(picture)
        bodies = (self.body(picture, each) for each in found)
        return _apart([body for body in bodies if body.presence >= LEAST_PRESENCE])

    def body(self, picture: Picture, found: Found) -> Body:
        spot = looks.body_spot(found.spot)
        crop = spot.cut(picture, looks.BODY_CROP)
        plain, mirrored = (self._body(v, v)[0].ravel() for v in (crop, cv2.flip(crop, 1)))
        mirrored[looks.TOP] = mirrored[looks.TOP].reshape(-1, looks.TOP_STEPS)[:, ::-1].ravel()
        logits = (plain + mirrored) / 2
        kinds, tops = softmax(logits[looks.BODY_KIND]), softmax(logits[looks.TOP])
        tops *= np.hypot(*(looks.TOP_PLACES - looks.TOP_PLACES[tops.argmax()]).T) < ONE_MARK
        top = spot.at(tops @ looks.TOP_PLACES / tops.sum())
        presence = found.presence(np.log(kinds[:-1].sum() / kinds[-1]))
        cocked = bool(sigmoid(logits[looks.COCKED]) > 0.6)
        return Body(found.spot, presence, kinds[:-1], top, float(tops.sum()), cocked)

    def marks(self, picture: Picture, body: Body, kind: str) -> tuple[list[Spot], Floats]:
        """The top mark turned each way, and the net's outputs for each."""
        spot = looks.mark_spot(body.spot, kind, body.top)
        turns = (0, 0.8) if kind == PIPPED else np.arange(looks.TURNS) * 2 * np.pi / looks.TURNS
        spots = [spot.turned(turn) for turn in turns]
        crops = (each.cut(picture, looks.MARK_CROP) for each in spots)
        return spots, np.array([self._mark(crop, crop)[0].ravel() for crop in crops])

    def _judged(self, picture: Picture, body: Body) -> SeenDie:
        _, logits = self.marks(picture, body, KINDS[body.kinds.argmax()])
        marks = softmax(logits[:, looks.MARK])[:, :-1]
        kinds = body.kinds * softmax(logits[:, looks.MARK_KIND] / 2)
        chances = (kinds[:, :, None] * marks[:, None] ** 2).sum(axis=0) * _PRINTED + 1e-12
        kind, mark = np.unravel_index(chances.argmax(), chances.shape)
        share = chances[:, mark].sum() / chances.sum()
        confidence = share * np.sqrt(marks[:, mark].max() * body.top_chance) * body.presence
        readable = confidence >= LEAST_CONFIDENCE and not body.cocked
        name = KINDS[kind if readable else body.kinds.argmax()]
        return SeenDie(
            type_of(name),
            value_of(MARKS[mark]) if readable else None,
            body.spot.box(picture),
            round(float(confidence), 3) if readable else 0.0,
            name == PERCENTILE,
            body.cocked,
        )


def _apart(bodies: list[Body]) -> list[Body]:
    """Without those that are a face of a larger die, or a huddle of smaller ones."""
    kept: list[Body] = []
    for body in sorted(bodies, key=lambda each: -each.presence):
        reaches = [0.4 * max(body.spot.size, other.spot.size) for other in kept]
        gaps = [np.hypot(*body.spot.middle - other.spot.middle) for other in kept]
        if all(gap > reach for gap, reach in zip(gaps, reaches, strict=True)):
            kept.append(body)
    return kept
