"""The colours of a chess set."""

import colorsys

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats


def random_colours(rng: Generator) -> tuple[Floats, Floats]:
    """White's and Black's colours. White is the lighter."""

    def rgb(
        hue: tuple[float, float], tint: tuple[float, float], value: tuple[float, float]
    ) -> Floats:
        shade = (rng.uniform(*hue) % 1, rng.uniform(*tint), rng.uniform(*value))
        return np.array(colorsys.hsv_to_rgb(*shade))

    ivory, boxwood = ((0.08, 0.16), (0, 0.3), (0.8, 1)), ((0.06, 0.13), (0.25, 0.65), (0.62, 0.95))
    ebony, rosewood = ((0, 1), (0, 0.25), (0.05, 0.24)), ((-0.02, 0.08), (0.35, 0.8), (0.16, 0.48))
    bright, deep = ((0, 1), (0.3, 0.95), (0.65, 1)), ((0, 1), (0.5, 1), (0.25, 0.75))
    while True:
        light = rgb(*(ivory, boxwood, bright)[rng.choice(3, p=[0.42, 0.43, 0.15])])
        dark = rgb(*(ebony, rosewood, deep)[rng.choice(3, p=[0.55, 0.3, 0.15])])
        if (light - dark) @ [0.3, 0.55, 0.15] > 0.17:
            return light, dark
