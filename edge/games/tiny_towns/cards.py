"""The names of the building cards and the monuments, and how people type them."""

import re
from collections.abc import Collection, Iterable

from edge.games.tiny_towns.pieces import MONUMENT, PIECES
from edge.shapes import nearest

# The first of each colour is in the set for a first game.
_CARDS = {
    "blue": ("Cottage",),
    "red": ("Farm", "Granary", "Greenhouse", "Orchard"),
    "grey": ("Well", "Fountain", "Millstone", "Shed"),
    "orange": ("Chapel", "Abbey", "Cloister", "Temple"),
    "green": ("Tavern", "Almshouse", "Inn", "Feast Hall"),
    "yellow": ("Theater", "Bakery", "Market", "Tailor"),
    "black": ("Factory", "Bank", "Trading Post", "Warehouse"),
}
_MONUMENTS = (
    "Architect's Guild",
    "Archive of the Second Age",
    "Barrett Castle",
    "Cathedral of Caterina",
    "Fort Ironweed",
    "Grand Mausoleum of the Rodina",
    "Grove University",
    "Mandras Palace",
    "Obelisk of the Crescent",
    "Opaleye's Watch",
    "Shrine of the Elder Tree",
    "Silva Forum",
    "The Sky Baths",
    "The Starloom",
    "Statue of the Bondmaker",
)
_SPELLINGS = {"theatre": "theater", "gray": "grey"}


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", text.casefold()))
    return [_SPELLINGS.get(word, word) for word in words]


def _name(title: str) -> str:
    return "-".join(_words(title)).removeprefix("the-")


COLOUR_OF = {_name(title): colour for colour, titles in _CARDS.items() for title in titles}
MONUMENTS = tuple(map(_name, _MONUMENTS))
FIRST_GAME = tuple(_name(titles[0]) for titles in _CARDS.values())
TITLES = {_name(title): title for titles in (*_CARDS.values(), _MONUMENTS) for title in titles}
# For the page: each name's title, and the piece that stands for it.
LEGEND = {name: (title, COLOUR_OF.get(name, MONUMENT)) for name, title in TITLES.items()}


def card_named(text: str) -> str:
    return _meant(text, COLOUR_OF, "building card")


def monument_named(text: str) -> str:
    return _meant(text, MONUMENTS, "monument")


def piece_named(text: str) -> str:
    """A building goes by its colour, or by any card of that colour."""
    name = _meant(text, [*PIECES, *COLOUR_OF], "piece")
    return COLOUR_OF.get(name, name)


def by_colour(typed: Iterable[str]) -> dict[str, str]:
    cards: dict[str, str] = {}
    for card in map(card_named, typed):
        if (rival := cards.setdefault(COLOUR_OF[card], card)) != card:
            both = f"{TITLES[rival]} and {TITLES[card]} are both {COLOUR_OF[card]}"
            raise ValueError(f"{both}; a game has one card of each colour")
    return cards


def _meant(text: str, names: Collection[str], kind: str) -> str:
    """Case and punctuation do not matter, and a word that no other name has is enough."""
    words = [word for word in _words(text) if word != "the"]
    whole = [name for name in names if "".join(words) == name.replace("the-", "").replace("-", "")]
    fitting = whole or [name for name in names if words and {*words} <= {*name.split("-")}]
    if len(fitting) != 1:
        hint = nearest("-".join(words)[:40], names)
        raise ValueError(f"there is no {kind} {text[:40]!r}; {hint}")
    return fitting[0]
