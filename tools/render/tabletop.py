"""What card and dice scenes share: a table with print and clutter on it, seen from above."""

import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from edge.vision.spot import Spot
from tools.dataset import Frame, frame_of
from tools.render import art, mesh, surfaces
from tools.render.camera import Camera, aimed
from tools.render.stage import Sheet

SIZE = (640, 640)
TEXTURE = 384


@cache
def word(font: Path, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    letters = list(string.ascii_letters + string.digits * 3)
    return art.glyph(font, "".join(rng.choice(letters, rng.integers(1, 9))))


def random_top(rng: Generator, photos: Sequence[Path]) -> Sheet:
    """The chess tables, and also felt, paper and black, with a casino's lines and words."""
    texture, kind = surfaces.random_table(rng, photos), rng.random()
    if kind < 0.35:
        felt = surfaces.hsv(rng.choice([0, 0.38, 0.6]), rng.uniform(0.5, 1), rng.uniform(0.2, 0.8))
        colour = (felt, np.full(3, rng.uniform(0.6, 1)), np.full(3, rng.uniform(0, 0.15)))
        nap = surfaces.clouds(rng, TEXTURE, 200, 200) + surfaces.clouds(rng, TEXTURE, 5, 5)
        texture = colour[rng.integers(3)] * (1 + nap * rng.uniform(0, 0.05))
    elif kind < 0.55 and photos:
        photo = np.asarray(cv2.imread(str(photos[int(rng.integers(len(photos)))])))
        texture = cv2.resize(photo, (TEXTURE, TEXTURE))[..., ::-1] / 255
    if rng.random() < 0.3:
        ink = np.zeros((TEXTURE, TEXTURE), np.uint8)
        for _ in range(rng.integers(1, 9)):
            text, tall = word(art.random_font(rng), int(rng.integers(30))), rng.uniform(8, 35)
            x, y = rng.uniform(0, TEXTURE, 2)
            art.stamp(ink, text, x, y, tall * text.shape[1] / len(text), tall)
            corner = rng.integers(TEXTURE, size=2)
            if rng.random() < 0.4:
                far = corner + rng.integers(25, 130, 2)
                cv2.rectangle(ink, corner.tolist(), far.tolist(), [255], int(rng.integers(1, 4)))
        share = np.rot90(ink, int(rng.integers(4)))[..., None] / np.float32(255)
        texture = texture * (1 - share) + share * rng.choice([0.05, 0.95, 0.95])
    return Sheet(texture, (4, 4, 0), 90, rng.uniform(10, 18), rng.random() ** 3 / 3)


def random_thing(rng: Generator, at: Floats, size: float) -> Floats:
    """A box, a ball or a chip on the table."""
    shape = rng.uniform(0.5, 1.5, 3) * size * [1, 1, rng.uniform(0.05, 0.7)]
    middle = (at[0], at[1], shape[2] / 2)
    chip = mesh.lathe([(0, 0), (0.5, 0), (0.5, 0.1), (0.48, 0.11), (0, 0.11)], 20)
    things = (
        mesh.box(middle, shape, rng.uniform(0, 3)),
        mesh.ball(middle, shape / 2, 12),
        mesh.placed(chip, (at[0], at[1], 0), scale=size),
    )
    return mesh.painted(things[rng.integers(3)], surfaces.any_colour(rng), rng.random())


def camera_above(rng: Generator, lowest: float) -> Camera:
    """Mostly overhead. Only there can a picture be any way up."""
    low, high = ((lowest, 52), (52, 72), (72, 89.9))[rng.choice(3, p=[0.13, 0.3, 0.57])]
    roll = rng.uniform(0, 7) if low == 72 else rng.normal(0, 0.1)
    elevation, distance = np.radians(rng.uniform(low, high)), 13 * 3.5 ** rng.random()
    return aimed(SIZE, rng.integers(4) * np.pi / 2, elevation, distance, roll, 1.05)


def turning(angle: float) -> Floats:
    """Turns row vectors about the vertical."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def pixels(camera: Camera, points: Floats) -> Floats:
    return np.asarray(camera.fractions(points) * camera.size)


def frame(camera: Camera, middle: Floats, across: Floats, down: Floats) -> Frame:
    """A level rectangle as the picture shows it: its middle and two sides, in pixels."""
    ends = pixels(camera, middle + np.array([across, down, -across, -down]) / 2)
    return frame_of(Spot(ends.mean(axis=0), ends[:2] - ends[2:]))


def share_shown(owners: Floats, number: int, points: Floats) -> float:
    """How many of the points are in the picture, on pixels that the numbered thing owns."""
    columns, rows = (np.floor(points).astype(int) + 1).clip(0, np.array(SIZE) + 1).T
    return float((owners[rows, columns] == number).mean().round(2))


def owners_of(outlines: Sequence[Floats], covered: Floats) -> Floats:
    """Which outline is uppermost at each pixel, from 1, with a rim of 0 round the picture."""
    owners = np.zeros(SIZE[::-1], np.uint8)
    for number, outline in enumerate(outlines, 1):
        cv2.fillConvexPoly(owners, cv2.convexHull(outline.astype(np.int32)), [number])
    return np.pad(owners * ~covered, 1)
