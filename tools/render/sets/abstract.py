"""Pieces of no known pattern, as artists and builders of robots make them.

Only its size hints at such a piece's kind, but pieces of one kind are still alike.
"""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh
from tools.render.sets.turning import Style


def abstract(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    height *= 0.45 + style.foot / 2
    levels = np.sort([0, *rng.uniform(0.1, 0.9, rng.integers(1, 4)), 1]) * height
    parts, girth = [], radius
    for bottom, top in pairwise(levels):
        depth, middle, shape = top - bottom, (0, 0, (top + bottom) / 2), rng.random()
        if shape < 0.2:
            parts.append(mesh.box(middle, (girth * 1.5, girth * rng.uniform(0.5, 1.5), depth)))
        elif shape < 0.4 and bottom:
            parts.append(mesh.ball(middle, (girth, girth, depth * 0.7), 12))
        else:
            rim = min(girth * rng.uniform(0.3, 1.3), radius)
            wall = [(girth, bottom), (girth, bottom + 0.01), (rim, top - 0.01), (rim * 0.95, top)]
            sides = int(rng.choice([16, 16, 16, 3, 6]))
            parts.append(mesh.lathe([*wall, (rim * 0.85, top), (0, top)], sides))
        girth = radius * rng.uniform(0.35, 0.9)
    return parts
