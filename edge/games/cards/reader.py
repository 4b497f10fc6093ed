"""Reads the face-up cards in one picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from edge.arrays import Picture
from edge.games.cards.looks import (
    CROP,
    FACE,
    INDEX,
    IS_CARD,
    IS_LEFT,
    RANK,
    SUIT,
    mended,
    with_margin,
)
from edge.games.cards.names import RANKS, SUITS
from edge.games.cards.pairing import Sighting, paired
from edge.games.words import card_word
from edge.vision.detector import Detector, Found, Kind
from edge.vision.model import Model, sigmoid, softmax
from edge.vision.spot import Box, Spot

SURE = 0.8
LEAST_CONFIDENCE = 0.65
LEAST_PRESENCE = 0.3
# A crop is read again if the net moves it far and its reading is not plain.
LOOKS, WELL_PLACED, PLAIN = 2, 0.7, 0.8
RIM = np.array([0.65, 0.75])  # from an index's middle to the card's edges, in its own sides


@dataclass(frozen=True)
class SeenCard:
    card: str  # such as "10H"
    box: Box  # of the whole card, also where others cover it
    confidence: float

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    def __str__(self) -> str:
        return card_word(self.to_json())

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "box": list(self.box), "sure": self.sure}


class CardReader:
    def __init__(self) -> None:
        self.detector, self._model = Detector("card_detector", (INDEX, FACE)), Model("card_reader")

    def read(self, picture: Picture) -> list[SeenCard]:
        """One entry for each card that shows an index or its face, from left to right."""
        seen = (judged(picture, card) for card in self.sightings(picture))
        return sorted((c for c in seen if c.confidence >= LEAST_CONFIDENCE), key=lambda c: c.box)

    def sightings(self, picture: Picture) -> list[list[Sighting]]:
        """Those of each card."""
        indices, faces = self.detector.find(picture)
        return paired(self._sights(picture, INDEX, indices), self._sights(picture, FACE, faces))

    def _sights(self, picture: Picture, kind: Kind, found: list[Found]) -> list[Sighting]:
        sightings, middles = [], np.reshape([each.spot.middle for each in found], (-1, 2))
        is_read = np.zeros(len(found), bool)
        for at, each in enumerate(found):
            if is_read[at]:  # the detector often gives one thing twice, and a crop is dear
                continue
            seen = self._sight(picture, kind, each)
            if seen.presence >= LEAST_PRESENCE:
                sightings.append(seen)
            if seen.presence * seen.chances.max() > PLAIN:
                places = (seen.index or seen.outline).places(middles)
                is_read |= (np.abs(places) < (0.4, 0.5)).all(axis=1)
        return sightings

    def _sight(self, picture: Picture, kind: Kind, found: Found) -> Sighting:
        spot = found.spot
        for _ in range(LOOKS):
            crop = with_margin(kind, spot).cut(picture, CROP)
            logits, mend = (output.ravel() for output in self._model(crop, crop))
            spot = mended(spot, mend)
            chances = softmax(logits[RANK])[:, None] * softmax(logits[SUIT])
            is_card = float(sigmoid(logits[IS_CARD]))
            plain = kind is INDEX and chances.max() * is_card > PLAIN
            if plain or is_card < 0.1 or np.abs(mend).max() < WELL_PLACED:
                break
        presence = found.presence(logits[IS_CARD])
        if kind is FACE:
            return Sighting(spot, None, chances, presence)
        reach = np.abs(
            found.owner * [found.spot.width / spot.width, found.spot.length / spot.length]
        )
        middle = spot.at(reach * [1 if logits[IS_LEFT] > 0 else -1, 1])
        outline = Spot(middle, spot.sides).grown(*2 * (reach + RIM))
        return Sighting(outline, spot, chances, presence)


def judged(picture: Picture, sightings: list[Sighting]) -> SeenCard:
    # Sightings of one card share its light and blur, so they count for less than their number.
    evidence = np.sum([np.log(each.chances + 1e-4) * each.presence for each in sightings], axis=0)
    presences = np.array([each.presence for each in sightings])
    chances = softmax(evidence.ravel() / np.sqrt(presences.sum() * presences.max()))
    rank, suit = divmod(int(chances.argmax()), len(SUITS))
    confidence = chances.max() * (1 - (1 - presences).prod())
    box = _box(picture, sightings)
    return SeenCard(RANKS[rank] + SUITS[suit], box, round(float(confidence), 3))


def _box(picture: Picture, sightings: list[Sighting]) -> Box:
    """On a pale table a face's outline may fall short, so the box also takes in the indices."""
    outline = max(sightings, key=lambda each: (each.index is None, each.presence)).outline
    spots = [outline, *(each.index.grown(1.4, 1.25) for each in sightings if each.index)]
    lefts, tops, rights, bottoms = zip(*(spot.box(picture) for spot in spots), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
