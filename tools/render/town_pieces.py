"""Wooden buildings and cubes, with proportions and paint that vary. Units are squares."""

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from edge.games.tiny_towns.pieces import CUBES
from tools.render import mesh
from tools.render.surfaces import hsv

# Ranges of hue in degrees, saturation and value.
PAINTS = {
    "blue": ((186, 206), (0.7, 1), (0.55, 0.85)),
    "red": ((-8, 8), (0.62, 0.85), (0.68, 0.95)),
    "grey": ((20, 240), (0, 0.08), (0.58, 0.85)),
    "orange": ((19, 31), (0.62, 0.9), (0.8, 1)),
    "green": ((125, 168), (0.35, 0.8), (0.22, 0.5)),
    "yellow": ((41, 53), (0.6, 0.9), (0.88, 1)),
    "black": ((185, 240), (0.05, 0.45), (0.08, 0.28)),
    "monument": ((285, 335), (0.45, 0.85), (0.5, 0.92)),
    "wood": ((-15, 28), (0.15, 0.55), (0.22, 0.46)),
    "wheat": ((39, 51), (0.62, 0.92), (0.88, 1)),
    "brick": ((-2, 12), (0.68, 0.88), (0.7, 0.96)),
    "glass": ((196, 213), (0.72, 1), (0.58, 0.88)),
    "stone": ((50, 110), (0.06, 0.25), (0.5, 0.74)),
}
# Length and height, then the skyline from end to end in hundredths of those.
SKYLINES = {
    "blue": (0.43, 0.39, "0,48 15,66 15,95 31,95 31,82 50,100 78,78 100,48"),
    "red": (0.61, 0.56, "0,52 10,69 30,80 50,69 60,52 62,36 73,36 75,88 81,99 92,99 100,86"),
    "orange": (0.72, 0.72, "0,27 14,30 17,39 38,46 56,43 60,36 70,38 73,66 85,100 97,64 100,30"),
    "green": (0.41, 0.57, "0,46 20,62 27,78 47,100 57,90 58,98 69,98 70,76 100,48"),
    "yellow": (0.56, 0.53, "0,54 10,68 46,68 48,58 54,66 72,100 78,100 93,66 93,16 100,12"),
    "black": (0.75, 0.52, "0,78 13,100 34,72 50,93 66,74 86,100 100,78"),
}
TOWERS = (
    "0,100 22,100 22,84 39,84 39,100 61,100 61,84 78,84 78,100 100,100",
    "0,55 12,55 12,46 26,46 26,100 42,100 42,88 58,88 58,100 74,100 74,46 88,46 88,55 100,55",
    "0,14 14,20 22,72 36,78 50,100 64,78 78,72 86,20 100,14",
    "0,78 14,100 28,78 28,56 44,56 44,66 56,66 56,56 72,56 72,78 86,100 100,78",
)
CUBE = 0.26


def _faceted(solid: Floats) -> Floats:
    corners = solid[:, mesh.POSITION].reshape(-1, 3, 3)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(faces, axis=1, keepdims=True)
    solid[:, mesh.NORMAL] = np.repeat(faces / (areas + 1e-9), 3, axis=0)
    return np.asarray(solid[np.repeat(areas[:, 0] > 1e-6, 3)])


def _building(rng: Generator, length: float, height: float, skyline: str, thick: float) -> Floats:
    """A profile on edge, with a door cut through it."""
    along, top = np.array([point.split(",") for point in skyline.split()], float).T / 100
    along, top = (
        np.sort(along + rng.normal(0, 0.015, len(top))),
        top * rng.normal(1, 0.03, len(top)),
    )
    door, wide = rng.uniform(0.2, 0.7), rng.uniform(0.03, 0.1) / length
    steps = np.sort([*along, door, door + 1e-4, door + wide, door + wide + 1e-4])
    top = np.interp(steps, along, top) * height
    foot = ((steps > door) & (steps <= door + wide)) * rng.uniform(0.03, 0.11)
    x, y = (steps - 0.5) * length, np.full_like(steps, thick / 2)
    rings = np.array([(x, -y, foot), (x, y, foot), (x, y, top), (x, -y, top)]).transpose(2, 0, 1)
    ends = rings[[0, -1]].mean(axis=1, keepdims=True).repeat(4, axis=1)
    return _faceted(mesh.skin(np.concatenate([ends[:1], rings, ends[1:]])))


def random_pieces(rng: Generator) -> dict[str, Floats]:
    """One of each, standing on the origin."""
    cube = CUBE * rng.uniform(0.93, 1.07)
    shapes = dict.fromkeys(CUBES, mesh.box((0, 0, cube / 2), (cube,) * 3))
    tower = (rng.uniform(0.38, 0.68), rng.uniform(0.55, 0.85), TOWERS[rng.integers(len(TOWERS))])
    for name, (length, height, skyline) in {**SKYLINES, "monument": tower}.items():
        longer, higher, thicker = rng.uniform([0.92, 0.9, 0.88], [1.1, 1.1, 1.06])
        shapes[name] = _building(rng, length * longer, height * higher, skyline, cube * thicker)
    radius, height = rng.uniform(0.16, 0.2), rng.uniform(0.11, 0.18)
    disc = [(0, 0), (radius, 0), (radius, height), (0, height)]
    shapes["grey"] = _faceted(mesh.lathe(disc, int(rng.integers(9, 15))))
    size, gloss = rng.uniform(0.9, 1.1), rng.random() ** 2 * 0.12
    pieces = {}
    for name, shape in shapes.items():
        hue, saturation, value = rng.uniform(*np.transpose(PAINTS[name]))
        paint = hsv(hue / 360, saturation, value)
        pieces[name] = mesh.painted(mesh.placed(shape, (0, 0, 0), scale=size), paint, gloss)
    return pieces


def tipped(piece: Floats, angle: float, axis: int = 0) -> Floats:
    """Turned about x or y, and put back on the origin."""
    plane, cos, sin = np.array([1 - axis, 2]), np.cos(angle), np.sin(angle)
    copy = piece.copy()
    for columns in (plane, plane + mesh.NORMAL.start):
        copy[:, columns] = piece[:, columns] @ [[cos, sin], [-sin, cos]]
    low, high = copy[:, :3].min(axis=0), copy[:, :3].max(axis=0)
    copy[:, :3] -= (*(low + high)[:2] / 2, low[2])
    return copy


def posed(rng: Generator, pieces: dict[str, Floats], name: str, lying: float) -> Floats:
    """As a player might leave it. A black building often carries cubes."""
    piece = pieces[name]
    if name != "grey" and name not in CUBES and rng.random() < lying:
        return tipped(piece, np.pi / 2)
    if name != "black":
        return piece
    length, _, height = np.ptp(piece[:, :3], axis=0)
    parts, in_notch = [piece], rng.random() < 0.7
    for place in [0.19, -0.19, 0][: rng.choice(4, p=[0.3, 0.52, 0.12, 0.06])]:
        cube = pieces[CUBES[rng.integers(len(CUBES))]]
        cube = tipped(cube, rng.normal(np.pi / 4, 0.1), axis=1) if in_notch else cube
        rest = height * ((0.74 if in_notch else 0.97) + 0.36 * (place == 0))
        parts.append(mesh.placed(cube, (place * length, rng.normal(0, 0.02), rest)))
    return np.vstack(parts)
