"""Tables with no game on them, but with what may be taken for one: print, dots, dust and noise."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Picture
from tools.render import art, surfaces, tabletop
from tools.render.stage import Stage, random_light
from tools.render.tabletop import SIZE


def _print(rng: Generator, ink: Picture) -> None:
    font, tall = art.random_font(rng), 8 * 7 ** rng.random()
    x, y = rng.uniform(0, SIZE)
    for line in range(rng.integers(1, 4)):
        word = tabletop.word(font, int(rng.integers(30)))
        art.stamp(ink, word, x, y + line * tall * 1.5, tall * word.shape[1] / len(word), tall)


def _shapes(rng: Generator, ink: Picture) -> None:
    """A row or a block of keys, buttons, holes or lines."""
    side, first = int(4 * 14 ** rng.random()), rng.integers(SIZE)
    shape, pen = rng.integers(3), int(rng.choice([-1, 1, 3]))
    for place in np.ndindex(*rng.integers(1, 4, 2)):
        at = first + np.array(place) * round(side * 1.2)
        if shape == 0:
            cv2.circle(ink, at.tolist(), side // 2, [255], pen, cv2.LINE_AA)
        elif shape == 1:
            cv2.rectangle(ink, at.tolist(), (at + side).tolist(), [255], pen)
        else:
            cv2.line(ink, at.tolist(), rng.integers(SIZE).tolist(), [255], abs(pen), cv2.LINE_AA)


def _dust(rng: Generator, ink: Picture) -> None:
    for at in rng.integers(SIZE, size=(rng.integers(10, 150), 2)):
        radii, depth = rng.integers(1, 5, 2).tolist(), rng.uniform(40, 255)
        cv2.ellipse(ink, at.tolist(), radii, rng.uniform(0, 180), 0, 360, [depth], -1, cv2.LINE_AA)


def litter_still(
    rng: Generator, stage: Stage, photos: Sequence[Path]
) -> tuple[Picture, dict[str, Any]]:
    places = rng.uniform(0, 8, (rng.integers(1, 12), 2))
    things = np.vstack([tabletop.random_thing(rng, at, rng.uniform(0.3, 1.6)) for at in places])
    camera, top = tabletop.camera_above(rng, 35), tabletop.random_top(rng, photos)
    picture = stage.draw(camera, random_light(rng), things, [top])[0]
    if rng.random() < 0.3:
        picture = cv2.convertScaleAbs(picture, alpha=rng.uniform(0, 0.2))
    for mark, most in ((_print, 9), (_shapes, 7), (_dust, 2)) * 2:
        ink = np.zeros(SIZE[::-1], np.uint8)
        for _ in range(rng.integers(most)):
            mark(rng, ink)
        colours = (np.full(3, 240), np.full(3, 15), surfaces.any_colour(rng) * 255)
        picture = art.inked(
            picture, np.rot90(ink, int(rng.integers(4))).copy(), colours[rng.integers(3)]
        )
    if rng.random() < 0.4:  # a sensor at full gain, or a coarse cloth
        blotches = [
            surfaces.clouds(rng, SIZE[0], *[int(rng.integers(50, 300))] * 2) for _ in range(3)
        ]
        noise = np.dstack(blotches) if rng.random() < 0.5 else blotches[0]
        picture = (picture + noise * rng.uniform(2, 16)).clip(0, 255).astype(np.uint8)
    return picture, {}
