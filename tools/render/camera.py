"""A pinhole camera above the table. World units are squares, with z up."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats


def direction(azimuth: float, elevation: float) -> Floats:
    flat = np.cos(elevation)
    return np.array([flat * np.cos(azimuth), flat * np.sin(azimuth), np.sin(elevation)])


def axes(backward: Floats, roll: float = 0) -> Floats:
    """Right, up and backward for a viewer who looks against `backward`."""
    right: Floats = np.cross([0, 0, 1], backward)
    right = right / np.linalg.norm(right)
    right = right * np.cos(roll) + np.cross(backward, right) * np.sin(roll)
    return np.stack([right, np.cross(backward, right), backward])


@dataclass(frozen=True)
class Camera:
    eye: Floats
    matrix: Floats  # world to clip space, with y down
    size: tuple[int, int]

    def fractions(self, points: Floats) -> Floats:
        """Where world points fall in the picture, as fractions of it."""
        clip = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        return np.asarray(clip[..., :2] / clip[..., 3:] / 2 + 0.5)


def aimed(
    size: tuple[int, int],
    azimuth: float,
    elevation: float,
    distance: float,
    roll: float = 0,
    fill: float = 0.8,
    shift: tuple[float, float] = (0, 0),
) -> Camera:
    """A camera in whose picture the 8x8 board and its pieces take up the share `fill`."""
    backward = direction(azimuth, elevation)
    eye = np.array([4, 4, 0]) + backward * distance
    rotation = axes(backward, roll)
    bounds = np.array([(x, y, z) for x in (0, 8) for y in (0, 8) for z in (0, 0.8)])
    seen = (bounds - eye) @ rotation.T
    flat = seen[:, :2] / -seen[:, 2:]
    focal = fill * (np.array(size) / np.ptp(flat, axis=0)).min()
    zoom = 2 * focal / np.array(size) * [1, -1]
    centre = (flat.min(axis=0) + flat.max(axis=0)) / 2 * zoom - np.array(shift)
    lens = [
        [zoom[0], 0, centre[0], 0],
        [0, zoom[1], centre[1], 0],
        [0, 0, -1.01, -2],
        [0, 0, -1, 0],
    ]
    view = np.vstack([np.column_stack([rotation, -rotation @ eye]), [0, 0, 0, 1]])
    return Camera(eye, np.array(lens) @ view, size)


def random_camera(rng: Generator, size: tuple[int, int]) -> Camera:
    low, high = ((15, 32), (32, 68), (68, 89.9))[rng.choice(3, p=[0.12, 0.53, 0.35])]
    square_on = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    azimuth = square_on if rng.random() < 0.7 else rng.uniform(0, 2 * np.pi)
    elevation, distance = np.radians(rng.uniform(low, high)), 9 * 3 ** rng.random()
    shift = (rng.normal(0, 0.05), rng.normal(0, 0.05))
    return aimed(
        size, azimuth, elevation, distance, rng.normal(0, 0.05), rng.uniform(0.62, 0.95), shift
    )
