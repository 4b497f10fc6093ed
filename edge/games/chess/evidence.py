"""Turns consecutive readings into the cost, in nats, of each thing that a square may have done.

Differencing is what makes a new set work. A square that was misread before and is misread again
costs little, and a move costs much if a square it touches looks as it did.
"""

from dataclasses import dataclass

import numpy as np

from edge.arrays import Floats, Ints
from edge.games.chess.reading import EMPTY, SIDES, Reading

# No square may outweigh the rest: the net is sometimes both sure and wrong.
OCCUPANCY_CAP, COLOUR_CAP, KIND_CAP = 6.0, 4.0, 6.0
KIND_WEIGHT = 0.5
FORGIVEN = 0.8  # of a misfit that the last reading had too

UNSEEN_MOVE = 2.0  # for each hidden square that a move touches
MOVED_UNALTERED = 4.0
ALTERED_UNMOVED = 1.5
SAME_BELOW, ALTERED_ABOVE = 0.12, 0.45  # distances between looks

CLEAR = 0.6  # the visibility from which a square counts as seen

SQUARES = np.arange(64)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows are squares, a1 first. Columns are indices of SYMBOLS."""

    stay: Floats  # this stood here before, and still does
    leave: Floats  # this stood here before, and has gone
    arrive: Floats  # this stands here now, and did not before
    misfit: Floats  # this stands here now, judged by occupancy and colour alone
    fresh_misfit: Floats  # the part of that which the last reading did not have
    visible: Floats

    def costs_after(self, contents: Ints) -> Floats:
        """The cost of each content of each square, given what stood there before."""
        costs = self.arrive + self.leave[SQUARES, contents, None]
        costs[SQUARES, contents] = self.stay[SQUARES, contents]
        return np.asarray(costs)

    def rearranged(self, squares: Ints, symbols: Ints) -> "Evidence":
        tables = (self.stay, self.leave, self.arrive, self.misfit, self.fresh_misfit)
        stay, leave, arrive, misfit, fresh = (table[squares][:, symbols] for table in tables)
        return Evidence(stay, leave, arrive, misfit, fresh, self.visible[squares])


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
    kind = _surprise(kinds / kinds.max(axis=1, keepdims=True), KIND_CAP) * KIND_WEIGHT
    # Colour and kind mean little on a square that looks empty.
    something = np.sqrt(1 - chances[:, :1].clip(max=1))
    colour = _surprise(sides / occupied, COLOUR_CAP) * something
    kind = np.hstack([np.zeros((64, 1)), kind, kind]) * something
    return _surprise(occupied, OCCUPANCY_CAP), colour, kind


def visibility(reading: Reading) -> Floats:
    return (1.1 - 2 * by_square(reading.hidden)).clip(0, 1)


class Witness:
    """Remembers how each square looked when it was last visible."""

    def __init__(self, first: Reading) -> None:
        """Whatever misfits in the first reading is taken to be lasting."""
        occupancy, colour, _ = misfits(first)
        self._misfit = occupancy + colour
        self._looks = by_square(first.looks).copy()
        self._looks[visibility(first) <= CLEAR] = np.nan

    def weigh(self, reading: Reading) -> Evidence:
        occupancy, colour, kind = misfits(reading)
        misfit, visible, looks = occupancy + colour, visibility(reading), by_square(reading.looks)
        same, altered = _compare(looks, self._looks)
        lasting = np.minimum(misfit, self._misfit)
        seen = visible[:, None]
        stay = seen * (misfit - FORGIVEN * lasting + ALTERED_UNMOVED * altered[:, None])
        # What already seemed to have gone may leave without a further change.
        leave = seen * MOVED_UNALTERED * same[:, None] * (1 - self._misfit / 4).clip(0)
        arrive = seen * (misfit + kind) + (1 - seen) * UNSEEN_MOVE
        clear = visible > CLEAR
        self._misfit[clear], self._looks[clear] = misfit[clear], looks[clear]
        return Evidence(stay, leave, arrive, seen * misfit, seen * (misfit - lasting), visible)


def _compare(looks: Floats, before: Floats) -> tuple[Floats, Floats]:
    """How surely each square looks the same, and how surely altered; neither if it is new."""
    known = ~np.isnan(before[:, 0, 0])
    change = np.nan_to_num(looks - before)
    # A change of light or a shadow is what a square shares with its neighbours.
    means = np.pad(change.mean(axis=1).reshape(8, 8, -1), ((1, 1), (1, 1), (0, 0)), "reflect")
    around = np.lib.stride_tricks.sliding_window_view(means, (3, 3), axis=(0, 1))
    light = np.median(around.reshape(64, 1, -1, 9), axis=-1)
    distance = np.sqrt(((change - light) ** 2).mean(axis=(1, 2)))
    noise = np.median(distance)
    same = ((2 * SAME_BELOW - distance) / SAME_BELOW).clip(0, 1)
    altered = ((distance - 2 * noise - SAME_BELOW) / (ALTERED_ABOVE - SAME_BELOW)).clip(0, 1)
    return same * known, altered * known
