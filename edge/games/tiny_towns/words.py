"""Towns as text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from edge import events
from edge.events import Json
from edge.games.tiny_towns.cards import TITLES
from edge.games.tiny_towns.layout import buildings_in, pieces_in
from edge.games.tiny_towns.pieces import CUBES, EMPTY, MONUMENT, SIDE
from edge.games.tiny_towns.squares import NAMES

_PLACES = {1: "1st", 2: "2nd", 3: "3rd"}
_WIDTH = 15


def town_line(town: events.Town) -> str:
    """What has changed, and the running score."""
    names = _by_square(town)
    changes = ", ".join(f"{names[square] or EMPTY} on {square}" for square in town.changed)
    needs = "".join(f" It needs {each['what']}: {each['how']}." for each in town.missing)
    return f"{owner(vars(town))}: {changes and f'{changes}; '}{worth(vars(town))}.{needs}"


def town_news(town: events.Town) -> str:
    """To be spoken. A cube is no news."""
    names = _by_square(town)
    built = [name for square in town.changed if (name := names[square]) and name not in CUBES]
    what = ", ".join(TITLES.get(name, name) for name in built)
    return what and f"{town.player or f'Town {town.id}'}: {what}. {worth(vars(town))}."


def sheets(towns: Sequence[Json]) -> str:
    """Of towns that have been ranked."""
    texts = ["\n".join(_sheet(town, is_alone=len(towns) == 1)) for town in towns]
    if any(town["place"] and not town["place_is_sure"] for town in towns):
        texts.append("A tie goes first to fewer turns as Master Builder: give --builder-turns.")
    return "\n\n".join(texts) or "no towns"


def owner(town: Json) -> str:
    return f"Town {town['id']}" + (f" ({town['player']})" if town["player"] else "")


def worth(town: Json) -> str:
    points = f"{town['subtotal']} point{'s' * (abs(town['subtotal']) != 1)}"
    return f"no total yet, {points} known" if town["score"] is None else points


def score_lines(town: Json) -> Iterator[tuple[str, str]]:
    """A label and its points, for each kind of building that the town has."""
    counts = Counter(name for row in town["grid"] for name in row)
    counts[EMPTY] = len(NAMES) - buildings_in(pieces_in(town["grid"]))
    monument = TITLES.get(town["facts"].get("monument"), "Monument")
    for name, points in town["breakdown"].items():
        if counts[name]:
            label = f"{counts[name]} x {TITLES.get(name, 'empty square')}"
            yield monument if name == MONUMENT else label, "?" if points is None else str(points)
    yield "Total", "?" if town["score"] is None else str(town["score"])


def _sheet(town: Json, is_alone: bool) -> Iterator[str]:
    place = town["place"] and _PLACES.get(town["place"], f"{town['place']}th")
    rank = f", {place}{'?' * (not town['place_is_sure'])}" if place and not is_alone else ""
    yield f"{owner(town)}: {worth(town)}{rank}"
    for at, row in enumerate(town["grid"]):
        squares = NAMES[at * SIDE : (at + 1) * SIDE]
        cells = (
            _cell(name) + "?" * (square in town["uncertain"])
            for name, square in zip(row, squares, strict=True)
        )
        yield f"  {SIDE - at}  {''.join(cell.ljust(_WIDTH) for cell in cells)}".rstrip()
    yield f"     {''.join(column.ljust(_WIDTH) for column in 'abcd')}".rstrip()
    yield from (f"  {label:32}{points:>4}" for label, points in score_lines(town))
    if town["unfed"]:
        yield f"  Unfed: {' '.join(town['unfed'])}"
    yield from (f"  It needs {each['what']}: {each['how']}." for each in town["missing"])


def _cell(name: str | None) -> str:
    return f"({name})" if name in CUBES else name or "."


def _by_square(town: events.Town) -> dict[str, str | None]:
    return dict(zip(NAMES, (name for row in town.grid for name in row), strict=True))
