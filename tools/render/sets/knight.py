"""A horse's head, from a round carving to a slab cut with a saw. It faces along x."""

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh
from tools.render.sets.turning import Style, foot, turned

# From the chest to the muzzle: x and z of the mane's side, the same of the throat's, and half the
# width. x and the width are in radii of the foot, and z in heights of the head.
_SECTIONS = np.array(
    [
        (-0.66, 0.00, 0.66, 0.00, 0.55),
        (-0.70, 0.18, 0.74, 0.13, 0.52),
        (-0.76, 0.40, 0.50, 0.31, 0.44),
        (-0.74, 0.61, 0.18, 0.46, 0.37),
        (-0.54, 0.81, 0.04, 0.54, 0.34),
        (-0.18, 0.93, 0.10, 0.56, 0.36),
        (0.22, 0.90, 0.30, 0.53, 0.37),
        (0.62, 0.78, 0.54, 0.54, 0.26),
        (0.96, 0.68, 0.78, 0.49, 0.24),
        (1.08, 0.61, 0.94, 0.48, 0.19),
    ]
)
_NECK = 6  # sections


def _loft(sections: Floats, squareness: float, shades: Floats) -> Floats:
    capped = np.vstack([sections, sections[-1]])
    capped[-1, :4], capped[-1, 4] = np.tile((sections[-1, :2] + sections[-1, 2:4]) / 2, 2), 1e-3
    back, front = (np.insert(capped[:, at : at + 2], 1, 0, axis=1) for at in (0, 2))
    ring = mesh.circle(12)
    along, across = (np.sign(ring) * np.abs(ring) ** squareness).T[:, None, :, None]
    sideways = capped[:, 4, None, None] * across * [0, 1, 0]
    rings = (back + front)[:, None] / 2 + (front - back)[:, None] / 2 * along + sideways
    return mesh.skin(rings, np.append(shades, shades[-1]))


def _head(rng: Generator) -> Floats:
    sections = _SECTIONS + rng.normal(0, (0.04, 0.012, 0.04, 0.012, 0.015), _SECTIONS.shape)
    sections[0, [1, 3]] = 0
    reach, droop, throat = rng.uniform(0.7, 1.25), rng.uniform(-0.1, 0.24), rng.uniform(-0.15, 0.3)
    for x in (0, 2):
        sections[_NECK:, x + 1] -= droop * sections[_NECK:, x]
        sections[_NECK:, x] *= reach
    sections[2:_NECK, 2] += throat * np.array([0.4, 1, 1, 0.8])
    flatness = rng.random() ** 2
    sections[:, 4] += flatness * (0.36 - sections[:, 4])
    sections[:, 4] *= rng.uniform(0.6, 1.25)
    sections[:, [0, 2]] += rng.normal(0, 0.14) * sections[:, [1, 3]]
    sections[:, [0, 2]] *= rng.uniform(0.8, 1.12)
    return np.asarray(sections)


def knight(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    base = foot(style, radius)
    girth, level = base[-1]
    if rng.random() < 0.45:  # a pedestal
        rise, rim = rng.uniform(0.05, 0.24) * height, rng.uniform(0.68, 0.88) * radius
        base += [(girth * 0.8, level + rise * 0.5), (rim, level + rise * 0.8), (rim, level + rise)]
        level += rise
    tall = height - level
    sections = _head(rng) * [radius, tall, radius, tall, radius] + [0, level, 0, level, 0]
    shades = 1 - style.shade * rng.uniform(0, 0.35, len(sections))
    parts = [turned(style, [*base, (0, level + 0.01)])]
    parts.append(_loft(sections, rng.uniform(0.3, 1), shades))
    if rng.random() < 0.8:
        parts.append(_mane(rng, style, sections[:_NECK], radius))
    x, z, _, _, width = sections[_NECK - 1]
    ear, eye = rng.uniform(0.04, 0.12) * tall, rng.uniform(0.25, 1)
    for side in (-width, width):
        parts.append(mesh.ball((x + 0.02, side * 0.55, z), (radius * 0.17, radius * 0.12, ear)))
        socket = (sections[_NECK, 0], side * 0.85, sections[_NECK, 1] - 0.11 * tall)
        parts.append(mesh.painted(mesh.ball(socket, radius * 0.09, 4), eye))
    return parts


def _mane(rng: Generator, style: Style, neck: Floats, radius: float) -> Floats:
    places = np.linspace(0.3, len(neck) - 1, 15)
    mane = np.column_stack([np.interp(places, np.arange(len(neck)), column) for column in neck.T])
    notched = np.arange(len(mane)) % 2 * rng.random()
    outward = mesh.unit(mane[:, :2] - mane[:, 2:4]) * radius * rng.uniform(0.08, 0.28)
    mane[:, 2:4] = mane[:, :2] - outward
    mane[:, :2] += outward * (1 - 0.5 * notched[:, None])
    mane[:, 4] *= rng.uniform(0.3, 0.75)
    return _loft(mane, 0.6, 1 - style.shade * notched)
