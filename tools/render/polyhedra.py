"""The bodies of dice: each is the space behind some planes, with its edges worn round."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from edge.arrays import Floats
from tools.render import mesh

CELLS = 5  # each way in a die's picture, one for each face and the last left blank
_GOLDEN = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class Face:
    normal: Floats
    middle: Floats  # of what is printed
    up: Floats
    corners: Floats  # anticlockwise
    reach: float  # from the middle to the edge of its cell


@dataclass(frozen=True)
class Body:
    mesh: Floats
    faces: list[Face]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _cycled(short: float, long: float) -> Floats:
    signs = product((-1, 1), repeat=2)
    return np.array([np.roll((0, a * short, b * long), by) for a, b in signs for by in range(3)])


def _planes(shape: str, squat: float) -> tuple[Floats, int]:
    """Each plane holds the points whose product with its row is 1. The first so many are faces."""
    diagonals = np.array(list(product((-1.0, 1.0), repeat=3)))
    cube = np.vstack([np.eye(3), -np.eye(3)])
    if shape == "arch":  # a d4 that is a bar with rounded ends
        arc = np.radians([30, 60, 90, 120, 150])
        ends = (
            np.column_stack([np.cos(arc), 0 * arc, np.sin(arc)]) / (1 + 0.45 * np.sin(arc))[:, None]
        )
        return np.vstack([cube[[0, 1, 3, 4]], ends, -ends[:, [1, 0, 2]]]), 4
    around = np.arange(10) * np.pi / 5
    normals = {
        "d4": diagonals[diagonals.prod(axis=1) > 0],
        "d6": cube,
        "d8": diagonals,
        "d10": np.column_stack([np.cos(around), np.sin(around), squat * (-1) ** np.arange(10)]),
        "d12": _cycled(1, _GOLDEN),
        "d20": np.vstack([diagonals, _cycled(1 / _GOLDEN, _GOLDEN)]),
    }[shape]
    return _unit(normals), len(normals)


def _vertices(planes: Floats) -> Floats:
    triples = planes[np.array(list(combinations(range(len(planes)), 3)))]
    points = np.linalg.inv(triples[np.abs(np.linalg.det(triples)) > 1e-6]).sum(axis=2)
    inside = points[(points @ planes.T).max(axis=1) < 1 + 1e-6]
    return np.asarray(np.unique(inside.round(5) + 0.0, axis=0))  # adding 0 makes -0 into 0


def _face(plane: Floats, vertices: Floats, shape: str) -> Face:
    normal, corners = _unit(plane), vertices[vertices @ plane > 1 - 1e-4]
    middle = corners.mean(axis=0)
    up = _unit(corners[np.linalg.norm(corners - middle, axis=1).argmax()] - middle)
    if shape in ("d6", "arch"):
        up = np.eye(3)[2] if abs(normal[2]) < 0.9 else np.eye(3)[0]
        up = _unit(up - normal * (up @ normal))
    spokes = corners - middle
    order = np.argsort(np.arctan2(spokes @ up, spokes @ np.cross(up, normal)))
    reach = np.abs(spokes @ np.array([up, np.cross(up, normal)]).T).max() * 1.04
    return Face(normal, middle, up, corners[order], float(reach))


def _skin(face: Face, cell: int, planes: Floats, sharpness: float, ball: float) -> Floats:
    along = [0, 0.12, 0.32, 0.5, 0.68, 0.88] if len(planes) < 7 else [0, 0.15, 0.85]
    rings = [0.01, 0.7, 0.86, 0.95, 1] if len(planes) < 7 else [0.01, 0.86, 1]
    steps = np.roll(face.corners, -1, axis=0) - face.corners
    rim = (face.corners[:, None] + steps[:, None] * np.array(along)[:, None]).reshape(-1, 3)
    flat = face.middle + (rim - face.middle) * np.array(rings)[::-1, None, None]
    vertices = mesh.skin(flat)
    points = vertices[:, mesh.POSITION].astype(float)
    bounds = np.concatenate(
        [np.broadcast_to(planes, (len(points), *planes.shape)), _unit(points)[:, None] / ball], 1
    )
    nearness = (bounds * points[:, None]).sum(axis=2).clip(0) ** sharpness
    points /= nearness.sum(axis=1, keepdims=True) ** (1 / sharpness)
    vertices[:, mesh.POSITION] = points
    vertices[:, mesh.NORMAL] = _unit((bounds * nearness[..., None]).sum(axis=1))
    sides = np.array([np.cross(face.up, face.normal), -face.up])
    places = ((points - face.middle) @ sides.T / face.reach / 2 + 0.5).clip(0.01, 0.99)
    vertices[:, mesh.COLOUR][:, :2] = (places + divmod(cell, CELLS)[::-1]) / CELLS
    return vertices


@cache
def body(shape: str, wear: int, blunt: int, squat: float) -> Body:
    """A die whose faces are 1 from its centre.

    `wear` rounds its edges, `blunt` its corners, and `squat` presses a d10's two points together.
    """
    planes, count = _planes(shape, squat)
    vertices = _vertices(planes)
    faces = [_face(plane, vertices, shape) for plane in planes]
    sharpness = 14 * len(planes) / 1.8**wear
    ball = np.linalg.norm(vertices, axis=1).max() * (1.1, 0.95, 0.86, 0.81)[blunt]
    skins = [
        _skin(face, at if at < count else CELLS**2 - 1, planes, sharpness, ball)
        for at, face in enumerate(faces)
    ]
    return Body(np.vstack(skins), faces[:count])
