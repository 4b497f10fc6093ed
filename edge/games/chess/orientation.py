"""Which way round a board is: where a1 is, and which pieces are White's."""

from dataclasses import dataclass
from enum import Enum
from itertools import product

import numpy as np

from edge.arrays import Ints
from edge.games.chess.evidence import SQUARES, Evidence, misfits, visibility
from edge.games.chess.reading import BLACK, EMPTY, SIDES_SWAPPED, WHITE, Reading

SWAPPED_COST = 4.0  # White's pieces are usually the lighter ones
TURNED_COST = 25.0  # against how it lay before; two moves played meanwhile cost about as much
WRONG_CORNER_COST = 6.0  # a1 is usually dark


@dataclass(frozen=True)
class Orientation:
    quarters: int = 0
    sides_swapped: bool = False

    def apply(self, reading: Reading) -> Reading:
        turned = reading.turned(self.quarters)
        return turned.with_sides_swapped() if self.sides_swapped else turned


class Facing(Enum):
    """The start position looks the same in each of these; only play tells them apart.

    A value is what to exclusive-or a square with.
    """

    AS_READ = 0
    MIRRORED = 7
    REVERSED_MIRRORED = 56
    REVERSED = 63  # the darker pieces are White's

    @property
    def squares(self) -> Ints:
        return np.asarray(SQUARES ^ self.value)

    @property
    def symbols(self) -> Ints:
        return np.asarray(SIDES_SWAPPED if self.is_reversed else np.r_[EMPTY, WHITE, BLACK])

    @property
    def is_reversed(self) -> bool:
        return bool(self.value & 56)

    def apply(self, evidence: Evidence) -> Evidence:
        return evidence.rearranged(self.squares, self.symbols) if self.value else evidence

    def as_read(self, contents: Ints) -> Ints:
        return np.asarray(self.symbols[contents[self.squares]])


def quarters_to_a8(orientation: Orientation, facing: Facing) -> int:
    """The turn of the grid that puts a8 first."""
    return (orientation.quarters + 2 * facing.is_reversed) % 4


def match(
    reading: Reading, contents: Ints, before: Orientation | None = None
) -> tuple[Orientation, float]:
    """The orientation in which the reading is most like a position, and how many squares differ.

    A hidden square or a piece of the wrong colour counts as part of one.
    """
    matches = []
    for quarters, swapped in product(range(4), (False, True)):
        orientation = Orientation(quarters, swapped)
        oriented = orientation.apply(reading)
        occupancy, colour, kind = (each[SQUARES, contents] for each in misfits(oriented))
        visible = visibility(oriented)
        cost = visible @ (occupancy + colour + kind / 2) + SWAPPED_COST * swapped
        cost += TURNED_COST * (orientation != before)
        differing = visible @ ((occupancy > 1.5) + (colour > 1.5) / 4) + (1 - visible).sum() / 3
        matches.append((cost, orientation, float(differing)))
    return min(matches, key=lambda each: each[0])[1:]


def guess_quarters(reading: Reading, first_is_light: bool) -> int:
    """With no position to match: White's pieces, and above all its pawns, are mostly at home."""
    homeliness = np.array([1.0, 0.7, 0.7, 0.7, 0.5, 1.5])  # of pawn, knight and so on to king
    nearness = np.linspace(-1, 1, 8)
    pieces = reading.chances * (reading.chances[..., :1] < 0.5)  # noise must not turn a bare board

    def likelihood(quarters: int) -> float:
        chances = np.rot90(pieces, quarters)
        whiteness = (chances[..., WHITE] - chances[..., BLACK]) @ homeliness
        end_pawns = chances[[0, 7]][..., [WHITE.start, BLACK.start]].sum()
        a8_is_light = first_is_light == (quarters % 2 == 0)
        return float(
            nearness @ whiteness.sum(axis=1) - 2 * end_pawns + WRONG_CORNER_COST * a8_is_light
        )

    return max(range(4), key=likelihood)
