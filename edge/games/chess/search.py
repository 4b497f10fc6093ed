"""Extends rival histories by one reading. It is bounded in steps, so a replay is exact."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from edge.arrays import Floats
from edge.games.chess import breaks
from edge.games.chess.evidence import SQUARES, Evidence
from edge.games.chess.orientation import Facing
from edge.games.chess.positions import MOVE_COST, Position
from edge.games.chess.reading import SYMBOLS

MARGIN = 14.0  # nats behind the best, past which a line is dropped
LINES = 14
MAX_PLIES = 6  # between two readings
BREADTH = 24  # positions extended at each ply of a gap

TAKEBACK_COST, TAKEBACK_PLY_COST, MAX_TAKEBACK_COST = 5.5, 1.5, 11.0
MAX_TAKEBACK = 40
SAME_COST = 1.0


@dataclass(frozen=True)
class Line:
    position: Position
    cost: float = 0
    facing: Facing = Facing.AS_READ
    undone: Position | None = None  # where it stood before its latest take-back
    unordered: range = range(0)  # the depths of its latest moves whose order cannot be told


@dataclass(frozen=True, eq=False)
class _Branch:
    """A line that is being extended. `costs` stays that of the position it started from."""

    line: Line
    prior: float
    costs: Floats

    def total(self, position: Position, prior: float) -> float:
        return prior + float(self.costs[SQUARES, position.contents].sum())

    def to(self, position: Position, step_cost: float) -> "_Branch":
        prior = self.prior + step_cost
        line = replace(self.line, position=position, cost=self.total(position, prior))
        return _Branch(line, prior, self.costs)

    @property
    def floor(self) -> float:
        """No position reached from here can cost less than this."""
        return self.prior + float(self.costs[:64].min(axis=1).sum())


class Search:
    def __init__(self, evidence: Evidence, told: Position) -> None:
        """Between equally good ways to a position, the one through `told` is kept."""
        self._evidence, self._told = evidence, told
        self._found: dict[tuple[object, Facing], _Branch] = {}
        self._best = np.inf

    def extend(self, lines: Sequence[Line]) -> list[Line]:
        """The best continuations, cheapest first, with costs counted from the cheapest."""
        faced = {facing: facing.apply(self._evidence) for facing in {ln.facing for ln in lines}}
        roots = [self._root(line, faced[line.facing]) for line in lines]
        self._keep(roots)
        frontier = self._keep(self._moves(roots, MARGIN))
        frontier = self._keep(self._moves(frontier[:6], MARGIN / 2))
        earlier = self._keep(back for root in roots[:3] for back in self._takebacks(root))
        frontier += self._keep(self._moves(earlier[:4], MARGIN / 2))
        for _ in range(MAX_PLIES - 2):
            frontier = self._keep(self._moves(frontier[:BREADTH], 1))
        if self._best > roots[0].floor + breaks.IGNORED_CHECK_COST - 3:
            self._break(roots[0], faced[lines[0].facing])
        ranked = sorted((each.line for each in self._found.values()), key=lambda line: line.cost)
        least = ranked[0].cost
        kept = [line for line in ranked[:LINES] if line.cost < least + MARGIN]
        return [replace(line, cost=line.cost - least) for line in kept]

    def _root(self, line: Line, evidence: Evidence) -> _Branch:
        # A last row of zeros serves the padding of the options.
        costs = np.vstack([evidence.costs_after(line.position.contents), np.zeros(len(SYMBOLS))])
        return _Branch(line, line.cost, costs).to(line.position, 0)

    def _moves(self, branches: Sequence[_Branch], slack: float) -> Iterator[_Branch]:
        """The best few positions one move on, from branches that could come within `slack`."""
        candidates = []
        for branch in branches:
            position = branch.line.position
            ended = position.broken and position.broken.kind == "result"
            if ended or branch.floor + MOVE_COST > self._best + slack:
                continue
            options = position.options
            now = np.append(branch.costs[SQUARES, position.contents], 0)
            change = branch.costs[options.squares, options.contents] - now[options.squares]
            totals = branch.line.cost + change.sum(axis=1) + options.costs
            candidates += [(totals[at], branch, at) for at in totals.argsort()[:10]]
        candidates.sort(key=lambda candidate: candidate[0])
        for total, branch, index in candidates[: 2 * BREADTH]:
            options = branch.line.position.options
            could_improve = branch.floor + 2 * MOVE_COST < min(self._best, candidates[0][0]) + 1
            if total < min(self._best, candidates[0][0]) + MARGIN or could_improve:
                after = branch.line.position.after(options.moves[index])
                yield branch.to(after, float(options.costs[index]))

    def _takebacks(self, root: _Branch) -> Iterator[_Branch]:
        start = position = root.line.position
        undoing = replace(root, line=replace(root.line, undone=start))
        for plies in range(MAX_TAKEBACK):
            cost = min(TAKEBACK_COST + plies * TAKEBACK_PLY_COST, MAX_TAKEBACK_COST)
            if not position.before or root.floor + cost > self._best + MARGIN / 2:
                return
            position = position.before
            yield undoing.to(position, cost)

    def _break(self, root: _Branch, evidence: Evidence) -> None:
        position, costs = root.line.position, root.costs[:64]
        for branch in (root, *list(self._takebacks(root))[:2]):
            signals = breaks.result_signals(branch.line.position, costs)
            self._keep(branch.to(after, cost) for after, cost in signals)
        # An illegal move may come before or after a legal one.
        for branch in (root, *sorted(self._moves([root], 1), key=_cost)[:2]):
            found = breaks.displacements(branch.line.position, costs, evidence)
            broken = self._keep(branch.to(after, cost) for after, cost in found)
            self._keep(self._moves(broken[:2], 1))
        if root.floor + breaks.REREAD_COST < self._best + MARGIN:
            self._keep(
                root.to(after, cost) for after, cost in breaks.rereadings(position, evidence)
            )

    def _keep(self, branches: Iterable[_Branch]) -> list[_Branch]:
        """Those that are the best way to their position so far, cheapest first."""
        kept = {}
        for branch in branches:
            key = branch.line.position.key, branch.line.facing
            rival = self._found.get(key)
            winner = self._better(branch, rival) if rival else branch
            self._found[key] = winner
            self._best = min(self._best, winner.line.cost)
            if key in kept or not rival or winner.line.position is not rival.line.position:
                kept[key] = winner
        return sorted(kept.values(), key=_cost)

    def _better(self, new: _Branch, old: _Branch) -> _Branch:
        mine, theirs = new.line.position, old.line.position
        if mine is theirs or abs(_cost(new) - _cost(old)) >= SAME_COST:
            return min(old, new, key=_cost)
        winner = new if mine.follows(self._told) and not theirs.follows(self._told) else old
        if mine.depth != theirs.depth:
            return winner
        unordered = range(mine.fork_with(theirs).depth + 1, mine.depth + 1)
        return replace(winner, line=replace(winner.line, unordered=unordered))


def _cost(branch: _Branch) -> float:
    return branch.line.cost
