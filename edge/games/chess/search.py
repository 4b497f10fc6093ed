"""Extends rival histories by one reading. It is bounded in steps, so a replay is exact."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, repeat

import numpy as np

from edge.arrays import Floats
from edge.games.chess import breaks
from edge.games.chess.evidence import SQUARES, Account, Evidence
from edge.games.chess.orientation import Facing
from edge.games.chess.positions import MOVE_COST, Position
from edge.games.chess.reading import EMPTY, SYMBOLS

MARGIN = 14.0  # nats behind the best, past which a line is dropped
NEW_MARGIN = 11.0  # past which one is not started
LINES = 32
MAX_PLIES = 6  # between two readings
BREADTH = 24  # positions extended at each ply of a gap

# Without these, a piece could wander unseen to suit any picture.
FURTHER_PLY_COST, SAME_PIECE_COST, RETURN_COST = 0.5, 2.0, 4.0

MATE_GAIN = 2.0  # few players pass up a mate, and no later move could bear it out

TAKEBACK_COST, TAKEBACK_PLY_COST, MAX_TAKEBACK_COST = 5.5, 1.5, 11.0
MAX_TAKEBACK = 40
SAME_COST = 1.0
BREAK_DISLIKE = 3.0  # between two ways to one position


@dataclass(frozen=True, eq=False)
class Line:
    position: Position
    account: Account
    cost: float = 0
    facing: Facing = Facing.AS_READ
    undone: Position | None = None  # where it stood before its latest take-back
    unordered: range = range(0)  # the depths of its latest moves whose order cannot be told

    @staticmethod
    def at(position: Position, cost: float = 0, facing: Facing = Facing.AS_READ) -> "Line":
        return Line(position, Account(position.contents, np.zeros(64)), cost, facing)


@dataclass(frozen=True, eq=False)
class _Branch:
    """A line that is being extended from `origin`."""

    line: Line
    origin: Position
    prior: float
    costs: Floats
    least: float  # the sum of the least cost of each square

    @property
    def floor(self) -> float:
        """No position reached from here can cost less than this."""
        return self.prior + self.least

    def to(self, position: Position, step_cost: float) -> "_Branch":
        prior = self.prior + step_cost
        cost = prior + float(self.costs[SQUARES, position.contents].sum())
        was = self.line  # `replace` is slow, and this is the inner loop
        line = Line(position, was.account, cost, was.facing, was.undone, was.unordered)
        return _Branch(line, self.origin, prior, self.costs, self.least)

    def move_costs(self) -> tuple[Floats, Floats]:
        """For each legal move, its own cost and the line's cost after it."""
        position = self.line.position
        options, steps = position.options, position.options.costs
        if position is not self.origin:
            was, now = self.origin.contents, position.contents
            origins, targets, movers = (
                options.squares[:, 0],
                options.squares[:, 1],
                options.contents[:, 1],
            )
            again = was[origins] != now[origins]
            returns = again & (was[targets] == movers) & (now[targets] == EMPTY)
            steps = steps + FURTHER_PLY_COST + SAME_PIECE_COST * again + RETURN_COST * returns
        held = np.append(self.costs[SQUARES, position.contents], 0)
        change = self.costs[options.squares, options.contents] - held[options.squares]
        return steps, self.line.cost + change.sum(axis=1) + steps


class Search:
    def __init__(self, evidence: Evidence, told: Position, doubt: float) -> None:
        """Between equally good ways to a position, the one through `told` is kept.

        `doubt` is added to the cost of a break, since misreadings look just like one.
        """
        self._evidence, self._told, self._doubt = evidence, told, doubt
        self._faced: dict[Facing, Evidence] = {}
        self._found: dict[tuple[object, Facing], _Branch] = {}
        self._best = np.inf

    def extend(self, lines: Sequence[Line]) -> list[Line]:
        """The best continuations, cheapest first, with costs counted from the cheapest."""
        facings = {line.facing for line in lines}
        self._faced = {facing: facing.apply(self._evidence) for facing in facings}
        roots = [self._root(line) for line in lines]
        self._keep(roots)
        frontier = self._keep(self._moves(roots, NEW_MARGIN))
        frontier = self._keep(self._moves(_unfinished(frontier), NEW_MARGIN / 2))
        earlier = self._keep(back for root in roots[:3] for back in self._takebacks(root))
        # Even if another line has the position before the rook's move, this one castles cheapest.
        castling = (root for root in roots[:3] if root.origin.may_start_castling)
        unmoved = [back for root in castling for back in islice(self._takebacks(root), 1)]
        frontier += self._keep(self._moves(earlier[:4] + unmoved, MARGIN / 2))
        for _ in range(MAX_PLIES - 2):
            frontier = self._keep(self._moves(_unfinished(frontier), 1))
        on_record = [root for root in roots[2:] if root.origin is self._told]
        for root in roots[:2] + on_record[:1]:
            if root.floor + breaks.IGNORED_CHECK_COST < self._best + 3:
                self._break(root)
        seen = filter(self._was_seen, sorted(self._found.values(), key=_cost))
        ranked = sorted(map(_favouring_mate, islice(seen, LINES)), key=_cost)
        least = _cost(ranked[0])
        return [self._closed(each, least) for each in ranked if _cost(each) < least + MARGIN]

    def _root(self, line: Line) -> _Branch:
        costs = self._faced[line.facing].costs_after(line.account, line.position.contents)
        padded = np.vstack([costs, np.zeros(len(SYMBOLS))])  # for NO_SQUARE
        root = _Branch(line, line.position, line.cost, padded, float(costs.min(axis=1).sum()))
        return root.to(line.position, 0)

    def _was_seen(self, branch: _Branch) -> bool:
        """A move that is wholly hidden need not be guessed: it can be found once it shows."""
        position = branch.line.position
        if position is branch.origin or not position.move or branch.origin.follows(position):
            return True
        return bool(self._faced[branch.line.facing].seen[position.touched].any())

    def _closed(self, branch: _Branch, least: float) -> Line:
        line, has_moved = branch.line, branch.line.position is not branch.origin
        account = self._faced[line.facing].carried_over(
            line.account, line.position.contents, has_moved
        )
        return replace(line, cost=line.cost - least, account=account)

    def _moves(self, branches: Sequence[_Branch], slack: float) -> Iterator[_Branch]:
        """The best few positions one move on, from branches that could come within `slack`."""
        candidates: list[tuple[float, float, _Branch, int]] = []
        for branch in branches:
            if branch.floor + MOVE_COST <= self._best + slack:
                steps, totals = branch.move_costs()
                order = totals.argsort()[:16].tolist()
                candidates += zip(
                    totals[order].tolist(), steps[order].tolist(), repeat(branch), order
                )
        candidates.sort(key=lambda candidate: candidate[0])
        best = min(self._best, candidates[0][0]) if candidates else 0
        good = [each for each in candidates[:LINES] if each[0] < best + NEW_MARGIN]
        # A move that explains little may be the first of several; the good ones would crowd it out.
        unfinished = [
            (total, step, branch, index)
            for total, step, branch, index in candidates[len(good) :]
            if branch.floor + step + MOVE_COST < min(total, best + NEW_MARGIN / 2, best + slack)
        ]
        for _, step, branch, index in good + unfinished[:BREADTH]:
            position = branch.line.position
            yield branch.to(position.after(position.options.moves[index]), step)

    def _takebacks(self, root: _Branch) -> Iterator[_Branch]:
        position = root.line.position
        undone = root.line.undone
        is_rewinding = undone and undone is not position and undone.follows(position)
        undoing = replace(
            root, line=replace(root.line, undone=undone if is_rewinding else position)
        )
        first = TAKEBACK_PLY_COST if is_rewinding or position.may_start_castling else TAKEBACK_COST
        for plies in range(MAX_TAKEBACK):
            cost = min(first + plies * TAKEBACK_PLY_COST, MAX_TAKEBACK_COST)
            if not position.before or root.floor + cost > self._best + MARGIN / 2:
                return
            position = position.before
            yield undoing.to(position, cost)

    def _break(self, root: _Branch) -> None:
        evidence, costs = self._faced[root.line.facing], root.costs[:64]
        signals = breaks.result_signals(root.line.position, costs)
        self._keep(root.to(after, cost) for after, cost in signals)
        castlings = breaks.illegal_castlings(root.line.position, costs)
        self._keep(root.to(after, cost + self._doubt) for after, cost in castlings)
        # An illegal move may come before or after a legal one.
        for branch in (root, *islice(self._moves([root], 1), 2)):
            found = breaks.displacements(branch.line.position, costs, evidence)
            broken = self._keep(branch.to(after, cost + self._doubt) for after, cost in found)
            self._keep(self._moves(broken[:2], 1))
        if root.floor + breaks.REREAD_COST < self._best + MARGIN:
            # Moves that were guessed at while the view closed are dropped with the rest.
            fresh = breaks.rereadings(root.line.position.fork_with(self._told), evidence)
            self._keep(root.to(after, cost + 2 * self._doubt) for after, cost in fresh)

    def _keep(self, branches: Iterable[_Branch]) -> list[_Branch]:
        """Those that are the best way to their position so far, cheapest first."""
        kept = {}
        for branch in branches:
            key = branch.line.position.key, branch.line.facing
            rival = self._found.get(key)
            winner = self._better(branch, rival) if rival else branch
            self._found[key] = winner
            self._best = min(self._best, winner.line.cost)
            if key in kept or not rival or winner.prior != rival.prior:
                kept[key] = winner
        return sorted(kept.values(), key=_cost)

    def _better(self, new: _Branch, old: _Branch) -> _Branch:
        mine, theirs = new.line.position, old.line.position
        if mine.breaks != theirs.breaks:
            return min(
                old, new, key=lambda each: _cost(each) + BREAK_DISLIKE * each.line.position.breaks
            )
        if mine is theirs or abs(_cost(new) - _cost(old)) >= SAME_COST:
            return min(old, new, key=_cost)
        winner = new if mine.follows(self._told) and not theirs.follows(self._told) else old
        if mine.depth != theirs.depth:
            return winner
        unordered = range(mine.fork_with(theirs).depth + 1, mine.depth + 1)
        return replace(winner, line=replace(winner.line, unordered=unordered))


def _unfinished(branches: Sequence[_Branch]) -> list[_Branch]:
    """The best of those that leave enough unexplained to pay for another move."""
    return [each for each in branches if _cost(each) - each.floor > MOVE_COST][:BREADTH]


def _favouring_mate(branch: _Branch) -> _Branch:
    """Last of all, since it takes a board to tell, and most branches never need one."""
    position = branch.line.position
    is_mate = position is not branch.origin and position.move and position.board.is_checkmate()
    return branch.to(position, -MATE_GAIN) if is_mate else branch


def _cost(branch: _Branch) -> float:
    return branch.line.cost
