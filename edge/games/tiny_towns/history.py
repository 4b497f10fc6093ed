"""The games of Tiny Towns in a journal, each with its towns as they were at the end."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from edge import events
from edge.events import Entry
from edge.games.tiny_towns.layout import buildings_in, pieces_in
from edge.games.tiny_towns.squares import NAMES
from edge.games.tiny_towns.town import BUILDINGS

PREFIX = "towns-"


@dataclass
class Played:
    towns: list[events.Town]
    began: int  # the seq of the `towns_cleared` before it, or 0
    ended: int | None  # of that after it


def games_in(entries: Iterable[Entry], deleted: Container[str] = ()) -> dict[str, Played]:
    """By id, oldest first. Towns that were left standing into the next game count once."""
    games: list[Played] = []
    for game in _between_clearings(entries):
        built = [town.grid for town in game.towns if _size(town)]
        last = games[-1] if games and games[-1].ended == game.began else None
        if built and last and all(grid in (town.grid for town in last.towns) for grid in built):
            last.ended = game.ended
        elif built:
            games.append(game)
    ids = (name for number in count(1) if (name := f"{PREFIX}{number}") not in deleted)
    return dict(zip(ids, games, strict=False))


def _between_clearings(entries: Iterable[Entry]) -> Iterator[Played]:
    towns: dict[int, events.Town] = {}
    began = 0
    for entry in entries:
        match event := entry.event:
            case events.Town() if not _is_being_cleared(event, towns.get(event.id, event)):
                towns[event.id] = event
            case events.TownRemoved():
                towns.pop(event.id, None)
            case events.TownsCleared():
                yield Played([towns.pop(number) for number in sorted(towns)], began, entry.seq)
                began = entry.seq
    yield Played([towns[number] for number in sorted(towns)], began, None)


def _is_being_cleared(town: events.Town, before: events.Town) -> bool:
    """In play, buildings stay. One that was in doubt or is mended may never have been there."""
    squares = zip(NAMES, pieces_in(before.grid), pieces_in(town.grid), strict=True)
    gone = {square for square, was, now in squares if was in BUILDINGS and now not in BUILDINGS}
    taken = gone.difference(before.uncertain, before.mended, town.mended)
    return bool(taken) and _size(town) < _size(before)


def _size(town: events.Town) -> int:
    return buildings_in(pieces_in(town.grid))
