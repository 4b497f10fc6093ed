"""Which indices and faces belong to one card. Geometry decides, so two equal cards stay two."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from edge.arrays import Floats
from edge.vision.spot import Spot, places_in

# How far apart two sightings may put a card's middle, in card sizes.
NEAR_IF_ALIKE, NEAR_IF_UNLIKE = 0.5, 0.1
PARALLEL = 0.7  # the least cosine between their long sides
SAME_SPOT = 0.45  # of its sides
CORNER, CORNER_REACH = np.array([0.41, 0.36]), 0.22  # where on a face an index stands


@dataclass(frozen=True, eq=False)
class Sighting:
    outline: Spot  # of the whole card. From an index it is an estimate.
    index: Spot | None  # None if the whole face was read
    chances: Floats  # ranks by suits
    presence: float  # the chance that it is of a card at all

    @cached_property
    def way(self) -> Floats:
        return np.asarray(self.outline.sides[1] / self.outline.length)

    @cached_property
    def is_left(self) -> bool:
        return self.index is not None and self.outline.places(self.index.middle)[0] < 0


def _distinct(sightings: list[Sighting]) -> list[Sighting]:
    """Two rough spots may have been mended into one."""
    ranked = sorted(sightings, key=lambda each: -each.presence * each.chances.max())
    spots = [each.index or each.outline for each in ranked]
    same = np.linalg.norm(places_in(spots, spots), axis=2) < SAME_SPOT
    return [each for at, each in enumerate(ranked) if not same[:at, at].any()]


def _likeness(ones: list[Sighting], others: list[Sighting]) -> Floats:
    """From 0 for readings that rule each other out to 1 for those that may well agree."""
    first, second = (np.sqrt([each.chances.ravel() for each in side]) for side in (ones, others))
    return np.asarray((first @ second.T * 2.5).clip(0, 1))


def _anchored(indices: list[Sighting], face: Sighting) -> list[Sighting]:
    """The indices, of which those in the face's corners now take its outline for their own."""
    whole, anchored = face.outline, list(indices)
    places = places_in([whole], [each.index or whole for each in indices])[0]
    inward = np.array([each.way for each in indices]) @ face.way * -np.sign(places[:, 1])
    reach = CORNER_REACH * (0.25 + 0.75 * _likeness([face], indices)[0])
    for corner in CORNER * [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
        misfits = np.linalg.norm(places - corner, axis=1) / reach + (inward < PARALLEL)
        if misfits[best := int(misfits.argmin())] < 1:
            anchored[best] = replace(indices[best], outline=whole.turned(np.pi * (corner[1] > 0)))
    return anchored


def _same_part(one: Sighting, other: Sighting) -> bool:
    """A card has one face, and one index in each corner."""
    if one.index is None or other.index is None:
        return one.index is other.index
    return bool(one.way @ other.way > 0) and one.is_left == other.is_left


def _misfits(sightings: list[Sighting]) -> Floats:
    """For each pair, how far apart they are. Under 1, they may be one card."""
    middles = np.array([each.outline.middle for each in sightings])
    sizes = np.array([each.outline.size for each in sightings])
    ways = np.array([each.way for each in sightings])
    apart = np.linalg.norm(middles - middles[:, None], axis=2) / np.maximum(sizes, sizes[:, None])
    allowed = NEAR_IF_UNLIKE + (NEAR_IF_ALIKE - NEAR_IF_UNLIKE) * _likeness(sightings, sightings)
    askew = (np.abs(ways @ ways.T) < PARALLEL) | (np.abs(np.log(sizes / sizes[:, None])) > 0.7)
    return np.asarray((apart + 0.05) / (allowed + 0.05) + askew)


def _joined(sightings: list[Sighting]) -> list[list[Sighting]]:
    """Best fit first."""
    misfits, cards = _misfits(sightings), {each: [each] for each in sightings}
    pairs = np.argwhere(np.triu(misfits < 1, 1)).tolist()
    for first, second in sorted(pairs, key=lambda pair: misfits[pair[0], pair[1]]):
        one, other = cards[sightings[first]], cards[sightings[second]]
        if one is not other and not any(_same_part(a, b) for a in one for b in other):
            one += other
            cards.update(dict.fromkeys(other, one))
    return [card for sighting, card in cards.items() if card[0] is sighting]


def _is_stray(lone: Sighting, cards: list[list[Sighting]]) -> bool:
    """Whether it is a face where indices show another card, or a pip amid a card seen whole."""
    if lone.index is None:
        others = [each.outline for card in cards for each in card if each.index]
        return bool((np.abs(places_in(others, [lone.outline])).max(axis=2) < 0.4).any())
    wholes = [each.outline for card in cards if len(card) > 2 for each in card if not each.index]
    return bool((np.abs(places_in(wholes, [lone.index])).max(axis=2) < 0.3).any())


def paired(indices: list[Sighting], faces: list[Sighting]) -> list[list[Sighting]]:
    """The sightings of each card."""
    indices, faces = _distinct(indices), _distinct(faces)
    if not indices:
        return [[face] for face in faces]
    for face in reversed(faces):  # the surest has the last word
        indices = _anchored(indices, face)
    cards = _joined(indices + faces)
    several = [card for card in cards if len(card) > 1]
    return [
        card
        for card in cards
        if len(card) > 1 or not _is_stray(card[0], several if card[0].index else cards)
    ]
