"""Cards on a table: alone, scattered, dealt, in rows, fanned and in a hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.games.cards.names import RANKS, SUITS
from edge.vision.grid import lattice
from tools.render import mesh, tabletop
from tools.render.camera import Camera
from tools.render.decks import BACK, HEIGHT, Deck
from tools.render.hands import random_arm
from tools.render.stage import Printed, Stage, random_light
from tools.render.tabletop import pixels, share_shown, turning

THICKNESS = 0.002
_PROBES = lattice(np.linspace(-0.42, 0.42, 6))


@dataclass(frozen=True)
class _Laid:
    name: str
    deck: Deck
    middle: Floats
    sides: Floats  # across and down

    def points(self, places: Floats) -> Floats:
        """From fractions of the face."""
        return np.asarray(self.middle + (places - 0.5) @ self.sides)


def _group(rng: Generator, size: Floats, gap: float) -> list[tuple[Floats, float]]:
    """Where the cards of one group lie and how they are turned, from the lowest up.

    `gap` is the share of a card's width that shows its index.
    """
    kind, width = rng.choice(5, p=[0.27, 0.23, 0.17, 0.13, 0.2]), size[0]
    if kind == 0:
        return [(np.zeros(3), 0)]
    if kind == 1:  # side by side
        step = np.array([width * rng.uniform(1, 1.35), 0, 0])
        return [(step * (at - 1), rng.normal(0, 0.05)) for at in range(rng.integers(2, 5))]
    if kind == 2:  # dealt on to each other
        step = np.array([rng.uniform(gap, 0.7), rng.uniform(-0.45, 0.45), 0]) * width
        return [(step * (at - 1), rng.normal(0, 0.12)) for at in range(rng.integers(2, 6))]
    count = rng.integers(4, 14)
    steps = gap * rng.uniform(0.9, 1.7) * np.exp(rng.normal(0, 0.22, count))
    along = (steps.cumsum() - steps.sum() / 2) * width
    if kind == 3:  # spread in a row
        return [(np.array([x, rng.normal(0, 0.04) * width, 0]), rng.normal(0, 0.04)) for x in along]
    radius = size[1] * rng.uniform(0.75, 2)
    spoke = np.array([width * rng.uniform(0, 0.4), radius - size[1] / 2, 0])
    return [(spoke @ turning(-x / radius) - spoke, -x / radius) for x in along]


def _lay(rng: Generator) -> list[_Laid]:
    length = rng.uniform(1.9, 3.4) if rng.random() < 0.8 else rng.uniform(3.4, 7)
    size = np.array([rng.uniform(0.62, 0.74), 1]) * length
    laid: list[_Laid] = []
    across = 3 if length < 2.3 else 2 if length < 4.5 else 1
    for place in rng.permutation(lattice((np.arange(across) + 0.5) * 8 / across)):
        deck, turn = Deck(rng), rng.uniform(0, 2 * np.pi)
        at = np.array([*rng.normal(place, 0.4), 0])
        (x, _), (index_width, _), _ = deck.indices()[0]
        backs = rng.choice([0.02, 0.7], p=[0.92, 0.08])
        for offset, twist in _group(rng, size, x + index_width * 0.36):
            name = BACK if rng.random() < backs else rng.choice(RANKS) + rng.choice(SUITS)
            middle = at + offset @ turning(turn) + [0, 0, THICKNESS * (len(laid) + 2)]
            sides = np.array([(size[0], 0, 0), (0, -size[1], 0)]) @ turning(turn + twist)
            laid.append(_Laid(str(name), deck, middle, sides))
    return laid


def _outline(rounding: Floats) -> Floats:
    """Anticlockwise seen from above, in fractions of the face. Each corner has its radius."""
    points = []
    for quarter, radius in enumerate(rounding):
        angles = -(quarter + np.linspace(0, 1, 4)) * np.pi / 2
        arc = np.column_stack([np.cos(angles), np.sin(angles)])
        radii = np.array([radius, radius * 0.7])
        points.append(0.5 + np.sign(arc[1]) * (0.5 - radii) + arc * radii)
    return np.vstack(points)


def _printed(rng: Generator, card: _Laid, outline: Floats, camera: Camera, gloss: float) -> Printed:
    fan = np.stack([np.full_like(outline, 0.5), outline, np.roll(outline, -1, axis=0)], axis=1)
    places = fan.reshape(-1, 2)
    vertices = np.zeros((len(places), mesh.VERTEX_FLOATS), np.float32)
    vertices[:, mesh.POSITION], vertices[:, mesh.COLOUR][:, :2] = card.points(places), places
    # A card is never quite flat, so it catches the lamp in a patch.
    bend = ((places - 0.5) * rng.normal(0, 0.15, 2)) @ card.sides / np.linalg.norm(card.sides[1])
    vertices[:, mesh.NORMAL], vertices[:, mesh.GLOSS] = bend + np.array([0, 0, 1]), gloss
    face = card.deck.face(card.name)
    shown = np.linalg.norm(tabletop.frame(camera, card.middle, *card.sides)[2]) / HEIGHT
    if shown < 0.85:
        face = cv2.GaussianBlur(face, (3, 3), 0.4 / float(shown))
    return Printed(vertices, face)


def _label(card: _Laid, number: int, owners: Floats, camera: Camera) -> dict[str, Any]:
    indices = []
    for middle, *sides in card.deck.indices() if card.name != BACK else []:
        probes = card.points(middle + _PROBES * [0.7, 1] @ np.array(sides))
        indices.append(
            {
                "frame": tabletop.frame(camera, card.points(middle), *np.array(sides) @ card.sides),
                "shown": share_shown(owners, number, pixels(camera, probes)),
            }
        )
    return {
        "card": card.name,
        "frame": tabletop.frame(camera, card.middle, *card.sides),
        "shown": share_shown(owners, number, pixels(camera, card.points(_PROBES + 0.5))),
        "indices": indices,
    }


def card_still(
    rng: Generator, stage: Stage, photos: Sequence[Path]
) -> tuple[Picture, dict[str, Any]]:
    camera, laid = tabletop.camera_above(rng, 20), _lay(rng)
    length = float(np.linalg.norm(laid[0].sides[1]))
    things = [tabletop.random_thing(rng, rng.uniform(-1, 9, 2), length * 0.4) for _ in range(3)]
    for _ in range(rng.choice(3, p=[0.7, 0.22, 0.08])):
        held = laid[rng.integers(len(laid))]
        grip = held.points(np.array([0.5, 0.85])) + np.array([0, 0, rng.uniform(0.1, 1)])
        outward = np.arctan2(held.sides[1, 1], held.sides[1, 0]) + rng.normal(0, 0.6)
        things.append(mesh.placed(random_arm(rng, robots=0), grip, outward, length * 0.4))
    solids = np.vstack(things[rng.integers(3) :])
    solids[:, mesh.HIDES] = 1
    outline = _outline(
        np.tile(rng.choice([0.05, 0.08, 0.25], 2, p=[0.5, 0.45, 0.05]), 2).clip(0, [1, 0.08] * 2)
    )
    gloss = rng.random() ** 3 * 0.6
    prints = [_printed(rng, card, outline, camera, gloss) for card in reversed(laid)]
    top = tabletop.random_top(rng, photos)
    picture, covered = stage.draw(camera, random_light(rng), solids, [top], prints)
    owners = tabletop.owners_of([pixels(camera, card.points(outline)) for card in laid], covered)
    faces = [_label(card, number, owners, camera) for number, card in enumerate(laid, 1)]
    readable = [each for each in faces if any(index["shown"] > 0.7 for index in each["indices"])]
    return picture, {"cards": [each["card"] for each in readable], "faces": faces}
