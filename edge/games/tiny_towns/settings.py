"""The [tiny_towns] table: all that a picture cannot tell. Imports nothing heavy."""

from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any
from unicodedata import category

from edge.games.tiny_towns.cards import FIRST_GAME, by_colour, monument_named
from edge.shapes import nearest
from edge.values import between

MOST_TOWNS = 12

TownId = Annotated[int, between(1, MOST_TOWNS)]


def _player(name: str) -> None:
    is_one_line = {"Cc", "Cs", "Zl", "Zp"}.isdisjoint(map(category, name))
    if not (name.strip() and len(name) <= 40 and is_one_line):
        raise ValueError("give a name of 1 to 40 characters, on one line")


@dataclass(frozen=True, kw_only=True)
class Facts:
    """Of one player's town."""

    player: Annotated[str, _player] | None = None
    monument: Annotated[str, monument_named] | None = None
    shrine: Annotated[int, between(1, 16)] | None = None  # buildings when it was built, with it
    starloom: Annotated[int, between(1, MOST_TOWNS)] | None = None  # the place in finishing
    warehouse: Annotated[int, between(0, 48)] | None = None  # cubes on all of them together
    neighbour: TownId | None = None  # the town to the right, whose Feast Halls are then counted
    neighbour_halls: Annotated[int, between(0, 16)] | None = None
    builder_turns: Annotated[int, between(0, 999)] | None = None  # as Master Builder

    def __post_init__(self) -> None:
        if self.neighbour and self.neighbour_halls is not None:
            raise ValueError("neighbour and neighbour_halls say the same; give one of them")
        if self.monument:
            object.__setattr__(self, "monument", monument_named(self.monument))

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name in FACTS if (value := getattr(self, name)) is not None}

    def with_(self, newer: "Facts") -> "Facts":
        seating: dict[str, Any] = {"neighbour": None, "neighbour_halls": None}
        return replace(self, **(seating if seating.keys() & newer.given else {}) | newer.given)


FACTS = tuple(each.name for each in fields(Facts))


def fact_named(text: str) -> None:
    if text not in FACTS:
        raise ValueError(f"there is no fact {text[:40]!r}; {nearest(text[:40], FACTS)}")


@dataclass(frozen=True)
class TownSettings:
    cards: Annotated[tuple[str, ...], by_colour] = FIRST_GAME
    towns: dict[str, Facts] = field(default_factory=dict)  # by id

    def __post_init__(self) -> None:
        cards = by_colour(FIRST_GAME) | by_colour(self.cards)
        object.__setattr__(self, "cards", tuple(cards.values()))
        for key, facts in self.towns.items():
            if key not in map(str, range(1, MOST_TOWNS + 1)):
                raise ValueError(f"towns are numbered from 1 to {MOST_TOWNS}, not {key[:40]!r}")
            if str(facts.neighbour) == key:
                raise ValueError(f"towns.{key} cannot be its own neighbour")

    def facts(self, town: int) -> Facts:
        return self.towns.get(str(town), Facts())

    def with_cards(self, cards: tuple[str, ...]) -> "TownSettings":
        """The colours that are not named stay as they are."""
        return replace(self, cards=tuple((by_colour(self.cards) | by_colour(cards)).values()))

    def with_facts(self, town: int, facts: Facts) -> "TownSettings":
        """In place of all that was known of that town."""
        return replace(self, towns={**self.towns, str(town): facts})

    def to_json(self) -> dict[str, Any]:
        towns = {key: facts.given for key, facts in self.towns.items() if facts.given}
        return {"cards": list(self.cards), "towns": towns}

    def reconfigured(self, was: "TownSettings", now: "TownSettings") -> "TownSettings":
        """What commands have set holds, except where the config or a flag has changed since."""
        settings = self if was.cards == now.cards else replace(self, cards=now.cards)
        for town in map(int, was.towns | now.towns):
            if was.facts(town) != now.facts(town):
                settings = settings.with_facts(town, now.facts(town))
        return settings

    def for_next_game(self, configured: "TownSettings") -> "TownSettings":
        """The cards and the seating stay."""
        settings = replace(configured, cards=self.cards)
        for town in map(int, self.towns):
            seat = Facts(player=self.facts(town).player, neighbour=self.facts(town).neighbour)
            settings = settings.with_facts(town, configured.facts(town).with_(seat))
        return settings
