"""Reads the dice in one picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.dice import looks
from edge.games.dice.kinds import FACES, KINDS, MARKS, PERCENTILE, PIPPED, type_of, value_of
from edge.games.words import die_word
from edge.vision.detector import Detector, Found
from edge.vision.model import Model, sigmoid, softmax
from edge.vision.spot import Box, Spot

SURE = 0.8
LEAST_CONFIDENCE = 0.3  # under it, a die has no value
LEAST_PRESENCE, CLEAR_PRESENCE = 0.45, 0.97
COCKED = 0.3  # the net expects few; about 1 level rendered die in 1,000 gets more than this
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
        return die_word(self.to_json())

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "box": list(self.box), "sure": self.sure}


@dataclass(frozen=True, eq=False)
class Body:
    spot: Spot
    presence: float  # the chance that it is a die at all
    kinds: Floats  # the chance of each
    top: Floats  # the pixel at the middle of the top mark
    top_chance: float
    cocked: float  # the chance


class DiceReader:
    def __init__(self) -> None:
        self.detector = Detector("dice_detector", (looks.DIE,))
        self._body, self._mark = Model("die_body"), Model("die_mark")

    def read(self, picture: Picture) -> list[SeenDie]:
        """From left to right."""
        bodies = self.bodies(picture)
        clear = [body.spot.size for body in bodies if body.presence >= CLEAR_PRESENCE]
        # A pawn from above is a doubtful die too, so one counts only beside a clear one.
        likely = (body for body in bodies if any(0.5 < body.spot.size / size < 2 for size in clear))
        judged = ((self._judged(picture, body), body) for body in likely)
        dice = [(d, b) for d, b in judged if d.value is not None or b.presence >= CLEAR_PRESENCE]
        return sorted(_apart(dice), key=lambda die: die.box)

    def bodies(self, picture: Picture) -> list[Body]:
        """The surest first."""
        (found,) = self.detector.find(picture)
        bodies = (self.body(picture, each) for each in found)
        return sorted(
            (b for b in bodies if b.presence >= LEAST_PRESENCE), key=lambda b: -b.presence
        )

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
        cocked = float(sigmoid(logits[looks.COCKED]))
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
        confidence *= 1 - body.cocked
        cocked = body.cocked > COCKED
        readable = confidence >= LEAST_CONFIDENCE and not cocked
        name = KINDS[kind if readable else body.kinds.argmax()]
        return SeenDie(
            type_of(name),
            value_of(MARKS[mark]) if readable else None,
            body.spot.box(picture),
            round(float(confidence), 3) if readable else 0.0,
            name == PERCENTILE,
            cocked,
        )


def _apart(dice: list[tuple[SeenDie, Body]]) -> list[SeenDie]:
    """Of a die and a part of it, or of dice and the tray that holds them, the better read stays."""
    kept: list[tuple[SeenDie, Spot]] = []
    for die, body in sorted(dice, key=lambda each: -each[0].confidence):
        if not any(_is_one_thing(body.spot, other) for _, other in kept):
            kept.append((die, body.spot))
    return [die for die, _ in kept]


def _is_one_thing(one: Spot, other: Spot) -> bool:
    small, large = sorted((one.size, other.size))
    reach = 0.6 if large > 2.5 * small else 0.4
    return bool(np.hypot(*one.middle - other.middle) < reach * large)
