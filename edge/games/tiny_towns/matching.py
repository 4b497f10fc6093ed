"""Which board is which, and which way round. Nothing marks them, so what they hold decides.

Costs are on one scale, on which a building that has vanished is 3.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from edge.arrays import Floats
from edge.games.tiny_towns.board import Board
from edge.games.tiny_towns.pieces import CUBES, PIECES
from edge.games.tiny_towns.reader import Seen
from edge.games.tiny_towns.town import BUILDINGS

MOVED, QUARTER_TURN = 1.0, 0.3
CLEARED = 4.0  # the most for a board that lies where it lay, whatever it now holds
NEWCOMER = 6.0
WARY = 1.5  # weighs the changes on a board that would also have been turned

_IS_BUILDING, _IS_CUBE = np.isin(PIECES, BUILDINGS), np.isin(PIECES, CUBES)
_KEPT = np.diag(_IS_BUILDING + 0.3 * _IS_CUBE)
# From the row's piece to the column's. In play, cubes come and go, and buildings only come.
_CHANGE = np.where(_IS_BUILDING[:, None], 3, 0.5 + 0.4 * _IS_BUILDING) * (1 - np.eye(len(PIECES)))


def matched(
    boards: Mapping[int, Board], seen: Sequence[Seen], size: tuple[int, int]
) -> list[tuple[int | None, Seen]]:
    """Each of the `seen` with its board's number, and turned as that is. A newcomer has None."""
    turns = [[_turned(each, quarters) for quarters in range(4)] for each in seen]
    fits = [{key: _fit(board, each, size) for key, board in boards.items()} for each in turns]

    @cache
    def cheapest(index: int, free: frozenset[int]) -> tuple[float, tuple[int | None, ...]]:
        if index == len(seen):
            return 0, ()
        costs = {key: fits[index][key][0] for key in sorted(free)}
        ways = []
        for key, cost in [*costs.items(), (None, NEWCOMER)]:
            if cost <= NEWCOMER:
                rest, keys = cheapest(index + 1, free - {key})
                ways.append((cost + rest, (key, *keys)))
        return min(ways, key=lambda way: way[0])

    _, keys = cheapest(0, frozenset(boards))
    return [(key, fits[at][key][1] if key else seen[at]) for at, key in enumerate(keys)]


def resembles(board: Board, seen: Seen) -> bool:
    changes, _ = _compared(board, seen)
    return changes < CLEARED


def _fit(board: Board, turns: Sequence[Seen], size: tuple[int, int]) -> tuple[float, Seen]:
    was, seen = board.grid_in(size), turns[0]
    old, new = _shape(was.corners), _shape(seen.grid.corners)
    swings = [float(((np.roll(new, -quarters, axis=0) - old) ** 2).sum()) for quarters in range(4)]
    # Squared, so that the nearest boards are the right ones also after the camera has panned.
    way = float((((seen.grid.corners - was.corners).mean(axis=0) / size) ** 2).sum())
    is_there = was.overlaps(seen.grid)

    def cost(quarters: int) -> float:
        is_straight = swings[quarters] == min(swings)
        changes, kept = _compared(board, turns[quarters])
        content = changes * (1 if is_straight else WARY) - kept
        content = min(content, CLEARED) if is_there and is_straight else content
        return content + QUARTER_TURN * swings[quarters] / 2 + way + MOVED * (not is_there)

    best = min(range(4), key=cost)
    return cost(best), turns[best]


def _compared(board: Board, seen: Seen) -> tuple[float, float]:
    """The cost of what has changed, and the credit for what has not."""
    chances = (seen.chances * (1 - seen.hidden[..., None])).reshape(-1, len(PIECES))
    held = np.array([list(map(PIECES.index, each)) for each in (board.read, board.pieces)])
    changes, kept = ((table[held] * chances).sum(axis=2) for table in (_CHANGE, _KEPT))
    return float(changes.min(axis=0).sum()), float(kept.max(axis=0).sum())


def _shape(corners: Floats) -> Floats:
    centred = corners - corners.mean(axis=0)
    return np.asarray(centred / np.linalg.norm(centred))


def _turned(seen: Seen, quarters: int) -> Seen:
    chances, hidden = np.rot90(seen.chances, quarters), np.rot90(seen.hidden, quarters)
    return Seen(seen.grid.turned(quarters), chances, hidden)
