"""Textures for tables and chequered boards: RGB, 0 to 1."""

import colorsys
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from edge.vision.grid import lattice

SQUARE = 48  # texture pixels


@dataclass(frozen=True)
class Board:
    texture: Floats
    border: float  # squares
    thickness: float
    gloss: float


def clouds(rng: Generator, size: int, across: int, down: int) -> Floats:
    """Smooth noise with about unit spread, ready to multiply a colour picture."""
    coarse = rng.standard_normal((down, across), np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)[..., None]


def _grain(rng: Generator, size: int) -> Floats:
    streaks = clouds(rng, size, size // 3, 7) + clouds(rng, size, size // 12, 4)
    return np.rot90(streaks, int(rng.integers(2)))


def hsv(hue: float, saturation: float, value: float) -> Floats:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value), np.float32)


def any_colour(rng: Generator) -> Floats:
    return hsv(rng.random(), rng.random() ** 2, rng.uniform(0.05, 1))


def _wood(rng: Generator, value: float) -> Floats:
    hue = 0.02 + 0.09 * value + rng.uniform(-0.02, 0.02)
    return hsv(hue, rng.uniform(0.25, 0.85) * (1.2 - value * 0.65), value)


def _square_colours(rng: Generator, wooden: bool) -> tuple[Floats, Floats]:
    if wooden:
        light = rng.uniform(0.6, 0.97)
        return _wood(rng, light), _wood(rng, light * rng.uniform(0.15, 0.8))
    pale = hsv(rng.uniform(0.08, 0.18), rng.uniform(0, 0.3), rng.uniform(0.75, 1))
    if rng.random() < 0.15:
        pale = hsv(rng.uniform(-0.05, 0.2), rng.uniform(0.5, 0.9), rng.uniform(0.55, 1))
        return pale, any_colour(rng) * 0.3
    green = hsv(rng.uniform(0.28, 0.5), rng.uniform(0.4, 0.95), rng.uniform(0.2, 0.62))
    black = hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.06, 0.3))
    other = hsv(rng.random(), rng.uniform(0.2, 0.9), rng.uniform(0.2, 0.7))
    return pale, (green, black, other)[rng.integers(3)]


def _write(texture: Floats, text: str, centre: Floats, scale: float, ink: Floats) -> None:
    # OpenCV 5 draws text on 8-bit pictures only.
    stamp = np.zeros((SQUARE, SQUARE), np.uint8)
    (width, height), _ = cv2.getTextSize(text, 0, scale, 1)
    cv2.putText(stamp, text, ((SQUARE - width) // 2, (SQUARE + height) // 2), 0, scale, [255], 1)
    rows, columns = np.nonzero(stamp > 90)
    left, top = centre.astype(int) - SQUARE // 2
    texture[(rows + top) % len(texture), (columns + left) % len(texture)] = ink


def _print_marks(rng: Generator, texture: Floats, edge: int, ink: Floats) -> None:
    """Logos, glue and scuffs, which must not be taken for pieces."""
    for _ in range(rng.poisson(0.8)):
        centre = edge + (rng.integers(8, size=2) + 0.5) * SQUARE
        if rng.random() < 0.5:
            cv2.circle(
                texture, centre.astype(int).tolist(), int(rng.integers(8, 19)), ink.tolist(), 1
            )
        letters = "".join(rng.choice(list(string.ascii_uppercase + "#%&*"), rng.integers(1, 4)))
        _write(texture, letters, centre, rng.uniform(0.4, 0.9), ink)
    for _ in range(rng.integers(40) * (rng.random() < 0.3)):
        walk = rng.uniform(0, len(texture), 2) + rng.normal(0, 4, (4, 2)).cumsum(axis=0)
        cv2.polylines(texture, [walk.astype(np.int32)], False, [rng.uniform(0.3, 0.8)] * 3)


def random_board(rng: Generator, turned: float) -> Board:
    """An 8x8 board seen with a1 at the bottom left, where it is dark unless the board is turned.

    `turned` is the chance of that.
    """
    wooden = rng.random() < 0.5
    light, dark = _square_colours(rng, wooden)
    edge = int(rng.choice([rng.uniform(0.03, 0.3), rng.uniform(0.3, 1.1)], p=[0.2, 0.8]) * SQUARE)
    size, field = 8 * SQUARE + 2 * edge, slice(edge, edge + 8 * SQUARE)
    other = _wood(rng, rng.uniform(0.15, 0.9)) if wooden else any_colour(rng)
    frame = (light, dark, other)[rng.choice(3, p=[0.4, 0.3, 0.3] if wooden else [0.7, 0.15, 0.15])]
    texture = np.full((size, size, 3), frame, np.float32)
    is_dark = (np.indices((8, 8)).sum(axis=0) + (rng.random() < turned)) % 2 == 1
    squares = np.where(is_dark[..., None], dark, light)
    squares *= 1 + rng.normal(0, rng.uniform(0, 0.08) * wooden, (8, 8, 1))
    texture[field, field] = squares.repeat(SQUARE, axis=0).repeat(SQUARE, axis=1)
    ink = dark if frame.sum() > (light + dark).sum() / 2 else light
    if rng.random() < 0.3:
        seam, width = (dark * 0.4, light, any_colour(rng))[rng.integers(3)], rng.integers(1, 3)
        for line in range(edge, size - edge + 1, SQUARE):
            texture[line - 1 : line + width - 1, field] = seam
            texture[field, line - 1 : line + width - 1] = seam
    for _ in range(rng.integers(3)):
        inset = edge - int(rng.uniform(0, 1) ** 2 * edge)
        far = size - inset - 1
        cv2.rectangle(texture, (inset, inset), (far, far), ink.tolist(), int(rng.integers(1, 5)))
    if edge > 14 and rng.random() < 0.7:
        for index in range(8):
            along = edge + (index + 0.5) * SQUARE
            for beside in (edge / 2, size - edge / 2):
                _write(texture, "ABCDEFGH"[index], np.array([along, beside]), 0.5, ink)
                _write(texture, str(8 - index), np.array([beside, along]), 0.5, ink)
    if rng.random() < 0.3:
        np.rot90(texture, int(rng.integers(2)))[size // 2 - 1 : size // 2 + 1] *= 0.4  # the fold
    _print_marks(rng, texture, edge, dark)
    if wooden:
        texture *= 1 + _grain(rng, size) * rng.uniform(0.01, 0.09)
    texture *= 1 + clouds(rng, size, 24, 24) * rng.uniform(0, 0.04)
    thickness = rng.uniform(0.1, 0.7) if wooden else 0.02
    return Board(texture.clip(0, 1), edge / SQUARE, thickness, rng.uniform(0, 1) ** 3)


def drilled(rng: Generator, board: Board) -> Board:
    """With a hole, a ring or a lamp in every square, as for pegs, magnets or sensors."""
    radius, is_ring = int(SQUARE * rng.uniform(0.05, 0.45)), rng.random() < 0.5
    holes = np.zeros(board.texture.shape[:2], np.uint8)
    for centre in (lattice(np.arange(8) + 0.5) + board.border) * SQUARE:
        cv2.circle(holes, centre.astype(int).tolist(), radius, [1], 2 if is_ring else -1)
    share = holes[..., None] * np.float32(rng.uniform(0.3, 1 if radius < SQUARE / 4 else 0.6))
    return replace(board, texture=board.texture * (1 - share) + any_colour(rng) * share)


def random_table(rng: Generator, photos: Sequence[Path] = ()) -> Floats:
    """Wood, cloth, tiles, a check that is no chessboard, or one of the photos."""
    size, kind = 384, rng.random()
    if kind < 0.22 and photos:
        photo = np.asarray(cv2.imread(str(photos[int(rng.integers(len(photos)))])))
        return cv2.resize(photo, (size, size))[..., ::-1].astype(np.float32) / 255
    if kind < 0.55:
        return _wood(rng, rng.uniform(0.2, 0.95)) * (1 + _grain(rng, size) * rng.uniform(0, 0.1))
    texture = any_colour(rng) * (1 + clouds(rng, size, *rng.integers(3, 90, 2)) * rng.random() / 9)
    rows, columns = np.indices((size, size)) / rng.choice([12, 16, 24, 32, 48])
    if kind > 0.92:
        texture[(rows.astype(int) + columns.astype(int)) % 2 == 0] = any_colour(rng)
    elif kind > 0.85:
        texture[(rows % 1 < 0.08) | (columns % 1 < 0.08)] = any_colour(rng)
    return np.asarray(texture)
