"""Who leads: by points, then fewer turns as Master Builder, fewer empty squares, more cottages."""

from collections.abc import Iterable, Sequence

from edge import events
from edge.events import Json
from edge.games.tiny_towns.layout import pieces_in
from edge.games.tiny_towns.settings import Facts
from edge.games.tiny_towns.town import Town


def ranked(towns: Iterable[events.Town]) -> list[Json]:
    """Each as plain data, with its `place`. While a score is unknown, so are all the places."""
    towns = list(towns)
    is_known = all(town.score is not None for town in towns)
    unknown = {"place": None, "place_is_sure": False}
    return [vars(town) | (_place(town, towns) if is_known else unknown) for town in towns]


def _place(town: events.Town, towns: Sequence[events.Town]) -> Json:
    """A tie is broken by what can be seen, but not for sure, until all its turns are given."""
    level = [each for each in towns if each.score == town.score]
    has_turns = all("builder_turns" in each.facts for each in level)

    def standing(each: events.Town) -> tuple[int, ...]:
        built = Town(pieces_in(each.grid), Facts(monument=each.facts.get("monument")))
        turns = each.facts.get("builder_turns", 0) if has_turns else 0
        return -(each.score or 0), turns, built.empty, -built.cottages_on(built.homes)

    own = standing(town)
    ahead = sum(standing(each) < own for each in towns)
    return {"place": 1 + ahead, "place_is_sure": has_turns or len(level) == 1}
