"""What each card and each monument is worth. None stands for a fact that has not been given."""

from collections.abc import Callable, Sequence

from edge.games.tiny_towns.pieces import COLOURS, MONUMENT
from edge.games.tiny_towns.squares import (
    ALL,
    BESIDE,
    COLUMN,
    CORNERS,
    IN_LINE,
    MIDDLE,
    ROW,
    Squares,
    groups,
)
from edge.games.tiny_towns.town import Town

WAREHOUSE_HOLDS = 3

# From the town, the squares of the card's buildings, and the homes that are fed.
Rule = Callable[[Town, Squares, Squares], int | None]


def _each(worth: Callable[[Town, int, Squares], int]) -> Rule:
    return lambda town, own, fed: sum(worth(town, at, fed) for at in own)


def _flat(points: int) -> Rule:
    return lambda _town, own, _fed: points * len(own)


def _beside(colours: set[str], points: int, otherwise: int = 0) -> Rule:
    return _each(lambda town, at, _: points if colours & town.types_on(BESIDE[at]) else otherwise)


def _step(steps: Sequence[int], count: int | None) -> int | None:
    """The points for 1, 2 and so on. The last also holds for any more."""
    return count and steps[min(count, len(steps)) - 1]


def _cottages(town: Town, own: Squares, fed: Squares) -> int:
    return 3 * len(own if town.monument == "grand-mausoleum-of-the-rodina" else own & fed)


def _feast_halls(town: Town, own: Squares, _fed: Squares) -> int | None:
    theirs = town.facts.neighbour_halls
    return None if theirs is None else len(own) * (3 if len(own) > theirs else 2)


def _markets(_town: Town, own: Squares, _fed: Squares) -> int:
    return sum(max(len(own & ROW[at]), len(own & COLUMN[at])) for at in own)


def _warehouses(town: Town, own: Squares, _fed: Squares) -> int | None:
    cubes = town.facts.warehouse
    return None if cubes is None or cubes > WAREHOUSE_HOLDS * len(own) else -cubes


def _colours(town: Town) -> int:
    return len(town.types_on(ALL) - {MONUMENT})


def _silva_forum(town: Town, _own: Squares, _fed: Squares) -> int:
    return 1 + max(len(group) for squares in town.built.values() for group in groups(squares))


RULES: dict[str, Rule] = {
    "cottage": _cottages,
    **dict.fromkeys(("farm", "granary", "greenhouse", "orchard"), _flat(0)),
    "well": _each(lambda town, at, _: town.cottages_on(BESIDE[at])),
    "fountain": _beside({"grey"}, 2),
    "millstone": _beside({"red", "yellow"}, 2),
    "shed": _flat(1),
    "chapel": lambda town, own, fed: len(own) * town.cottages_on(fed),
    "abbey": _beside({"green", "yellow", "black"}, 0, otherwise=3),
    "cloister": lambda _town, own, _fed: len(own) * len(own & CORNERS),
    "temple": _each(lambda town, at, fed: 4 * (town.cottages_on(BESIDE[at] & fed) >= 2)),
    "tavern": lambda _town, own, _fed: _step((2, 5, 9, 14, 20), len(own)),
    "almshouse": lambda _town, own, _fed: _step((-1, 5, -3, 15, -5, 26), len(own)),
    "inn": lambda _town, own, _fed: sum(3 for at in own if not own & IN_LINE[at]),
    "feast-hall": _feast_halls,
    "theater": _each(lambda town, at, _: len(town.types_on(IN_LINE[at]) - {"yellow"})),
    "bakery": _beside({"red", "black"}, 3),
    "market": _markets,
    "tailor": lambda _town, own, _fed: len(own) * (1 + len(own & MIDDLE)),
    "factory": _flat(0),
    "bank": _flat(4),
    "trading-post": _flat(1),
    "warehouse": _warehouses,
    "architects-guild": _flat(1),
    "archive-of-the-second-age": lambda town, _own, _fed: _colours(town),
    "barrett-castle": lambda _town, own, fed: 5 * len(own & fed),
    "cathedral-of-caterina": _flat(2),
    "fort-ironweed": _flat(7),
    "grand-mausoleum-of-the-rodina": _flat(0),
    "grove-university": _flat(3),
    "mandras-palace": _each(lambda town, at, _: 2 * len(town.types_on(BESIDE[at]))),
    "obelisk-of-the-crescent": _flat(0),
    "opaleyes-watch": _flat(0),
    "shrine-of-the-elder-tree": lambda town, *_: _step((1, 2, 3, 4, 5, 8), town.facts.shrine),
    "silva-forum": _silva_forum,
    "sky-baths": lambda town, _own, _fed: 2 * (len(COLOURS) - _colours(town)),
    "starloom": lambda town, _own, _fed: _step((6, 3, 2, 0), town.facts.starloom),
    "statue-of-the-bondmaker": _flat(0),
    MONUMENT: lambda *_: None,  # one with no name
}

# The fact that a rule lacks when it gives None, and that in words.
NEEDS = {
    MONUMENT: ("monument", "the monument's name"),
    "feast-hall": ("neighbour_halls", "how many Feast Halls the player to the right has"),
    "warehouse": ("warehouse", f"how many cubes its Warehouses hold (0 to {WAREHOUSE_HOLDS} each)"),
    "shrine-of-the-elder-tree": ("shrine", "how many buildings it had once the Shrine was built"),
    "starloom": ("starloom", "in which place it was finished, for the Starloom"),
}


def empty_squares(town: Town) -> int:
    return 0 if town.monument == "cathedral-of-caterina" else -town.empty
