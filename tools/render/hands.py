"""Arms that reach over the table: bare, sleeved or a robot's."""

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh
from tools.render.mesh import box, painted, placed, tube


def _human(rng: Generator) -> list[Floats]:
    tone = rng.uniform(0, 1) ** 1.8
    skin = (1 - tone) * np.array([0.93, 0.74, 0.64]) + tone * np.array([0.36, 0.22, 0.15])
    skin *= rng.uniform(0.93, 1.05, 3)
    curl, lift = rng.uniform(0.15, 1), rng.uniform(0.02, 0.45)
    back = 0.2 + 1.0 * curl
    knuckles, wrist = np.array([1.5 - 0.9 * curl, 0, back]), np.array([3.1 - curl, 0, back + 0.2])
    along = np.array([1, 0, lift])
    parts = [tube([knuckles, (knuckles + wrist) / 2, wrist], [0.3, 0.38, 0.28], 2.1, 10)]
    for side in (-0.54, -0.18, 0.18, 0.54):
        root = knuckles + np.array([0, side, 0])
        tip = np.array([rng.uniform(-0.3, 0.3), side * rng.uniform(0.5, 1.6), 0])
        tip[2] = rng.uniform(0, 0.6) * curl
        joint = (root + tip) / 2 + [-0.3 * curl, 0, 0.3 * curl]
        parts.append(tube([root, joint, tip], [0.21, 0.18, 0.14]))
    side = float(rng.choice([-1, 1]))
    thumb = [
        wrist + np.array([-0.4, side * 0.4, -0.1]),
        (1.3, side, back * 0.6),
        (0.5, side / 2, 0),
    ]
    parts.append(tube(np.array(thumb), [0.32, 0.22, 0.16]))
    forearm = [wrist + along * step for step in (-0.3, 1, 3.5, 11)]
    parts.append(tube(forearm, [0.4, 0.44, 0.66, 0.8], 1.25, 10))
    parts = [painted(part, skin * rng.uniform(0.94, 1.03)) for part in parts]
    if rng.random() < 0.55:
        steps = np.linspace(rng.uniform(0.1, 2.5), 12, 14)
        sleeve = tube([wrist + along * step for step in steps], rng.uniform(0.75, 1, 14), 1.2, 10)
        cloth = rng.uniform(0.05, 0.95) * rng.uniform(rng.uniform(0.2, 1), 1, 3)
        parts.append(painted(sleeve, cloth, 0))
    return parts


def _robot(rng: Generator) -> list[Floats]:
    parts = [box((0, side, 0.5), (0.25, 0.12, 1.2)) for side in (-0.35, 0.35)]
    parts += [box(rng.normal((0.3, 0, 1.7), 0.3), rng.uniform(0.6, 1.6, 3)) for _ in range(3)]
    parts.append(box((5.5, 0, 2.4), (11, rng.uniform(0.5, 1.5), 0.7)))
    shades = rng.uniform(0.05, 0.9, (2, 1)) * rng.uniform(rng.uniform(0.2, 1), 1, (2, 3))
    return [painted(part, shades[rng.integers(2)], 0.4) for part in parts]


def random_arm(rng: Generator, robots: float = 0.12) -> Floats:
    """An arm with its fingertips at the origin and its elbow towards +x."""
    arm = np.vstack(_robot(rng) if rng.random() < robots else _human(rng))
    arm[:, mesh.HIDES] = 1
    return placed(arm, (0, 0, 0), scale=rng.uniform(0.9, 1.5))
