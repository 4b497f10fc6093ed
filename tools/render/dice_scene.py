"""A roll of dice: apart or touching, on a table or in a tray, and now and then cocked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.games.dice.kinds import KINDS, PIPPED, type_of, value_of
from tools.render import mesh, surfaces, tabletop
from tools.render.camera import Camera
from tools.render.dice import Die, Print, random_die
from tools.render.hands import random_arm
from tools.render.stage import Printed, Sheet, Stage, random_light
from tools.render.tabletop import pixels

SHARES = (0.03, 0.09, 0.13, 0.15, 0.25, 0.08, 0.1, 0.17)  # of the kinds in a mixed roll
COCKED = 0.04
# The scale at which the dice of one set are about 1 wide.
_SCALES = {"d4": 0.24, "arch": 0.36, "d6": 0.42, "d8": 0.36, "d10": 0.41, "d12": 0.47, "d20": 0.5}


@dataclass(frozen=True)
class _Rolled:
    die: Die
    matrix: Floats  # turns and scales rows
    at: Floats
    shown: Print
    cocked: bool

    def points(self, local: Floats) -> Floats:
        return np.asarray(local @ self.matrix + self.at)

    @property
    def vertices(self) -> Floats:
        return self.points(self.die.body.mesh[::3, mesh.POSITION])


def _roll(rng: Generator, die: Die, size: float, camera: Camera) -> _Rolled:
    shown, faces = die.prints[rng.integers(len(die.prints))], die.body.faces
    up, cocked = shown.face.normal, die.shape != "d4" and rng.random() < COCKED
    rivals = [each for each in die.prints if each.mark == shown.mark]
    if die.shape == "d4":
        up = np.sum([each.face.normal for each in rivals], axis=0)
    elif cocked:
        neighbour = sorted(faces, key=lambda face: face.normal @ up)[-2]
        up = up + neighbour.normal * rng.uniform(0.7, 1)
    up = up / np.linalg.norm(up)
    across = np.cross(up, rng.normal(size=3))
    across /= np.linalg.norm(across)
    matrix = np.column_stack([across, np.cross(up, across), up]) * size * _SCALES[die.shape]
    shown = max(rivals, key=lambda each: each.face.normal @ matrix @ (camera.eye - [4, 4, 0]))
    lowest = (die.body.mesh[:, mesh.POSITION] @ matrix)[:, 2].min()
    return _Rolled(die, matrix, np.array([0, 0, -lowest]), shown, cocked)


def _scatter(rng: Generator, rolled: list[_Rolled]) -> list[_Rolled]:
    """Each die lands anywhere that is free, or slides up to another."""
    placed: list[_Rolled] = []
    ways = mesh.circle(24)
    spots, reaches, crowding = np.zeros((0, 2)), np.zeros((0, 24)), rng.random()
    for die in rolled:
        reach = (die.vertices[:, :2] @ ways.T).max(axis=0)
        behind = np.roll(reach, 12)
        for _ in range(12):
            spot = rng.uniform(0.4, 7.6, 2)
            if placed and (die.cocked or rng.random() < crowding):
                other, way = rng.integers(len(placed)), rng.integers(24)
                spot = spots[other] + ways[way] * (reaches[other, way] + behind[way]) * 0.97
            apart = ((spot - spots) @ ways.T / (reaches + behind)).max(axis=1)
            if (apart > 0.95).all() and (np.abs(spot - 4) < 4).all():
                placed.append(replace(die, at=die.at + np.array([*spot, 0])))
                spots, reaches = np.vstack([spots, spot]), np.vstack([reaches, reach])
                break
    return placed


def _tray(rng: Generator) -> list[Floats]:
    sides, colour, tall = rng.choice([4, 6, 8]), surfaces.any_colour(rng), rng.uniform(0.4, 1.5)
    turns = rng.uniform(0, 7) + np.arange(sides) * 2 * np.pi / sides
    wall = mesh.box((rng.uniform(4.6, 5.2), 0, tall / 2), (0.3, 11 * np.tan(np.pi / sides), tall))
    return [mesh.painted(mesh.placed(wall, (4, 4, 0), turn), colour) for turn in turns]


def _shaded(rng: Generator, top: Sheet, rolled: list[_Rolled], size: float) -> Sheet:
    """Soft shade gathers round each die; the stage's one shadow cannot give that."""
    shade, depth = np.ones((128, 128), np.float32), rng.uniform(0.4, 1)
    lean = rng.normal(0, 0.12 * size, 2)
    for die in rolled:
        spot = ((die.at[:2] + lean - 4) * [1, -1] / top.span + 0.5) * 128 * 16
        radius = int(size * 0.55 / top.span * 128 * 16)
        cv2.circle(shade, spot.astype(int).tolist(), radius, [depth], -1, shift=4)
    soft = cv2.resize(cv2.GaussianBlur(shade, (0, 0), rng.uniform(1, 3)), top.texture.shape[:2])
    return replace(top, texture=top.texture * soft[..., None])


def _printed(rolled: _Rolled) -> Printed:
    vertices = rolled.die.body.mesh.copy()
    vertices[:, mesh.POSITION] = rolled.points(vertices[:, mesh.POSITION])
    vertices[:, mesh.NORMAL] = vertices[:, mesh.NORMAL] @ rolled.matrix
    vertices[:, mesh.GLOSS] = rolled.die.gloss
    return Printed(vertices, rolled.die.picture)


def _label(rolled: _Rolled, number: int, owners: Floats, camera: Camera) -> dict[str, Any]:
    shown, outline = rolled.shown, camera.fractions(rolled.vertices)
    sides = np.array([np.cross(shown.up, shown.face.normal), -shown.up])
    probes = rolled.points(shown.middle + mesh.circle(10) @ sides * shown.face.reach * 0.4)
    return {
        "type": type_of(rolled.die.kind),
        "value": None if rolled.cocked else value_of(shown.mark),
        "box": [*outline.min(axis=0).round(4).tolist(), *outline.max(axis=0).round(4).tolist()],
        "kind": rolled.die.kind,
        "mark": shown.mark,
        "frame": tabletop.frame(camera, rolled.points(shown.middle), *sides @ rolled.matrix),
        "shown": tabletop.share_shown(owners, number, pixels(camera, probes)),
    }


def dice_still(
    rng: Generator, stage: Stage, photos: Sequence[Path]
) -> tuple[Picture, dict[str, Any]]:
    camera, pipped = tabletop.camera_above(rng, 38), rng.random() < 0.22
    size = rng.uniform(0.85, 1.35) if rng.random() < 0.93 else rng.uniform(1.5, 3.5)
    count = int(rng.uniform(6, 28) / size**2) + 1
    kinds = rng.choice(KINDS, count // 2 + 1, p=SHARES)
    dice = [random_die(rng, PIPPED if pipped else str(kind)) for kind in kinds]
    sizes = size * np.exp(rng.normal(0, 0.16 if pipped else 0.07, count))
    rolled = _scatter(rng, [_roll(rng, dice[at // 2], sizes[at], camera) for at in range(count)])
    rolled.sort(key=lambda die: -float(np.linalg.norm(die.at - camera.eye)))
    spots = [
        at
        for at in rng.uniform(-1, 9, (8, 2))
        if all(np.hypot(*die.at[:2] - at) > 1.3 * size for die in rolled)
    ]
    things = [tabletop.random_thing(rng, at, size) for at in [np.array([-3, -3]), *spots]]
    things += _tray(rng) if rng.random() < 0.25 else []
    if rng.random() < 0.12:
        tip = np.array([*rng.uniform(0, 8, 2), size * 1.3])
        outward = np.arctan2(tip[1] - 4, tip[0] - 4)
        things.append(mesh.placed(random_arm(rng, robots=0), tip, outward, 2 * size))
    solids = np.vstack(things)
    solids[:, mesh.HIDES] = 1
    top = tabletop.random_top(rng, photos)
    if rng.random() < 0.25:  # paper, on which white dice hardly show
        top = replace(top, texture=top.texture * 0.04 + rng.uniform(0.75, 0.96))
    top = _shaded(rng, top, rolled, size)
    prints = [_printed(die) for die in reversed(rolled)]
    picture, covered = stage.draw(camera, random_light(rng), solids, [top], prints)
    owners = tabletop.owners_of([pixels(camera, die.vertices) for die in rolled], covered)
    return picture, {"dice": [_label(die, at, owners, camera) for at, die in enumerate(rolled, 1)]}
