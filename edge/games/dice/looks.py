"""What the dice nets look for and how they are shown it. Training uses the same."""

import numpy as np

from edge.arrays import Floats
from edge.games.dice.kinds import KINDS, MARKS, PIPPED
from edge.vision.detector import Kind
from edge.vision.grid import lattice
from edge.vision.spot import Spot

DIE = Kind((16, 42), 0, 0.3)

BODY_CROP = (56, 56)
TOP_STEPS = 11
TOP_PLACES = lattice(np.linspace(-0.32, 0.32, TOP_STEPS))  # where in the crop the top mark may be
# The outputs of die_body. The kind after the last is "no die".
BODY_KIND = slice(0, len(KINDS) + 1)
TOP = slice(BODY_KIND.stop, BODY_KIND.stop + len(TOP_PLACES))
COCKED = TOP.stop

MARK_CROP = (32, 32)
TURNS = 10  # a numeral is tried this many ways up
# The outputs of die_mark. The mark after the last is "nothing upright".
MARK = slice(0, len(MARKS) + 1)
MARK_KIND = slice(MARK.stop, MARK.stop + len(KINDS))

_MARK_SPANS = {PIPPED: 0.95, "d6": 0.85, "d20": 0.48}  # of the die's size


def body_spot(die: Spot) -> Spot:
    return Spot.square(die.middle, die.size * 1.25)


def mark_spot(die: Spot, kind: str, top: Floats) -> Spot:
    return Spot.square(top, die.size * _MARK_SPANS.get(kind, 0.62))
