"""The ways to feed a town. Food never costs points, so only the fullest ways are given."""

from collections.abc import Iterable
from itertools import combinations

from edge.games.tiny_towns.squares import AROUND, BESIDE, IN_LINE, Squares, groups
from edge.games.tiny_towns.town import Town

FARM_FEEDS = 4


def feedings(town: Town, red: str, orange: str) -> Iterable[Squares]:
    """Sets of homes, among which is a best one to feed."""
    feeders = town.built["red"]
    if red == "farm":
        return _by_farms(town, FARM_FEEDS * len(feeders), orange == "temple")
    if red == "greenhouse":
        hamlets = list(groups(town.homes))
        chosen = combinations(hamlets, min(len(feeders), len(hamlets)))
        return (Squares().union(*each) for each in chosen)
    reach = AROUND if red == "granary" else IN_LINE
    return [town.homes & {home for feeder in feeders for home in reach[feeder]}]


def _by_farms(town: Town, meals: int, has_temples: bool) -> Iterable[Squares]:
    """The castle and a temple's neighbours are worth at least any other, and those are alike."""
    temples = town.built["orange"] if has_temples else Squares()
    first = town.castle | {home for home in town.homes if BESIDE[home] & temples}
    others = sorted(town.homes - first)[: max(meals - len(first), 0)]
    chosen = combinations(sorted(first), min(meals, len(first)))
    return (Squares((*each, *others)) for each in chosen)
