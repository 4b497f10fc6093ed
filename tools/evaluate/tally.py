"""Counts a composed game: its plies, its delays and what was confirmed."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

import numpy as np

from edge import events
from edge.events import Entry
from tools.evaluate.scoring import Line, lines_told, score
from tools.render.players import Players

EARLY_S = 1.5  # an event this long before the hand left belongs to an earlier try at the move


@dataclass
class Tally:
    games: int = 0
    perfect: int = 0
    plies: int = 0
    right: int = 0
    published: int = 0
    withdrawn: int = 0
    wrongly_confirmed: int = 0
    in_view: int = 0
    confirmed_in_time: int = 0
    seconds: float = 0
    delays: list[float] = field(default_factory=list)
    confirm_delays: list[float] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        vars(self).update({name: mine + vars(other)[name] for name, mine in vars(self).items()})


def _unordered(line: Line) -> Line:
    """A blocked view may hide the order of moves."""
    return tuple(sorted(line))


def _times(entries: list[Entry]) -> tuple[dict[Line, list[float]], dict[Line, list[float]]]:
    """When each line was told, and when it was confirmed."""
    told, confirmed, sure = defaultdict(list), defaultdict(list), 0
    for entry, before, after in lines_told(entries):
        for ply in range(1, len(after) + 1):
            if after[:ply] != before[:ply]:
                told[after[:ply]].append(entry.t)
                sure = min(sure, ply - 1)
        if isinstance(entry.event, events.Confirmed):
            for ply in range(sure + 1, entry.event.ply + 1):
                confirmed[after[:ply]].append(entry.t)
            sure = entry.event.ply
    return told, confirmed


def tally(players: Players, entries: list[Entry]) -> Tally:
    true, played = players.moves, players.played
    mid_gap = {len(a.line) for a, b in pairwise(played) if a.left_t is None and b.left_t is None}
    stops = [ply for ply in range(len(true) + 1) if ply not in mid_gap]
    result = score(entries, players.board.root().fen(), true, stops)
    total = Tally(1, result.perfect, len(true), result.right, result.published, result.withdrawn)
    total.withdrawn = max(total.withdrawn - (len(played) - len(true)), 0)  # less true take-backs
    total.seconds = players.script.t
    told, confirmed = _times(entries)
    real = {_unordered(move.line) for move in played}
    wrong = {
        line for line in confirmed if _unordered(line) not in real and len(line) not in mid_gap
    }
    total.wrongly_confirmed = sum(line[:-1] not in wrong for line in wrong)  # not those after it

    def delay(times: dict[Line, list[float]], line: Line, left_t: float) -> float:
        same = (
            each
            for each in times
            if len(each) == len(line) and _unordered(each) == _unordered(line)
        )
        return (
            min((t for each in same for t in times[each] if t > left_t - EARLY_S), default=np.inf)
            - left_t
        )

    for move, reply in zip_longest(played, played[1:]):
        if move.left_t is not None:
            total.in_view += 1
            total.delays.append(delay(told, move.line, move.left_t))
            total.confirm_delays.append(delay(confirmed, move.line, move.left_t))
            deadline = reply.left_t - move.left_t if reply and reply.left_t else 2
            total.confirmed_in_time += total.confirm_delays[-1] < deadline
    return total
