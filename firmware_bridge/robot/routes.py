"""Ways for a magnet to slide a piece among others. Lengths are in squares, and a1 is (0, 0)."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from itertools import count, groupby, pairwise, product

Spot = tuple[float, float]
Route = list[Spot]

_STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
_HALF_STEPS = [step for step in product((-0.5, 0, 0.5), repeat=2) if any(step)]
_BLOCKER_COST = 8  # two more carries take about as long as a detour of this many squares


class Router:
    """Pieces stand on whole coordinates. Routes may also turn half-way between them."""

    def __init__(self, floor: Set[Spot], clearance: float) -> None:
        """`clearance`, the least distance from a route to any other piece, is at most 1."""
        self._floor, self._clearance = floor, clearance

    def slides(self, start: Spot, end: Spot, movable: Set[Spot], fixed: Set[Spot]) -> list[Route]:
        """Blockers aside, the piece itself, then blockers back. Empty if there is no way."""
        others = movable - {start}
        if route := self._free_route(start, end, others | fixed):
            return [route]
        shunned = set(fixed)
        while corridor := self._corridor(start, end, others, shunned):
            standing, aside = set(others), list[Route]()
            for blocker in (spot for spot in corridor if spot in others):
                shifts = self._make_way(blocker, corridor, standing, fixed)
                if not shifts:
                    shunned.add(blocker)
                    break
                aside += shifts
                standing ^= {blocker, shifts[0][-1]}
            else:
                back = [shift[::-1] for shift in reversed(aside)]
                return [_corners(route) for route in (*aside, corridor, *back)]
        return []

    def _free_route(self, start: Spot, end: Spot, obstacles: Set[Spot]) -> Route | None:
        def is_clear(a: Spot, b: Spot) -> bool:
            return _swept(a, b, self._clearance).isdisjoint(obstacles)

        def onward(spot: Spot) -> Iterator[tuple[Spot, float]]:
            for near in self._around(spot, _HALF_STEPS):
                if is_clear(spot, near):
                    yield near, math.dist(spot, near)

        if is_clear(start, end):
            return [start, end]
        route = _cheapest(start, onward, lambda spot: math.dist(spot, end), lambda s: s == end)
        if not route:
            return None
        taut = [start]
        for spot, following in pairwise(route[1:]):
            if not is_clear(taut[-1], following):
                taut.append(spot)
        return [*taut, end]

    def _corridor(
        self, start: Spot, end: Spot, others: Set[Spot], fixed: Set[Spot]
    ) -> Route | None:
        return _cheapest(
            start,
            self._along_rows(others, fixed),
            lambda spot: math.dist(spot, end),
            lambda spot: spot == end,
        )

    def _make_way(
        self, blocker: Spot, corridor: Route, standing: Set[Spot], fixed: Set[Spot]
    ) -> list[Route]:
        """Shift a queue of pieces one place on, from the blocker to a gap outside the corridor."""
        # The carried piece is on one end while they leave, and on the other when they return.
        queue = _cheapest(
            blocker,
            self._along_rows(standing, fixed | {corridor[0], corridor[-1]}),
            lambda spot: 0,
            lambda spot: spot not in standing and spot not in corridor,
        )
        if not queue:
            return []
        stops = [index for index, spot in enumerate(queue) if spot in standing] + [len(queue) - 1]
        return [queue[first : last + 1] for first, last in pairwise(stops)][::-1]

    def _along_rows(
        self, movable: Set[Spot], fixed: Set[Spot]
    ) -> Callable[[Spot], Iterator[tuple[Spot, float]]]:
        """From centre to centre along ranks and files, the widest base passes its neighbours."""
        return lambda spot: (
            (near, 1 + _BLOCKER_COST * (near in movable))
            for near in self._around(spot, _STRAIGHT)
            if near not in fixed
        )

    def _around(self, spot: Spot, steps: Iterable[tuple[float, ...]]) -> list[Spot]:
        x, y = spot
        return [near for dx, dy in steps if (near := (x + dx, y + dy)) in self._floor]


def _cheapest(
    start: Spot,
    onward: Callable[[Spot], Iterable[tuple[Spot, float]]],
    estimate: Callable[[Spot], float],
    is_goal: Callable[[Spot], bool],
) -> Route | None:
    """A* search."""
    order, costs = count(), {start: 0.0}
    frontier = [(0.0, next(order), 0.0, [start])]
    while frontier:
        _, _, cost, route = heapq.heappop(frontier)
        if is_goal(route[-1]):
            return route
        if cost > costs[route[-1]]:
            continue
        for near, length in onward(route[-1]):
            if (total := cost + length) < costs.get(near, math.inf):
                costs[near] = total
                heapq.heappush(
                    frontier, (total + estimate(near), next(order), total, [*route, near])
                )
    return None


def _corners(route: Route) -> Route:
    runs = groupby(pairwise(route), lambda leg: (leg[1][0] - leg[0][0], leg[1][1] - leg[0][1]))
    return [route[0], *(list(legs)[-1][1] for _, legs in runs)]


@lru_cache(maxsize=8192)  # about 5 MB; it holds every half step of the floor
def _swept(a: Spot, b: Spot, clearance: float) -> frozenset[Spot]:
    """The standing places that are too close to the line from a to b."""
    start, line = complex(*a), complex(*b) - complex(*a)

    def distance(x: int, y: int) -> float:
        offset = complex(x, y) - start
        return abs(offset - line * min(1, max(0, (offset / line).real)))

    xs, ys = (
        range(math.floor(min(ends)), math.ceil(max(ends)) + 1) for ends in zip(a, b, strict=True)
    )
    return frozenset((x, y) for x in xs for y in ys if distance(x, y) < clearance)
