"""The five round pieces. Each is a list of meshes, painted white but for their hollows."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh
from tools.render.mesh import ball, box
from tools.render.sets.turning import Profile, Style, body, egg, foot, turned

TIP = 2  # painted on a part that some sets make in the other side's colour


def _tip(part: Floats) -> Floats:
    return mesh.painted(part, TIP)


def pawn(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    head = max(radius * style.head * rng.uniform(0.38, 0.62), radius * style.waist * 1.15)
    neck = height - head * rng.uniform(1.6, 2.05)
    collars = int(rng.random() < (0.5 if style.is_folk else 0.9))
    point = rng.uniform(0, 0.6) * (rng.random() < 0.12)
    skull = egg(head, neck - 0.15 * head, height, point)
    return [turned(style, body(style, radius, neck, collars) + skull)]


def rook(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    is_spool = rng.random() < (0.7 if style.is_folk else 0.06)
    rim = radius * (rng.uniform(0.75, 1.05) if is_spool else rng.uniform(0.54, 0.88))
    waist = rim * (rng.uniform(0.35, 0.65) if is_spool else rng.uniform(0.5, 0.88))
    merlons = 0 if rng.random() < (0.85 if is_spool else 0.2) else rng.choice([4, 4, 5, 6, 6, 8])
    wall = height * (rng.uniform(0.82, 0.95) if merlons else 1)
    turret = min(height * rng.uniform(0.62, 0.84) + 0.15 * height * is_spool, wall - 0.04)
    tower = foot(style, radius)
    girth, bottom = tower[-1]
    for rise in (0.15, 0.4, 0.7, 0.88):
        stem = waist + (max(girth, waist) - waist) * (1 - rise / 0.88) ** style.flare
        tower.append((stem, bottom + rise * (turret - bottom - 0.1 * is_spool)))
    if rng.random() < 0.5:
        tower += [((waist + rim) / 2 + 0.02, turret - 0.03), (waist * 1.05, turret - 0.015)]
    inner, under = rim * rng.uniform(0.58, 0.82), rim * rng.uniform(0.8, 1.02)
    depth = rng.uniform(0, 0.04) if is_spool else rng.uniform(0.02, 0.16)
    tower += [(under * 0.95, turret), (under, turret + 0.015), (rim, wall - 0.015)]
    tower += [(rim * 0.97, wall), (inner * 1.04, wall), (inner, wall - depth * 0.2)]
    tower += [(inner * 0.92, wall - depth), (inner * 0.6, wall - depth), (0, wall - depth)]
    span = rng.uniform(0.42, 0.86) * 2 * np.pi / max(merlons, 1)
    merlon = _merlon(inner, rim, wall, height, span)
    ring = [mesh.placed(merlon, 0, 2 * np.pi * index / merlons) for index in range(merlons)]
    return [turned(style, tower), *ring]


def _merlon(inner: float, outer: float, bottom: float, top: float, span: float) -> Floats:
    radii = np.array([inner, inner, inner + 0.01, outer - 0.01, outer, outer])
    heights = np.array([bottom - 0.02, top - 0.01, top, top, top - 0.01, bottom - 0.02])
    angles = span * np.array([0, 0, 0.05, 0.5, 0.95, 1, 1])[:, None]
    kept = np.array([0.01, 1, 1, 1, 1, 1, 0.01])[:, None]  # the ends close
    radii, heights = (each.mean() + kept * (each - each.mean()) for each in (radii, heights))
    return mesh.skin(np.dstack([radii * np.cos(angles), radii * np.sin(angles), heights]))


def bishop(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    knob = radius * rng.uniform(0.08, 0.24)
    if rng.random() < (0.65 if style.is_folk else 0.03):
        return [turned(style, _cone(rng, style, radius, height * rng.uniform(0.8, 1)))]
    head = radius * max(style.head * rng.uniform(0.37, 0.64), style.waist * 1.15)
    neck, has_knob = height * rng.uniform(0.56, 0.72), rng.random() < 0.88
    top = height - knob * 1.3 * has_knob
    mitre = egg(head, neck - 0.02, top, rng.uniform(0, 0.9))
    parts = [turned(style, body(style, radius, neck, style.collars) + mitre)]
    if has_knob:
        parts.append(_tip(ball((0, 0, height - knob), (knob, knob, knob * rng.uniform(0.7, 1)), 8)))
    if rng.random() < 0.6:
        slit = box((0, 0, 0), (head * 0.7, head * 1.35, rng.uniform(0.02, 0.05)))
        slit[:, 2] += slit[:, 0] * rng.uniform(0.8, 1.5)
        at = (head * 0.34, 0, neck + (top - neck) * 0.55)
        parts.append(mesh.painted(mesh.placed(slit, at), rng.uniform(0.25, 0.7)))
    return parts


def _cone(rng: Generator, style: Style, radius: float, height: float) -> Profile:
    """A bishop that is only a cone with a cap."""
    base, knob = foot(style, radius), radius * rng.uniform(0.26, 0.42)
    girth, level = base[-1]
    cap = egg(knob, height - knob * rng.uniform(1, 2.4), height, rng.uniform(0, 0.8))
    skirt, hem = (
        radius * rng.uniform(0.55, 0.8),
        level + (cap[0][1] - level) * rng.uniform(0.1, 0.3),
    )
    cone = [(girth * rng.uniform(0.6, 1), (level + hem) / 2), (skirt, hem), (skirt, hem + 0.03)]
    return [*base, *cone, (knob * 0.75, cap[0][1] - 0.02), *cap]


def _cup(rng: Generator, style: Style, radius: float, neck: float, brim: float) -> Profile:
    rim = radius * max(style.head * rng.uniform(0.42, 0.7), style.waist * 1.25)
    waist, curve = style.waist * radius, rng.uniform(0.6, 2.4)
    rises = (0.05, 0.4, 0.7, 0.93, 1)
    return [(waist + (rim - waist) * rise**curve, neck + rise * (brim - neck)) for rise in rises]


def queen(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    neck, brim = height * rng.uniform(0.62, 0.77), height * rng.uniform(0.8, 0.94)
    knob = radius * rng.uniform(0.12, 0.27)
    finial = _tip(ball((0, 0, height - knob), knob, 8))
    if style.is_folk and rng.random() < 0.65:
        return [finial, *_spokes(rng, style, radius, height)]
    cup = _cup(rng, style, radius, neck, brim)
    rim, dip = cup[-1][0], rng.uniform(0, 0.07)
    dome = [(rim * 0.86, brim - dip / 3), (rim * 0.68, brim - dip)]
    dome += [(rim * 0.5, brim - dip + (height - brim) * 0.4), (0, height - knob * 1.4)]
    stem = turned(style, body(style, radius, neck, style.collars) + cup[:1])
    if rng.random() < 0.25:
        return [stem, turned(style, cup + dome), finial]
    points = int(rng.integers(6, 13))
    rings = mesh.rings_of(cup + dome, 2 * points)
    rings[3:6, ::2, 2] += rng.uniform(0.015, 0.06)
    rings[3:6, 1::2] *= (*[rng.uniform(0.82, 1)] * 2, 1 - rng.uniform(0.005, 0.035))
    shades = 1 - style.shade * np.array([0.6, 0.3, 0.1, 0, 0, 0.2, 0.8, 0.2, 0.3])
    pearls = [ball(tip, radius * 0.09, 4) for tip in rings[4, ::2]] if rng.random() < 0.3 else []
    return [stem, mesh.skin(rings, shades), finial, *pearls]


def _spokes(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    """A queen whose crown is a ring of pins with beads on them."""
    neck, reach = height * rng.uniform(0.42, 0.7), radius * rng.uniform(0.55, 1.15)
    bead, count = radius * rng.uniform(0.16, 0.34), int(rng.integers(4, 7))
    end = (reach, 0, height * rng.uniform(0.86, 0.96))
    pin = mesh.tube([(radius * 0.2, 0, neck), end], [rng.uniform(0.03, 0.09), 0.025], sides=5)
    spoke = np.vstack([pin, _tip(ball(end, bead, 8))])
    hub = egg(radius * rng.uniform(0.2, 0.5), neck - 0.03, height * 0.92, 1)
    ring = [mesh.placed(spoke, 0, 2 * np.pi * index / count) for index in range(count)]
    return [turned(style, body(style, radius, neck, style.collars) + hub), *ring]


def king(rng: Generator, style: Style, radius: float, height: float) -> list[Floats]:
    is_open = style.is_folk and rng.random() < 0.65
    neck = height * (rng.uniform(0.28, 0.5) if is_open else rng.uniform(0.57, 0.7))
    brim = height * rng.uniform(0.78, 0.86)
    stout = replace(style, waist=rng.uniform(0.45, 0.7), collar=rng.uniform(0.7, 0.85))
    stem = body(stout if is_open else style, radius, neck, style.collars)
    if is_open:
        parts = [turned(style, [*stem, (0.06, neck + 0.05), (0.03, brim)])]
        parts += _arches(rng, radius, neck, brim)
    else:
        cup = _cup(rng, style, radius, neck, brim)
        rim, dome = cup[-1][0], rng.uniform(0.01, 0.09)
        cup += [(rim * 0.88, brim + 0.012), (rim * 0.55, brim + dome * 0.7)]
        cup += [
            (rim * 0.36, brim + dome),
            (rim * 0.38, brim + dome + 0.025),
            (0, brim + dome + 0.03),
        ]
        parts = [turned(style, stem + cup)]
    rise, arm, thick = (
        height - brim,
        rng.uniform(0.06, 0.13 + 0.12 * is_open),
        rng.uniform(0.045, 0.1),
    )
    if rng.random() < 0.2:
        spire = egg(arm * rng.uniform(0.7, 1.2), brim + 0.04, height, rng.uniform(0.3, 1.2))
        return [*parts, _tip(mesh.lathe(spire, 10))]
    upright = box((0, 0, brim + rise / 2), (arm, thick, rise))
    beam = box((0, 0, brim + rise * 0.64), (rng.uniform(0.45, 0.85) * radius, thick, arm))
    return [*parts, _tip(upright), _tip(beam)]


def _arches(rng: Generator, radius: float, bottom: float, top: float) -> list[Floats]:
    reach, count = radius * rng.uniform(0.6, 0.95), int(rng.choice([4, 4, 6]))
    bends = [(0.5, 0), (0.75, 0.3), (1, 0.65), (0.85, 0.92), (0.2, 1)]
    spine = [(out * reach, 0, bottom + up * (top - bottom)) for out, up in bends]
    arch = mesh.tube(spine, [rng.uniform(0.045, 0.1)] * 5, rng.uniform(0.5, 1.3), 5)
    return [mesh.placed(arch, 0, 2 * np.pi * index / count) for index in range(count)]
