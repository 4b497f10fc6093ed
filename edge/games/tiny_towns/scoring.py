"""A town's score sheet, with the feeding that gives the most."""

from collections.abc import Sequence
from dataclasses import dataclass

from edge.games.tiny_towns.feeding import feedings
from edge.games.tiny_towns.pieces import COLOURS, EMPTY, MONUMENT
from edge.games.tiny_towns.rules import NEEDS, RULES, empty_squares
from edge.games.tiny_towns.settings import Facts
from edge.games.tiny_towns.squares import Squares
from edge.games.tiny_towns.town import Town

_EATERS = "blue", "orange", MONUMENT  # whose points may depend on the feeding


@dataclass(frozen=True)
class Sheet:
    points: dict[str, int | None]  # for each card, the monument and the empty squares
    missing: dict[str, str]  # the facts that the None lines lack, and each in words
    unfed: Squares

    @property
    def subtotal(self) -> int:
        return sum(filter(None, self.points.values()))

    @property
    def total(self) -> int | None:
        return None if self.missing else self.subtotal


def score(pieces: Sequence[str], cards: Sequence[str], facts: Facts) -> Sheet:
    """The `cards` are one of each colour, in the order of COLOURS."""
    town = Town(pieces, facts)
    rules = {**dict(zip(COLOURS, cards, strict=True)), MONUMENT: town.monument or MONUMENT}

    def worth(kind: str, fed: Squares) -> int | None:
        own = town.built[kind]
        return RULES[rules[kind]](town, own, fed) if own else 0

    def merit(fed: Squares) -> tuple[int, ...]:
        """Between equal totals, the lines decide, so that a turned town has the same sheet."""
        lines = [worth(kind, fed) or 0 for kind in _EATERS]
        return sum(lines), *lines

    fed = max(feedings(town, rules["red"], rules["orange"]), key=merit)
    lines = {kind: worth(kind, fed) for kind in rules}
    missing = dict(NEEDS[rules[kind]] for kind, points in lines.items() if points is None)
    points = dict(zip((*cards, MONUMENT), lines.values(), strict=True))
    return Sheet({**points, EMPTY: empty_squares(town)}, missing, town.homes - fed)
