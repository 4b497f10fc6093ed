"""Dice that nobody made: a random body, material, font and ink."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.games.dice.kinds import FACES, PERCENTILE, PIPPED, type_of
from tools.render import art, surfaces
from tools.render.polyhedra import CELLS, Body, Face, body

CELL = 80  # pixels
# How tall a numeral is, where a face is 1 from the centre.
_NUMERALS = {"d4": 1.15, "arch": 1.2, "d6": 1.15, "d8": 0.85, "d10": 0.78, "d12": 0.66, "d20": 0.46}
_PAIR, _OTHER_PAIR = [(-1, -1), (1, 1)], [(-1, 1), (1, -1)]
_PIPS = (
    [(0, 0)],
    _PAIR,
    [*_PAIR, (0, 0)],
    _PAIR + _OTHER_PAIR,
    [*_PAIR, *_OTHER_PAIR, (0, 0)],
    [*_PAIR, *_OTHER_PAIR, (-1, 0), (1, 0)],
)


@dataclass(frozen=True)
class Print:
    """What one roll shows: its mark, on which face, where, and which way up."""

    mark: str
    face: Face
    middle: Floats
    up: Floats


@dataclass(frozen=True)
class Die:
    kind: str
    shape: str
    body: Body
    picture: Picture
    prints: list[Print]
    gloss: float


def _material(rng: Generator, classic: bool) -> tuple[Picture, Floats]:
    """Plain, marbled, speckled or glassy, and its main colour."""
    size, kind = CELL * CELLS // 2, rng.random()
    vivid = surfaces.hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.35, 1))
    white = surfaces.hsv(0.13, rng.uniform(0, 0.2), rng.uniform(0.85, 1))
    colours = (vivid, white, np.full(3, rng.uniform(0.05, 0.22), np.float32))
    colour = white if classic else colours[rng.choice(3, p=[0.6, 0.18, 0.22])]
    other = surfaces.any_colour(rng) if rng.random() < 0.4 else colour * rng.uniform(0.3, 1.5) + 0.1
    swirl = surfaces.clouds(rng, size, *rng.integers(6, 25, 2))
    if kind < 0.45 or classic:
        share = swirl * 0.02
    elif kind < 0.7:
        share = (np.sin(swirl * rng.uniform(1, 5)) + 1) * rng.uniform(0.1, 0.45)
    elif kind < 0.83:
        share = (surfaces.clouds(rng, size, 110, 110) - rng.uniform(0, 1)).clip(0, 0.7)
    else:
        share, other = (swirl * 0.4 + 0.4).clip(0, 1), colour * 0.35
    mixed = cv2.convertScaleAbs((colour + share * (other - colour)).clip(0, 1), alpha=255)
    return cv2.resize(mixed, None, fx=2, fy=2), np.array(cv2.mean(mixed)[:3])


def _ink_colour(rng: Generator, ground: Floats) -> Floats:
    while True:
        gold, any_ink = np.array([0.9, 0.75, 0.3]), surfaces.any_colour(rng)
        inks = (np.full(3, rng.uniform(0.85, 1)), np.full(3, rng.uniform(0.03, 0.2)), gold, any_ink)
        ink: Floats = inks[rng.choice(4, p=[0.45, 0.3, 0.15, 0.1])] * 255
        if abs((ink - ground) @ [0.3, 0.55, 0.15]) > 55:
            return ink


def _pips(rng: Generator, cells: Picture, marks: list[str]) -> None:
    radius, apart = rng.uniform(0.065, 0.115) * CELL, rng.uniform(0.2, 0.28) * CELL
    radius, large_one = min(radius, apart * 0.46), rng.random() < 0.35
    for cell, mark in zip(cells, marks, strict=False):
        spread = np.array([apart, apart]) * (rng.uniform(0.88, 1), 1) if len(mark) == 6 else apart
        size = radius * (rng.uniform(1.2, 2) if large_one and len(mark) == 1 else 1)
        for pip in np.array(_PIPS[len(mark) - 1])[:, ::-1] * (rng.choice([-1, 1]), 1):
            centre = ((CELL / 2 - 0.5 + pip * spread) * 16).astype(int).tolist()
            cv2.circle(cell, centre, int(size * 16), [255], -1, cv2.LINE_AA, 4)


class _Engraver:
    def __init__(self, rng: Generator, shape: str) -> None:
        self._font, self._narrow = art.random_font(rng), rng.uniform(0.8, 1.15)
        self.tall = _NUMERALS[shape] * rng.uniform(0.78, 1.18)
        plain = 0.4 if shape in ("d6", "d8") else 0.04
        self._sign = rng.choice(["", ".", "_"], p=[plain, (1 - plain) / 2, (1 - plain) / 2])
        self._bare_one, self._open_four = rng.random(2) < (0.2, 0.08)
        self._small_nought = rng.uniform(0.6, 1) if rng.random() < 0.4 else 1

    def _digit(self, digit: str) -> Picture:
        ink = art.glyph(self._font, digit)
        if digit == "1" and self._bare_one:
            return np.full((48, 7), 255, np.uint8)
        if digit == "4" and self._open_four:
            strokes = [np.array([(9, 0), (3, 33), (34, 33)]), np.array([(25, 8), (25, 48)])]
            return cv2.polylines(np.zeros((48, 34), np.uint8), strokes, False, [255], 6)
        return cv2.resize(ink, (round(ink.shape[1] * 48 / len(ink)), 48))

    def engraved(self, mark: str, face: Face, at: Floats, up: Floats, percentile: bool) -> Picture:
        page, x = np.zeros((128, 128), np.uint8), 0.0
        digits = [self._digit(digit) for digit in mark]
        scales = [1, self._small_nought if percentile else 1][: len(mark)]
        widths = [ink.shape[1] * scale for ink, scale in zip(digits, scales, strict=True)]
        x = 64 - (sum(widths) + 5 * (len(mark) - 1)) / 2
        for ink, width, scale in zip(digits, widths, scales, strict=True):
            art.stamp(page, ink, x + width / 2, 64, width, 48 * scale)
            x += width + 5
        if mark in ("6", "9") and self._sign == ".":
            cv2.circle(page, (round(x + 1), 84), 5, [255], -1)
        elif mark in ("6", "9") and self._sign == "_":
            cv2.line(page, (52, 97), (76, 97), [255], 5)
        sides = np.array([np.cross(face.up, face.normal), -face.up]) * CELL / face.reach / 2
        tall = self.tall / 48 * (0.88 if len(mark) > 1 else 1)
        wide = tall * self._narrow * (0.9 if len(mark) > 1 else 1)
        linear = sides @ np.column_stack([np.cross(up, face.normal) * wide, -up * tall])
        shift = sides @ (at - face.middle) + CELL / 2 - linear @ (64, 64)
        return cv2.warpAffine(
            cv2.blur(page, (2, 2)), np.column_stack([linear, shift]), (CELL, CELL)
        )


def _pyramid_prints(rng: Generator, faces: list[Face]) -> list[Print]:
    """A d4 shows its roll on three faces: by the top corner, or along the bottom edge."""
    at_top, prints = rng.random() < 0.65, []
    for mark, ground in zip(FACES["d4"], faces, strict=True):
        for face in (face for face in faces if face is not ground):
            spoke = face.corners[(face.corners @ ground.normal).argmin()] - face.middle
            middle = face.middle + spoke * (0.38 if at_top else -0.25)
            prints.append(Print(mark, face, middle, spoke / np.linalg.norm(spoke)))
    return prints


def _prints(rng: Generator, kind: str, faces: list[Face]) -> list[Print]:
    marks = list(FACES[kind])
    if kind == "d10":
        marks.remove("10" if rng.random() < 0.88 else "0")
    sideways = kind == PERCENTILE and rng.random() < 0.55
    way = rng.choice([-1, 1]) if sideways else -1 if kind != "d20" and rng.random() < 0.1 else 1
    diagonal, shift, prints = kind == "d6" and rng.random() < 0.03, rng.normal(0, 0.025), []
    shift -= rng.uniform(0, 0.12) if len(faces) == 10 else 0
    for mark, face in zip(rng.permutation(marks), faces, strict=True):
        across = np.cross(face.up, face.normal)
        up = across if sideways else (face.up + across) / 2**0.5 if diagonal else face.up
        prints.append(Print(str(mark), face, face.middle + face.up * shift, up * way))
    return prints


def random_die(rng: Generator, kind: str) -> Die:
    shape = "d6" if kind == PIPPED else type_of(kind)
    shape = "arch" if shape == "d4" and rng.random() < 0.25 else shape
    cube = shape == "d6"
    blunt = rng.integers(4 if kind == PIPPED else 3 if cube or shape in ("d4", "d10") else 2)
    squat = float(rng.choice([0.8, 0.88, 0.96, 1.04])) if shape == "d10" else 1
    solid = body(shape, int(rng.integers(4 if cube else 3)), int(blunt), squat)
    faces, cells = solid.faces, np.zeros((CELLS**2, CELL, CELL), np.uint8)
    prints = _pyramid_prints(rng, faces) if shape == "d4" else _prints(rng, kind, faces)
    if kind == PIPPED:
        _pips(rng, cells, [each.mark for each in prints])
    else:
        engraver = _Engraver(rng, shape)
        for each in prints:
            cell = cells[[face is each.face for face in faces].index(True)]
            cell |= engraver.engraved(
                each.mark, each.face, each.middle, each.up, kind == PERCENTILE
            )
    ink = cells.reshape(CELLS, CELLS, CELL, CELL).swapaxes(1, 2).reshape(CELLS * CELL, -1)
    return Die(kind, shape, solid, _coloured(rng, ink, kind), prints, rng.random() ** 2)


def _coloured(rng: Generator, ink: Picture, kind: str) -> Picture:
    picture, ground = _material(rng, classic=kind == PIPPED and rng.random() < 0.35)
    colour = _ink_colour(rng, ground)
    if kind != PIPPED and rng.random() < 0.25:
        ink = cv2.dilate(ink, np.ones((2, 2)))
    if rng.random() < 0.15:  # the far side's marks show through glass
        ghost = np.roll(ink[:, ::-1], rng.integers(-20, 20, 2).tolist(), (0, 1))
        picture = art.inked(picture, cv2.blur(ghost, (5, 5)) // int(rng.integers(3, 7)), colour)
    picture = art.inked(picture, ink, colour)
    if kind == PIPPED and ground.min() > 150 and rng.random() < 0.4:  # some pips are red or blue
        tinted = ink * np.kron(rng.random((CELLS, CELLS)) < 0.4, np.ones((CELL, CELL), np.uint8))
        picture = art.inked(picture, tinted, np.roll([200, 30, 30], rng.choice([0, 0, 2])))
    # One wall of each groove is in shade, or catches the light.
    wall = cv2.subtract(ink, np.roll(ink, rng.integers(-2, 3, 2).tolist(), (0, 1)))
    return art.inked(picture, wall // int(rng.integers(2, 6)), np.full(3, rng.choice([0, 255])))
