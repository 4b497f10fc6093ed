"""Triangle meshes from a few primitives. A mesh is an array of triangles of vertices."""

import numpy as np
from numpy.typing import ArrayLike

from edge.arrays import Floats

# The columns of a vertex.
POSITION, NORMAL, COLOUR, GLOSS, HIDES = slice(0, 3), slice(3, 6), slice(6, 9), 9, 10
VERTEX_FLOATS = 11


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def skin(rings: Floats, shades: ArrayLike = 1) -> Floats:
    """The smooth surface through closed rings of points, each ring white or a shade of grey."""
    around = np.roll(rings, -1, axis=1) - np.roll(rings, 1, axis=1)
    vertices = np.zeros((*rings.shape[:2], VERTEX_FLOATS), np.float32)
    vertices[..., POSITION] = rings
    vertices[..., NORMAL] = unit(np.cross(around, np.gradient(rings, axis=0)))
    vertices[..., COLOUR] = np.reshape(shades, (-1, 1, 1))
    after = np.roll(vertices, -1, axis=1)
    quads = [vertices[:-1], after[:-1], after[1:], vertices[:-1], after[1:], vertices[1:]]
    return np.reshape(np.stack(quads, axis=2), (-1, VERTEX_FLOATS))


def circle(sides: int) -> Floats:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def rings_of(profile: ArrayLike, sides: int) -> Floats:
    """Spin (radius, height) points about the vertical."""
    radius, height = np.asarray(profile, float).T
    flat = np.maximum(radius, 1e-3)[:, None, None] * circle(sides)
    return np.dstack([flat, np.repeat(height[:, None], sides, axis=1)])


def lathe(profile: ArrayLike, sides: int = 14) -> Floats:
    return skin(rings_of(profile, sides))


def ball(centre: ArrayLike, radii: ArrayLike, sides: int = 6) -> Floats:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    sphere = lathe(np.stack([np.sin(angles), -np.cos(angles)], axis=1), sides)
    return placed(sphere, centre, scale=radii)


def box(centre: ArrayLike, size: ArrayLike, turn: float = 0) -> Floats:
    rim = np.sqrt(0.5)
    cube = lathe([(0, -0.5), (rim, -0.5), (rim, 0.5), (0, 0.5)], 4)
    corners = cube[:, POSITION].reshape(-1, 3, 3)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    cube[:, NORMAL] = np.repeat(unit(faces), 3, axis=0)
    return placed(cube, centre, turn, size)


def tube(spine: ArrayLike, radii: ArrayLike, width: float = 1, sides: int = 8) -> Floats:
    """A capped tube along a spine in the x-z plane, `width` times as wide as it is thick."""
    points, radius = np.asarray(spine, float), np.asarray(radii, float)
    along = unit(np.gradient(points, axis=0))
    caps = points[0] - along[0] * radius[0] / 2, points[-1] + along[-1] * radius[-1] / 2
    points = np.vstack([caps[0], points, caps[1]])
    along = np.vstack([along[0], along, along[-1]])
    across = unit(np.cross([0, 1, 0], along))
    sideways = np.cross(along, across) * width
    ring = circle(sides)[None, :, :, None]
    spokes = ring[:, :, 0] * across[:, None] + ring[:, :, 1] * sideways[:, None]
    return skin(points[:, None] + spokes * np.pad(radius, 1, constant_values=1e-3)[:, None, None])


def placed(mesh: Floats, at: ArrayLike, turn: float = 0, scale: ArrayLike = 1) -> Floats:
    """A copy that is scaled, turned about the vertical, then moved."""
    cos, sin = np.cos(turn), np.sin(turn)
    rotation = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
    stretch = np.asarray(scale, np.float32)
    copy = mesh.copy()
    copy[:, POSITION] = (mesh[:, POSITION] * stretch) @ rotation + np.asarray(at, np.float32)
    copy[:, NORMAL] = (mesh[:, NORMAL] / stretch) @ rotation
    return copy


def painted(mesh: Floats, colour: ArrayLike, gloss: float = 0.1) -> Floats:
    copy = mesh.copy()
    copy[:, COLOUR] *= np.asarray(colour, np.float32)
    copy[:, GLOSS] = gloss
    return copy
