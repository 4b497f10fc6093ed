"""What is printed on a town's table: boards, cards, and grids that are no town. RGB, 0 to 255."""

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.games.tiny_towns.pieces import SIDE
from tools.render.surfaces import any_colour, clouds, hsv

PIXELS = 256
SQUARE = PIXELS / SIDE


def _tinted(picture: Picture, colour: Floats, share: Floats) -> Picture:
    share = np.ascontiguousarray(share.clip(0, 1).reshape(picture.shape[:2]), np.float32)
    dot, side = np.array([[colour * 255]]).clip(0, 255).astype(np.uint8), len(picture)
    return cv2.blendLinear(cv2.repeat(dot, side, side), picture, share, 1 - share)


def _bushes(rng: Generator, inset: float, lane: float) -> Floats:
    """Clumps along the sides of each plot, and a few on the board's edge."""
    ink, pitch = np.zeros((PIXELS, PIXELS), np.uint8), (SIDE - 2 * inset) / SIDE
    count, size = int(rng.integers(90, 220)), rng.uniform(0.028, 0.05)
    across = rng.integers(SIDE, size=count) + 0.5 + rng.choice([-1, 1], count) * (0.47 - lane)
    across = np.where(
        rng.random(count) < 0.12, rng.choice([0, SIDE], count), inset + across * pitch
    )
    along = inset + (rng.integers(SIDE, size=count) + rng.uniform(0.14, 0.86, count)) * pitch
    clumps = np.column_stack([along, across])[:, None] + rng.normal(0, (0.04, 0.008), (count, 3, 2))
    clumps[::2] = clumps[::2, :, ::-1]
    radii = size * rng.uniform(0.6, 1.3, (3 * count, 1))
    specks = rng.uniform((0, 0, 0.004), (SIDE, SIDE, 0.014), (rng.integers(60), 3))
    spots = np.vstack([np.hstack([clumps.reshape(-1, 2), radii]), specks])
    for x, y, radius in (spots * SQUARE * 8).astype(int).tolist():
        cv2.circle(ink, (x, y), radius, [255], -1, shift=3)
    return np.asarray(cv2.blur(ink, (2, 2)) / np.float32(255))


def random_board(rng: Generator) -> Picture:
    """Plots of earth, edged with bushes, between lanes of grass."""
    hue, strength, value = rng.normal(0, 0.012), rng.uniform(0.42, 0.76), rng.uniform(0.74, 0.92)

    def colour(degrees: float, saturation: float, light: float) -> Floats:
        shade = rng.normal((degrees / 360 + hue, saturation * strength, light * value), 0.01)
        return hsv(shade[0], shade[1], min(shade[2] * rng.normal(1, 0.03), 1))

    inset, lane = rng.uniform(0.04, 0.12), rng.uniform(0.035, 0.07)
    place = ((np.arange(PIXELS, dtype=np.float32) + 0.5) / SQUARE - inset) / (1 - 2 * inset / SIDE)
    off = np.abs(place - place.clip(0, SIDE - 0.5) // 1 - 0.5)  # from the middle of a plot
    square = np.maximum(off, off[:, None])
    blunt = np.sqrt(np.sqrt(off**4 + off[:, None] ** 4)) + clouds(rng, PIXELS, 20, 20)[..., 0] / 70
    plot = ((0.5 - lane - square) * 50).clip(0, 1)
    board = np.zeros((PIXELS, PIXELS, 3), np.uint8)
    for paint, share in (
        (colour(65, 1.1, 1), np.ones_like(plot)),
        (colour(66, 0.6, 1.08), clouds(rng, PIXELS, 6, 6) * rng.uniform(0.1, 0.5) + 0.2),
        (colour(60, 1.05, 0.94), plot),
        (colour(52, 0.85, 0.98), (rng.uniform(0.36, 0.44) - blunt) * 10),
        (
            colour(rng.uniform(43, 48), rng.uniform(0.9, 1.05), 0.95),
            (rng.uniform(0.22, 0.36) - np.hypot(off, off[:, None])) * 5,
        ),
        (colour(72, 0.9, 0.62), plot * (blunt - 0.35) * rng.uniform(2, 9)),
        (
            colour(rng.uniform(68, 100), rng.uniform(0.55, 0.9), rng.uniform(0.42, 0.7)),
            _bushes(rng, inset, lane),
        ),
        (colour(44, 0.9, 0.98), np.tile(place - SIDE + 0.08, (PIXELS, 1)) * 20 * rng.random()),
    ):
        board = _tinted(board, paint, share)
    return board


def with_glare(rng: Generator, board: Picture) -> Picture:
    """A lamp mirrored in the card's grainy varnish."""
    spreads = rng.uniform(0.3, 1.2, (2, 1)) * SQUARE
    x, y = np.exp(-(((np.arange(PIXELS) - rng.uniform(0, PIXELS, (2, 1))) / spreads) ** 2))
    grain = 1 + clouds(rng, PIXELS, 110, 110)[..., 0] * rng.uniform(0, 0.2)
    lamp = rng.uniform(0.93, 1.15, 3)
    return _tinted(board, lamp, np.outer(y, x) * grain * rng.uniform(0.3, 1.2))


def random_card(rng: Generator) -> Picture:
    """A band, a blotchy picture and a block of coloured squares."""
    card = np.full((96, 96, 3), hsv(rng.uniform(0.08, 0.16), rng.random() * 0.6, 0.9) * 255)
    blotches = np.dstack([clouds(rng, 96, 9, 9) for _ in range(3)]) + 2 * clouds(rng, 96, 25, 25)
    card[14:55] = (any_colour(rng) * 150 + 40 + blotches * 22)[14:55]
    card[58:80, 8:88] = 235
    for row, column in rng.integers(0, (2, 4), (5, 2)) * (9, 12) + (60, 12):
        card[row : row + 8, column : column + 11] = hsv(*rng.uniform((0, 0.3, 0.3), 1)) * 255
    return np.asarray(card.clip(0, 255), np.uint8)


def random_decoy(rng: Generator) -> Picture:
    """Tiles, a chequered board or a plain mat, at times in a town's colours."""
    grassy = hsv(rng.uniform(0.1, 0.25), rng.uniform(0.4, 0.8), rng.uniform(0.6, 0.9))
    ground = grassy if rng.random() < 0.5 else any_colour(rng)
    rows, columns = np.indices((96, 96)) * rng.choice([3, 4, 4, 5, 8]) / 96
    lines, chequers = np.minimum(rows % 1, columns % 1) < 0.1, (rows // 1 + columns // 1) % 2
    ink = (lines, chequers, clouds(rng, 96, 12, 12) / 4)[rng.integers(3)]
    return _tinted(np.full((96, 96, 3), ground * 255, np.uint8), any_colour(rng), ink * 1.0)
