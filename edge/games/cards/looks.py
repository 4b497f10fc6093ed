"""What the card nets look for and how they are shown it. Training uses the same."""

import numpy as np

from edge.arrays import Floats
from edge.games.cards.names import RANKS, SUITS
from edge.vision.detector import Kind
from edge.vision.spot import Spot

# An index is the rank and suit in a corner. Its spot is half as wide as it is long.
INDEX, FACE = Kind((13, 34), 1), Kind((38, 96), 2)
CROP = (40, 56)
# The first output of card_reader.
RANK = slice(0, len(RANKS))
SUIT = slice(RANK.stop, RANK.stop + len(SUITS))
IS_CARD, IS_LEFT = SUIT.stop, SUIT.stop + 1
MEND_GAIN = 5


def with_margin(kind: Kind, spot: Spot) -> Spot:
    return spot.grown(1.8, 1.3) if kind is INDEX else spot.grown(1.12, 1.1)


def mend(rough: Spot, true: Spot) -> Floats:
    """The second output of card_reader: where the true spot lies in the rough one."""
    sides = true.sides @ np.linalg.inv(rough.sides) - np.eye(2)
    return np.asarray(np.append(rough.places(true.middle), sides) * MEND_GAIN)


def mended(rough: Spot, output: Floats) -> Spot:
    numbers = (output.reshape(3, 2) / MEND_GAIN).clip(-0.7, 0.7)
    return Spot(rough.at(numbers[0]), (numbers[1:] + np.eye(2)) @ rough.sides)
