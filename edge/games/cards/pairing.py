"""Which indices and faces belong to one card. Geometry decides, so two equal cards stay two."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edge.arrays import Floats
from edge.vision.spot import Spot

# How far apart two sightings may put a card's middle, in card sizes.
NEAR_IF_ALIKE, NEAR_IF_UNLIKE = 0.42, 0.13
SAME_SPOT = 0.45  # of its sides
PARALLEL = 0.8  # the least cosine between their long sides


@dataclass(frozen=True, eq=False)
class Sighting:
    outline: Spot  # of the whole card. From an index it is an estimate.
    index: Spot | None  # None if the whole face was read
    chances: Floats  # ranks by suits
    presence: float  # the chance that it is of a card at all

    @property
    def spot(self) -> Spot:
        return self.index or self.outline

    @cached_property
    def way(self) -> Floats:
        return np.asarray(self.outline.sides[1] / self.outline.length)

    @cached_property
    def is_left(self) -> bool:
        return self.index is not None and self.outline.places(self.index.middle)[0] < 0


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
    roots = np.sqrt([each.chances.ravel() for each in sightings])
    apart = np.linalg.norm(middles - middles[:, None], axis=2) / np.maximum(sizes, sizes[:, None])
    allowed = NEAR_IF_UNLIKE + (NEAR_IF_ALIKE - NEAR_IF_UNLIKE) * (roots @ roots.T * 2.5).clip(0, 1)
    askew = (np.abs(ways @ ways.T) < PARALLEL) | (np.abs(np.log(sizes / sizes[:, None])) > 0.55)
    return np.asarray((apart + 0.05) / (allowed + 0.05) + askew)


def _distinct(sightings: list[Sighting]) -> list[Sighting]:
    """Two rough spots may have been mended into one."""
    kept: list[Sighting] = []
    for each in sorted(sightings, key=lambda each: -each.presence * each.chances.max()):
        middles = [
            other.spot.middle for other in kept if (other.index is None) == (each.index is None)
        ]
        if not middles or np.hypot(*each.spot.places(np.array(middles)).T).min() > SAME_SPOT:
            kept.append(each)
    return kept


def paired(sightings: list[Sighting]) -> list[list[Sighting]]:
    """The sightings of each card, joined best fit first."""
    if not sightings:
        return []
    sightings = _distinct(sightings)
    misfits, cards = _misfits(sightings), {each: [each] for each in sightings}
    pairs = np.argwhere(np.triu(misfits < 1, 1)).tolist()
    for first, second in sorted(pairs, key=lambda pair: misfits[pair[0], pair[1]]):
        one, other = cards[sightings[first]], cards[sightings[second]]
        if one is not other and not any(_same_part(a, b) for a in one for b in other):
            one += other
            cards.update(dict.fromkeys(other, one))
    return [card for sighting, card in cards.items() if card[0] is sighting]
