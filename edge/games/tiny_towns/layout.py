"""What stands in a town, and from that and the settings all that is told of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from edge import events
from edge.games.tiny_towns.cards import COLOUR_OF
from edge.games.tiny_towns.pieces import COLOURS, EMPTY, SIDE
from edge.games.tiny_towns.scoring import score
from edge.games.tiny_towns.settings import TownSettings
from edge.games.tiny_towns.squares import NAMES, Squares
from edge.games.tiny_towns.town import BUILDINGS

Rows = Sequence[Sequence[str | None]]


@dataclass(frozen=True)
class Layout:
    pieces: tuple[str, ...]
    corners: tuple[list[float], ...] = ()  # as fractions of the picture, clockwise from a4's
    uncertain: Squares = frozenset()
    misread: Mapping[int, str] = field(default_factory=dict)  # the camera's word on each mend


def pieces_in(grid: Rows) -> tuple[str, ...]:
    return tuple(COLOUR_OF.get(name, name) if name else EMPTY for row in grid for name in row)


def buildings_in(pieces: Sequence[str]) -> int:
    return sum(piece in BUILDINGS for piece in pieces)


def layout_of(town: events.Town) -> Layout:
    misread = {NAMES.index(square): piece for square, piece in town.mended.items()}
    uncertain = Squares(map(NAMES.index, town.uncertain))
    return Layout(pieces_in(town.grid), town.corners, uncertain, misread)


def scored(layouts: Mapping[int, Layout], settings: TownSettings) -> list[events.Town]:
    return [_scored(number, layouts, settings) for number in layouts]


def _scored(number: int, layouts: Mapping[int, Layout], settings: TownSettings) -> events.Town:
    layout, facts = layouts[number], settings.facts(number)
    known = facts
    if facts.neighbour and facts.neighbour in layouts:
        halls = layouts[facts.neighbour].pieces.count("green")
        known = replace(facts, neighbour=None, neighbour_halls=halls)
    sheet = score(layout.pieces, settings.cards, known)
    words = {**dict(zip(COLOURS, settings.cards, strict=True)), EMPTY: None}
    names = [words.get(piece, piece) for piece in layout.pieces]
    return events.Town(
        id=number,
        score=sheet.total,
        player=facts.player,
        grid=tuple(names[at : at + SIDE] for at in range(0, len(names), SIDE)),
        subtotal=sheet.subtotal,
        breakdown=sheet.points,
        missing=tuple(_request(number, *each) for each in sheet.missing.items()),
        facts=facts.given,
        unfed=_named(sheet.unfed),
        uncertain=_named(layout.uncertain),
        mended={NAMES[square]: piece for square, piece in layout.misread.items()},
        corners=layout.corners,
    )


def _request(number: int, fact: str, what: str) -> dict[str, str]:
    flag = f"--{fact.replace('_', '-')} {number}={'NAME' if fact == 'monument' else 'N'}"
    how = f"give {flag}, or {fact} under [tiny_towns.towns.{number}], or set it on the page"
    return {"fact": fact, "what": what, "how": how}


def _named(squares: Squares) -> tuple[str, ...]:
    return tuple(sorted(NAMES[square] for square in squares))
