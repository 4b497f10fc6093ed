"""Turns consecutive readings into the cost, in nats, of each thing that a square may have done.

Differencing is what makes a new set work. A square that was misread before and is misread again
costs little, and a move costs much if a square it touches looks as it did.
"""

from dataclasses import dataclass

import numpy as np

from edge.arrays import Floats, Ints, Mask
from edge.games.chess.reading import EMPTY, SIDES, Reading

# No square may outweigh the rest: the net is sometimes both sure and wrong.
OCCUPANCY_CAP, COLOUR_CAP, KIND_CAP = 6.0, 4.0, 8.0
KIND_WEIGHT = 0.5
FORGIVEN = 0.88  # of a misfit that the last reading had too
REFUNDED = 0.9  # of a misfit that came with a visible change, once a move explains it

UNSEEN_MOVE = 2.0  # for each hidden square that a move touches
MOVED_UNALTERED = 4.0
ALTERED_UNMOVED = 1.5
SAME_BELOW, ALTERED_ABOVE = 0.12, 0.45  # distances between looks

CLEAR = 0.6  # the visibility from which a square counts as seen

SQUARES = np.arange(64)
_PAWN, _QUEEN = 0, 4  # among the kinds


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows are squares, a1 first. Columns are indices of SYMBOLS. A hidden square is all 0."""

    stay: Floats  # this stood here when the square was last seen, and still does
    leave: Floats  # this stood here then, and has gone
    arrive: Floats  # this stands here now, and did not then
    misfit: Floats  # this stands here now, judged by occupancy and colour alone
    fresh_misfit: Floats  # the part of that which the last reading did not have
    seen: Mask

    def costs_after(self, last_seen: Ints, contents: Ints) -> Floats:
        """The cost of each content of each square, for a history that has reached `contents`."""
        costs = self.arrive + self.leave[SQUARES, last_seen, None]
        costs[SQUARES, last_seen] = self.stay[SQUARES, last_seen]
        costs[~self.seen] = UNSEEN_MOVE
        costs[~self.seen, contents[~self.seen]] = 0
        return np.asarray(costs)

    def rearranged(self, squares: Ints, symbols: Ints) -> "Evidence":
        tables = (self.stay, self.leave, self.arrive, self.misfit, self.fresh_misfit)
        stay, leave, arrive, misfit, fresh = (table[squares][:, symbols] for table in tables)
        return Evidence(stay, leave, arrive, misfit, fresh, self.seen[squares])


def by_square(grid: Floats) -> Floats:
    """From the layout of a reading to python-chess's order of squares."""
    return grid[::-1].reshape(64, *grid.shape[2:])


def _surprise(chance: Floats, cap: float) -> Floats:
    return np.asarray(np.minimum(-np.log(chance + 1e-9), cap))


def misfits(reading: Reading) -> tuple[Floats, Floats, Floats]:
    """How badly each symbol fits each square: by occupancy, by colour and by kind."""
    chances, sides = by_square(reading.chances), by_square(reading.sides)[:, SIDES]
    occupied = np.where(SIDES == EMPTY, chances[:, :1], 1 - chances[:, :1]).clip(1e-9)
    kinds = chances[:, 1:7] + chances[:, 7:] + 1e-9
    kinds[:, _QUEEN] += kinds[:, _PAWN] / 3  # a promoted pawn is often not swapped
    kind = _surprise(kinds / kinds.max(axis=1, keepdims=True), KIND_CAP) * KIND_WEIGHT
    # Colour and kind mean little on a square that looks empty.
    something = np.sqrt(1 - chances[:, :1].clip(max=1))
    colour = _surprise(sides / occupied, COLOUR_CAP) * something
    kind = np.hstack([np.zeros((64, 1)), kind, kind]) * something
    return _surprise(occupied, OCCUPANCY_CAP), colour, kind


def visibility(reading: Reading) -> Floats:
    visible = (1.1 - 2 * by_square(reading.hidden)).clip(0, 1)
    return np.asarray(visible * (visible > CLEAR))


class Witness:
    """Remembers how each square looked when it was last seen."""

    def __init__(self) -> None:
        self._misfit = np.zeros((64, len(SIDES)))
        self._owed = np.zeros((64, len(SIDES)))
        self._looks: Floats | None = None

    def weigh(self, reading: Reading) -> Evidence:
        occupancy, colour, kind = misfits(reading)
        misfit, looks = occupancy + colour, by_square(reading.looks)
        weight = visibility(reading)[:, None]
        seen = weight[:, 0] > 0
        if self._looks is None:
            self._looks = np.full_like(looks, np.nan)
        same, altered = _compare(looks, self._looks, seen)
        lasting = np.minimum(misfit, self._misfit)
        fresh = misfit - lasting
        stay = misfit - FORGIVEN * lasting + altered * (ALTERED_UNMOVED + kind)
        # A hand shows the squares of one move at different times, so a change is kept on account.
        owed = np.minimum(self._owed, misfit * 1.25)
        leave = MOVED_UNALTERED * same * (1 - owed / 2).clip(0) - REFUNDED * owed
        owed = owed + fresh * (1 - same) * (1 + altered / 4)
        for memory, now in ((self._misfit, misfit), (self._owed, owed), (self._looks, looks)):
            memory[seen] = now[seen]
        return Evidence(
            weight * stay,
            weight * leave,
            weight * (misfit + kind),
            weight * misfit,
            weight * fresh,
            seen,
        )

    def settle(self) -> None:
        """Take whatever misfits now to be lasting."""
        self._owed[:] = 0


def _compare(looks: Floats, before: Floats, seen: Mask) -> tuple[Floats, Floats]:
    """How surely each square looks the same, and how surely altered; neither if it is new."""
    known = seen & ~np.isnan(before[:, 0, 0])
    change = np.nan_to_num(looks - before)
    # A change of light or a shadow is what a square shares with its neighbours.
    means = np.pad(change.mean(axis=1).reshape(8, 8, -1), ((1, 1), (1, 1), (0, 0)), "reflect")
    around = np.lib.stride_tricks.sliding_window_view(means, (3, 3), axis=(0, 1))
    light = np.median(around.reshape(64, 1, -1, 9), axis=-1)
    distance = np.sqrt(
        np.minimum(*((each**2).mean(axis=(1, 2)) for each in (change, change - light)))
    )
    noise = np.median(distance[known]) if known.any() else 0
    same = ((2 * SAME_BELOW - distance) / SAME_BELOW).clip(0, 1)
    altered = ((distance - 2 * noise - SAME_BELOW) / (ALTERED_ABOVE - SAME_BELOW)).clip(0, 1)
    return (same * known)[:, None], (altered * known)[:, None]
