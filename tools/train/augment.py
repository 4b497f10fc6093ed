"""What cameras and rooms do to a picture."""

from functools import cache
from pathlib import Path
from typing import SupportsInt

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.capture.photos import from_jpeg, jpeg
from edge.vision.grid import UNIT_SQUARE, Grid, project, warp
from edge.vision.spot import Spot


def load(rng: Generator, path: Path) -> Picture:
    """The picture, sometimes as a camera of lower resolution would have taken it."""
    picture = np.asarray(cv2.imread(str(path)))
    if rng.random() < 0.3:
        scale = rng.uniform(0.4, 0.9)
        picture = cv2.resize(picture, None, fx=scale, fy=scale)
    return picture


def slipped(rng: Generator, board: Grid) -> Grid:
    """The board as the finder might report it."""
    slip = rng.normal(0, rng.uniform(0.01, 0.09), (4, 2))
    return Grid(project(board.homography, UNIT_SQUARE * board.cells + slip), board.cells)


def compressed(rng: Generator, picture: Picture) -> Picture:
    """As a cheap camera's firmware leaves it: soft, sharpened again, and short of bits."""
    soft = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.4, 1.1))
    gain = rng.uniform(-1, 1.5)
    return _through_jpeg(cv2.addWeighted(picture, 1 + gain, soft, -gain, 0), rng.integers(45, 95))


def _through_jpeg(picture: Picture, quality: SupportsInt) -> Picture:
    return from_jpeg(jpeg(picture, int(quality)))


def framed(
    rng: Generator, picture: Picture, board: Grid, view_to_picture: Floats, size: tuple[int, int]
) -> tuple[Picture, Picture]:
    """A degraded view, and which of it is inside the frame: sometimes one that crops the board."""
    frame = np.full(picture.shape[:2], 255, np.uint8)
    if rng.random() < 0.15:
        middle = board.corners.mean(axis=0)
        outline = middle + (board.corners - middle) * rng.uniform(0.98, 1.12)
        frame[:] = 0
        cv2.fillConvexPoly(frame, outline.astype(np.int32), [255])
    visible = (warp(frame, view_to_picture, size) > 127).astype(np.uint8)
    view = degraded(rng, warp(picture, view_to_picture, size))
    return cv2.bitwise_and(view, view, mask=visible), visible


def shaken(
    rng: Generator, spot: Spot, shift: tuple[float, float], turn: float, worst: float = 1.3
) -> Spot:
    """The spot as a detector might report it."""
    slip = 0.4 * (worst / 0.4) ** rng.random()
    warping = np.eye(2) * np.exp(rng.normal(0, 0.08 * slip)) + rng.normal(0, 0.04 * slip, (2, 2))
    moved = Spot(spot.at(rng.normal(0, shift) * slip), warping @ spot.sides)
    return moved.turned(rng.normal(0, turn * slip))


def crop(
    rng: Generator, picture: Picture, spot: Spot, size: tuple[int, int], coarsest: float
) -> Picture:
    """A degraded crop, at times from a camera with only the share `coarsest` of its pixels."""
    share = coarsest ** rng.random() if rng.random() < 0.4 else 1
    view = spot.cut(picture, (round(size[0] * share), round(size[1] * share)))
    if rng.random() < 0.3:
        view = cv2.GaussianBlur(
            view, (5, 5), rng.uniform(0.3, 1.2) * share, sigmaY=rng.uniform(0.3, 1.2) * share
        )
    if rng.random() < 0.2:  # light spreads, or ink does
        spread = (cv2.dilate if rng.random() < 0.6 else cv2.erode)(view, np.ones((3, 3)))
        view = cv2.addWeighted(view, 1 - 0.45 * share, spread, 0.45 * share, 0)
    return cv2.resize(degraded(rng, view), size)


def degraded(rng: Generator, view: Picture) -> Picture:
    height, width = view.shape[:2]
    if rng.random() < 0.6:
        cells = rng.integers(2, 7)
        shade = rng.normal(0, rng.uniform(0.05, 0.3), (cells, cells, 1))
        shade = shade + rng.normal(0, 0.02, (cells, cells, 3))
        gain = cv2.resize((np.exp(shade) * 128).clip(0, 255).astype(np.uint8), (width, height))
        view = cv2.multiply(view, gain, scale=1 / 128)
    if rng.random() < 0.2:
        view = _cast_shadow(rng, view)
    grey = np.full((3, 3), 1 / 3)
    view = cv2.transform(
        view, grey + (np.eye(3) - grey + rng.normal(0, 0.05, (3, 3))) * rng.uniform(0.4, 1.5)
    )
    if rng.random() < 0.5:
        view = cv2.GaussianBlur(view, (0, 0), rng.uniform(0.3, 1.3) * width / 320)
    elif rng.random() < 0.3:
        view = cv2.addWeighted(view, 1.8, cv2.blur(view, (3, 3)), -0.8, 0)
    view = cv2.LUT(view, _exposure(rng))
    level = float(view[::8, ::8].mean())
    noise = _noise(int(rng.integers(1, 4)))
    top, left = rng.integers(len(noise) - max(height, width), size=2)
    strength = rng.random() ** 2 * min(level / 7, 9) / 32
    patch = noise[top : top + height, left : left + width]
    view = cv2.addWeighted(view, 1, patch, strength, -128 * strength)
    if rng.random() < 0.4:
        view = _through_jpeg(view, rng.integers(30 if level > 40 else 75, 95))
    return view


def covered(rng: Generator, view: Picture, cloth: Picture) -> tuple[Picture, Picture]:
    """The view with a band of the cloth across it, like a patterned sleeve, and where that is."""
    size = view.shape[1::-1]
    band = np.zeros(view.shape[:2], np.uint8)
    tip, turn = rng.uniform(0, size), rng.uniform(0, 2 * np.pi)
    shoulder = tip + np.array([np.cos(turn), np.sin(turn)]) * 500
    cv2.line(
        band,
        tip.astype(int).tolist(),
        shoulder.astype(int).tolist(),
        [255],
        int(rng.integers(50, 130)),
    )
    cloth = cv2.resize(cloth, size)
    cloth = cv2.convertScaleAbs(cloth, alpha=view.mean() * rng.uniform(0.4, 1.4) / cloth.mean())
    share = cv2.blur(band, (int(rng.integers(1, 12)),) * 2).astype(np.float32) / 255
    return cv2.blendLinear(cloth, view, share, 1 - share), band // 255


def _cast_shadow(rng: Generator, view: Picture) -> Picture:
    shade = np.full((48, 48, 3), 255, np.uint8)
    start, end = rng.integers(48, size=(2, 2)).tolist()
    cv2.line(shade, start, end, [rng.uniform(100, 210)] * 3, int(rng.integers(4, 20)))
    soft = cv2.resize(cv2.GaussianBlur(shade, (0, 0), rng.uniform(0.5, 3)), view.shape[1::-1])
    return cv2.multiply(view, soft, scale=1 / 255)


def _exposure(rng: Generator) -> Picture:
    usual, dim, burnt = rng.uniform(0.7, 1.3), rng.uniform(0.06, 0.4), rng.uniform(1.3, 2.2)
    gain = rng.choice([usual, dim, burnt], p=[0.75, 0.14, 0.11])
    tint = np.exp(rng.normal(0, 0.25 if rng.random() < 0.2 else 0.06, 3))
    curve = np.linspace(0, 1, 256)[:, None, None] ** np.exp(rng.normal(0, 0.25))
    haze = rng.uniform(-0.08, 0.25) * (rng.random() < 0.35)
    return np.asarray(((haze + (1 - haze) * curve) * gain * tint * 255).clip(0, 255), np.uint8)


@cache
def _noise(grain: int) -> Picture:
    noise = np.random.default_rng(grain).normal(128, 32, (768 // grain, 768 // grain, 3))
    return cv2.resize(noise.clip(0, 255).astype(np.uint8), (768, 768))
