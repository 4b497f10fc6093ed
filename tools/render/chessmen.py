"""Plain chess sets that are quick to draw, for tracking and for films. `sets` has finer ones."""

from dataclasses import dataclass

import chess
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh
from tools.render.mesh import ball, box, lathe, tube
from tools.render.sets.colours import random_colours

Profile = list[tuple[float, float]]


@dataclass(frozen=True)
class _Style:
    """What the pieces of one set have in common."""

    base: float
    waist: float
    collar: float
    head: float
    foot: float
    flare: float
    bead: float


def _body(style: _Style, radius: float, top: float) -> Profile:
    """Foot, stem and collar, up to where the head starts."""
    foot, waist, collar = style.foot * radius, style.waist * radius, style.collar * radius
    profile = [(radius * 0.97, 0), (radius, foot * 0.35), (radius * 0.95, foot * 0.65)]
    profile += [(radius * 0.74, foot * 0.95), (radius * 0.72, foot * 1.2)]
    for rise in (0.1, 0.3, 0.55, 0.8, 1):
        girth = waist + (radius * 0.66 - waist) * (1 - rise) ** style.flare
        girth += style.bead * radius * (rise == 0.3)
        profile.append((girth, foot * 1.2 + rise * max(top - 0.1 - foot * 1.2, 0.03)))
    return [*profile, (collar, top - 0.075), (collar, top - 0.045), (waist * 1.05, top - 0.01)]


def _egg(radius: float, bottom: float, top: float, point: float = 0) -> Profile:
    angles = np.linspace(0.55, np.pi, 7)
    rise = (1 - np.cos(angles)) / 2
    girth = radius * np.sin(angles) * (1 + point * (0.45 - rise))
    return list(zip(girth, bottom + rise * (top - bottom), strict=True))


def _pawn(rng: Generator, style: _Style, radius: float, height: float) -> list[Floats]:
    head = radius * style.head * rng.uniform(0.5, 0.62)
    neck = height - 1.85 * head
    return [lathe(_body(style, radius, neck) + _egg(head, neck - 0.1 * head, height))]


def _rook(rng: Generator, style: _Style, radius: float, height: float) -> list[Floats]:
    rim, waist = radius * rng.uniform(0.68, 0.88), radius * rng.uniform(0.5, 0.66)
    foot, wall = style.foot * radius, height * rng.uniform(0.88, 0.94)
    tower = _body(style, radius, height)[:5]
    tower += [(waist * 1.12, foot * 1.6), (waist, height * 0.64), (rim * 0.97, height * 0.72)]
    tower += [(rim, height * 0.76), (rim, wall - 0.01), (rim * 0.95, wall), (rim * 0.68, wall)]
    hollow = lathe([(rim * 0.68, wall), (rim * 0.62, wall - 0.09), (0, wall - 0.09)])
    count = int(rng.choice([0, 4, 4, 5, 6, 6, 6, 8]))
    size = (rim * 0.32, rim * 3.6 / max(count, 1), height - wall + 0.02)
    merlons = [
        box((x * rim * 0.8, y * rim * 0.8, (height + wall) / 2), size, np.arctan2(y, x))
        for x, y in (mesh.circle(count) if count else [])
    ]
    return [lathe(tower), mesh.painted(hollow, rng.uniform(0.5, 0.9)), *merlons]


def _knight(rng: Generator, style: _Style, radius: float, height: float) -> list[Floats]:
    foot = style.foot * radius * 1.2
    base = lathe([*_body(style, radius, height)[:5], (0, foot + 0.01)])
    width, reach = rng.uniform(0.5, 0.85), rng.uniform(0.85, 1.25)
    droop = rng.uniform(0.56, 0.8)

    def spine(*points: tuple[float, float]) -> Floats:
        return np.array([(x * radius, 0, foot + z * (height - foot)) for x, z in points])

    arch = spine((0.05, 0), (0.08, 0.2), (-0.1, 0.45), (-0.22, 0.66), (-0.08, 0.82))
    girth = radius * np.array([0.62, 0.7, 0.58, 0.46, 0.36]) * rng.uniform(0.9, 1.1)
    face = spine((-0.15, 0.8), (0.25, 0.76), (reach * 0.65, 0.38 + droop / 2.4), (reach, droop))
    parts = [base, tube(arch, girth, width, 10)]
    parts.append(tube(face, radius * np.array([0.36, 0.43, 0.3, 0.24]), width * 1.15))
    parts.append(tube(arch + np.array([-0.26 * radius, 0, 0.03]), girth * 0.95, 0.22, 6))
    for side in (-1, 1):
        ear = (0, side * radius * 0.17, height * 0.94)
        parts.append(ball(ear, (0.045, 0.035, height * 0.08)))
    return parts


def _bishop(rng: Generator, style: _Style, radius: float, height: float) -> list[Floats]:
    head, neck = radius * style.head * rng.uniform(0.44, 0.58), height * rng.uniform(0.58, 0.68)
    knob = rng.uniform(0.035, 0.065)
    top = height - knob * 1.3
    mitre = _egg(head, neck - 0.02, top, rng.uniform(0.3, 0.8))
    parts = [lathe(_body(style, radius, neck) + mitre), ball((0, 0, height - knob), knob)]
    if rng.random() < 0.75:
        slit = box((0, 0, 0), (head * 0.8, head * 1.55, 0.03))
        slit[:, 2] += slit[:, 0] * 1.1
        at = (head * 0.42, 0, neck + (top - neck) * 0.62)
        parts.append(mesh.painted(mesh.placed(slit, at), 0.25))
    return parts


def _queen(rng: Generator, style: _Style, radius: float, height: float) -> list[Floats]:
    rim, neck = radius * style.head * rng.uniform(0.52, 0.7), height * rng.uniform(0.66, 0.74)
    brim, knob = height * rng.uniform(0.87, 0.92), rng.uniform(0.045, 0.08)
    crown = [(rim * 0.62, (neck + brim) / 2), (rim, brim - 0.02), (rim * 0.95, brim)]
    crown += [(rim * 0.66, brim - 0.03), (rim * 0.45, brim + 0.04), (0, height - knob)]
    parts = [lathe(_body(style, radius, neck) + crown), ball((0, 0, height - knob), knob)]
    if rng.random() < 0.85:
        point = rng.uniform(0.028, 0.045)
        for x, y in mesh.circle(int(rng.integers(7, 12))) * rim * 0.95:
            parts.append(ball((x, y, brim + 0.015), (point, point, point * 1.5), 4))
    return parts


def _king(rng: Generator, style: _Style, radius: float, height: float) -> list[Floats]:
    rim, neck = radius * style.head * rng.uniform(0.5, 0.66), height * rng.uniform(0.6, 0.68)
    brim = height * rng.uniform(0.79, 0.84)
    crown = [(rim * 0.72, (neck + brim) / 2), (rim, brim - 0.03), (rim * 0.95, brim)]
    crown += [(rim * 0.5, brim + 0.04), (0, brim + 0.06)]
    parts = [lathe(_body(style, radius, neck) + crown)]
    rise, arm = height - brim, rng.uniform(0.06, 0.11)
    if rng.random() < 0.15:
        return [*parts, ball((0, 0, brim + rise / 2), (arm, arm, rise / 2))]
    upright = box((0, 0, brim + rise / 2), (arm, 0.06, rise))
    return [*parts, upright, box((0, 0, brim + rise * 0.62), (rise * 0.85, 0.06, arm))]


# The maker of each piece, with its radius and its least and greatest height relative to the king.
_PIECES = {
    chess.PAWN: (_pawn, 0.76, 0.47, 0.6),
    chess.KNIGHT: (_knight, 0.88, 0.6, 0.74),
    chess.BISHOP: (_bishop, 0.86, 0.68, 0.8),
    chess.ROOK: (_rook, 0.88, 0.53, 0.65),
    chess.QUEEN: (_queen, 0.97, 0.83, 0.93),
    chess.KING: (_king, 1.0, 1.0, 1.0),
}


def random_set(rng: Generator) -> dict[chess.Piece, Floats]:
    style = _Style(
        base=rng.uniform(0.3, 0.45),
        waist=rng.uniform(0.26, 0.46),
        collar=rng.uniform(0.48, 0.74),
        head=rng.uniform(0.88, 1.15),
        foot=rng.uniform(0.35, 0.7),
        flare=rng.uniform(1.2, 3.5),
        bead=rng.uniform(0.1, 0.3) * (rng.random() < 0.15),
    )
    king_height = style.base * rng.uniform(3.6, 5.2)
    colours = dict(zip(chess.COLORS, random_colours(rng), strict=True))
    gloss, swapped_tips = rng.uniform(0, 1) ** 1.5, rng.random() < 0.12
    chessmen = {}
    for kind, (make, radius, low, high) in _PIECES.items():
        height = king_height * rng.uniform(low, high)
        shape = np.vstack(make(rng, style, style.base * radius * rng.uniform(0.95, 1.05), height))
        for side, colour in colours.items():
            piece = mesh.painted(shape, colour, gloss)
            if swapped_tips and kind in (chess.BISHOP, chess.QUEEN, chess.KING):
                piece[piece[:, 2] > height * 0.925, mesh.COLOUR] = colours[not side]
            chessmen[chess.Piece(kind, side)] = piece
    return chessmen
