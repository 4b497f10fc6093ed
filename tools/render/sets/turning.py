"""What a lathe makes of a piece: its foot, stem and collars, and the shade in their hollows."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh

Profile = list[tuple[float, float]]  # radius and height, from the bottom up


@dataclass(frozen=True)
class Style:
    """What the pieces of one set have in common. Lengths are shares of a piece's radius."""

    is_folk: bool  # the carved sets of central Europe: cones, spools and open crowns
    waist: float
    shoulder: float  # where the stem leaves the foot
    flare: float  # 1 is a straight cone
    foot: float
    steps: int  # rings on the foot
    collar: float
    collars: int
    collar_depth: float
    bulge: float  # of a bead on the stem
    bulge_at: float
    head: float
    shade: float  # how dark the hollows are


def random_style(rng: Generator, is_folk: bool) -> Style:
    is_plain = is_folk or rng.random() < 0.15
    waist = rng.uniform(0.2, 0.4) if rng.random() < 0.8 else rng.uniform(0.4, 0.56)
    return Style(
        is_folk=is_folk,
        waist=waist,
        shoulder=rng.uniform(max(waist + 0.12, 0.55), 0.86),
        flare=rng.uniform(0.9, 2.2) if is_plain else rng.uniform(1.5, 4),
        foot=rng.uniform(0.3, 0.85) + 0.2 * is_folk,
        steps=int(rng.integers(3)),
        collar=waist + (rng.uniform(0.04, 0.25) if is_plain else rng.uniform(0.14, 0.36)),
        collars=int(rng.integers(1, 3 if is_plain else 4)),
        collar_depth=rng.uniform(0.1, 0.22),
        bulge=rng.uniform(0.1, 0.35) * (rng.random() < 0.16),
        bulge_at=rng.uniform(0.15, 0.5),
        head=rng.uniform(0.86, 1.16),
        shade=0.5 * rng.random() ** 1.5,
    )


def turned(style: Style, profile: Profile, sides: int = 16) -> Floats:
    return mesh.skin(mesh.rings_of(profile, sides), 1 - style.shade * _enclosure(profile))


def _enclosure(profile: Profile) -> Floats:
    """How much of each point's sky the rest of the profile hides, from 0 to 1."""
    points = np.array(profile)
    normals = mesh.unit(np.gradient(points, axis=0)[:, ::-1] * [1, -1])
    steps = np.vstack([points, points * [-1, 1]]) - points[:, None]
    distances = np.linalg.norm(steps, axis=2) + 0.01
    rise = ((steps * normals[:, None]).sum(axis=2) / distances).clip(0) * np.exp(-distances)
    return np.asarray((np.tril(rise).max(axis=1) + np.triu(rise).max(axis=1)) / 1.6).clip(0, 1)


def foot(style: Style, radius: float) -> Profile:
    shoulder = style.shoulder
    outline = [(0.95, 0), (1, 0.12), (1, 0.3)]
    if style.steps:
        outline += [(0.92, 0.36), (0.97, 0.48)]
    outline += [(0.96, 0.62), ((0.96 + shoulder) / 2, 0.8), (shoulder * 0.98, 0.88)]
    if style.steps == 2:
        outline += [(shoulder * 0.9, 0.92), (shoulder * 1.04, 1)]
    outline += [(shoulder * 0.95, 1.08)]
    return [(girth * radius, rise * style.foot * radius) for girth, rise in outline]


def body(style: Style, radius: float, top: float, collars: int) -> Profile:
    """Foot, stem and collars, up to where the head starts."""
    profile, depth = foot(style, radius), style.collar_depth * radius
    girth, bottom = profile[-1]
    waist = style.waist * radius
    length = max(top - depth * (collars + 0.3) - bottom, 0.03)
    for rise in (0.08, 0.2, 0.35, 0.55, 0.78, 1):
        bead = style.bulge * radius * np.exp(-(((rise - style.bulge_at) / 0.14) ** 2))
        stem = waist + (girth - waist) * (1 - rise) ** style.flare
        profile.append((stem + bead, bottom + rise * length))
    for index in range(collars):
        reach = waist + (style.collar * radius - waist) * (1, 0.55, 0.65)[index]
        level = bottom + length + depth * index
        profile += [(reach, level + depth * 0.35), (reach, level + depth * 0.65)]
        profile.append((waist * 1.05, level + depth))
    return profile


def egg(radius: float, bottom: float, top: float, point: float = 0) -> Profile:
    angles = np.linspace(0.55, np.pi, 8)
    rise = (1 - np.cos(angles)) / 2
    girth = radius * np.sin(angles) * (1 + point * (0.4 - rise))
    return list(zip(girth, bottom + rise * (top - bottom), strict=True))
