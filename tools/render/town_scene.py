"""Towns on a table, with supply piles, cards and hands. Units are squares until the last step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from edge.games.tiny_towns.pieces import EMPTY, PIECES, SIDE
from edge.vision.grid import UNIT_SQUARE, Grid, lattice
from tools.render import mesh, surfaces, tabletop, town_prints
from tools.render.camera import Camera, aimed
from tools.render.hands import random_arm
from tools.render.stage import Light, Printed, Sheet, Stage, random_light
from tools.render.town_pieces import posed, random_pieces

Town = Sequence[Sequence[str]]  # rows of PIECES, the far one first

THICKNESS = 0.05
ARM_SCALE = 1.15  # arms are sized for chess squares
_CORNERS = np.pad((UNIT_SQUARE - 0.5) * (SIDE, -SIDE), ((0, 0), (0, 1)))
_CENTRES = np.pad(lattice(np.arange(SIDE) + 0.5 - SIDE / 2) * (0.96, -0.96), ((0, 0), (0, 1)))


@dataclass(frozen=True)
class Box:
    """A copy of the game, and the table that it is played on."""

    pieces: dict[str, Floats]
    board: Picture
    cards: list[Picture]
    top: Floats


@dataclass(frozen=True)
class Shot:
    picture: Picture
    grids: list[Grid]  # the cardboard of each town, laid out as the town was given
    hidden: list[Floats]  # how much of each square a hand covers


def random_box(rng: Generator, photos: Sequence[Path] = ()) -> Box:
    cards = [town_prints.random_card(rng), town_prints.random_decoy(rng)]
    top = surfaces.random_table(rng, photos)
    if rng.random() < 0.3:  # about as light as the board, whose edge is then faint
        pale = surfaces.hsv(*rng.uniform((0.05, 0.05, 0.65), (0.14, 0.45, 0.95)))
        top = pale * (0.6 + 0.4 * top / (top.mean(axis=(0, 1)) + 0.01))
    return Box(random_pieces(rng), town_prints.random_board(rng), cards, top)


def _seats(rng: Generator, count: int) -> Floats:
    """The x, y and turn of each board, in rows from the far left: touching, close or apart."""
    gap = rng.choice([0, 0.4, 2.5], p=[0.25, 0.25, 0.5]) * rng.uniform(0.5, 1.5)
    columns = count if count < 3 else (count + 1) // 2
    places = np.array([(index % columns, -(index // columns)) for index in range(count)])
    places = (places - places.max(axis=0) / 2 - places.min(axis=0) / 2) * (SIDE + gap)
    slips = rng.uniform(-1, 1, (count, 3)) * gap * (0.15, 0.15, 0.1)
    slips[:, 0] += (places[:, 1] < 0) * rng.uniform(-1.5, 1.5) * rng.integers(2)
    return np.asarray(np.pad(places, ((0, 0), (0, 1))) + slips)


def _flat(picture: Picture, size: tuple[float, float], gloss: float) -> Printed:
    quad = np.zeros((6, mesh.VERTEX_FLOATS), np.float32)
    order = [0, 3, 2, 0, 2, 1]
    quad[:, :3], quad[:, 6:8] = _CORNERS[order] / SIDE * (*size, 1), UNIT_SQUARE[order]
    quad[:, mesh.NORMAL], quad[:, mesh.GLOSS] = (0, 0, 1), gloss
    return Printed(quad, picture)


def _town(rng: Generator, box: Box, town: Town, detail: int) -> tuple[Floats, Printed]:
    """A piece's pose depends only on its square, so that a town can grow from shot to shot."""
    untidy, lying = rng.uniform(0.04, 0.15), rng.choice([0.02, 0.8], p=[0.9, 0.1])
    square_on, lamp = rng.random() < 0.3, rng.normal(0, 0.35, 2)
    edge = rng.uniform(0.15, 0.6) * np.array([1, 0.95, 0.8])
    solids = [mesh.painted(mesh.box((0, 0, -0.03), (SIDE, SIDE, THICKNESS)), edge)]
    shade, depth = np.full((128, 128, 3), 255, np.uint8), [rng.uniform(160, 255)] * 3
    for name, centre, own in zip(np.ravel(town), _CENTRES, rng.spawn(SIDE**2), strict=True):
        if name == EMPTY:
            continue
        at = centre + own.normal(0, untidy, 3).clip(-0.28, 0.28) * (1, 1, 0)
        turn = own.normal(own.integers(4) * np.pi / 2, 0.15 if square_on else 9)
        solids.append(mesh.placed(posed(own, box.pieces, name, lying), at, turn))
        cast = solids[-1][:, :2] + solids[-1][:, 2:3] * lamp  # the stage has only one shadow
        outline = cv2.convexHull(((cast * (1, -1) / SIDE + 0.5) * len(shade)).astype(np.int32))
        cv2.fillConvexPoly(shade, outline, depth)
    board = np.rot90(box.board, int(rng.integers(4))).copy()
    soft = cv2.resize(cv2.blur(shade, (3, 3)), board.shape[:2])
    board = cv2.multiply(board, soft, scale=1 / 255)
    if rng.random() < 0.35:
        board = town_prints.with_glare(rng, board)
    board = cv2.resize(board, (detail, detail), interpolation=cv2.INTER_AREA)  # else it shimmers
    return np.vstack(solids), _flat(board, (SIDE, SIDE), rng.random() ** 3 * 0.25)


def _clutter(rng: Generator, box: Box, seats: Floats) -> tuple[list[Floats], list[Printed]]:
    solids, prints = [], []
    reach = np.abs(seats[:, :2]).max(initial=0) + 7
    for index, place in enumerate(rng.uniform(-reach, reach, (rng.integers(1, 20), 2))):
        room = np.abs(seats[:, :2] - place).max(axis=1).min(initial=9) - SIDE / 2
        at, kind = np.array([*place, -THICKNESS]), rng.random()
        if kind < 0.4 and room > 0.5:
            name, spread = PIECES[rng.integers(1, len(PIECES))], min(room - 0.4, 0.8)
            piece = posed(rng, box.pieces, name, 0.7)
            slips = rng.uniform((-spread, -spread, 0), (spread, spread, 0.1), (rng.integers(12), 3))
            solids += [mesh.placed(piece, at + slip, rng.uniform(0, 7)) for slip in slips]
        elif kind < 0.85 and room > 1.6:
            is_decoy = bool(room > 3 and rng.random() < 0.3)
            card = _flat(box.cards[is_decoy], (4, 4) if is_decoy else (2, 3), 0.1)
            at[2] += 0.01 + index / 600
            prints.append(replace(card, mesh=mesh.placed(card.mesh, at, rng.uniform(0, 7))))
        elif room > 1.5:
            solids.append(tabletop.random_thing(rng, place, rng.uniform(0.5, 1.6)))
    return solids, prints


def _arm(rng: Generator, box: Box, seat: Floats) -> Floats:
    tip = np.array([*seat[:2] + rng.uniform(-2.6, 2.6, 2), rng.uniform(0.4, 1.6)])
    arm = mesh.placed(random_arm(rng, robots=0), tip, rng.uniform(0, 7), ARM_SCALE)
    held = mesh.placed(box.pieces[PIECES[rng.integers(1, len(PIECES))]], tip - (0, 0, 0.2))
    held[:, mesh.HIDES] = 1
    return np.vstack([arm, held]) if rng.random() < 0.5 else arm


def _light(rng: Generator) -> Light:
    light = random_light(rng)
    sky = light.sky * rng.uniform(0.4, 1.3)
    on_table = sky + light.key_colour * light.key[2] + light.fill_colour * light.fill[2]
    gain = rng.uniform(0.65, 1.15) / on_table.mean()
    key, fill = light.key_colour * gain, light.fill_colour * gain
    return replace(light, sky=sky * gain, key_colour=key, fill_colour=fill)


def shoot(
    rng: Generator, stage: Stage, box: Box, towns: Sequence[Town], camera: Camera, arms: int = 0
) -> Shot:
    """The boards together take the place of a chess board, which is what cameras are aimed at."""
    seats, light = _seats(rng, len(towns) or 1)[: len(towns)], _light(rng)
    span = 2 * np.abs(seats[:, :2]).max(initial=0) + SIDE
    scale, middle = 8 / span, np.array([4, 4, 0])

    def pixels(points: Floats, seat: Floats) -> Floats:
        on_table = points @ tabletop.turning(seat[2]) + (*seat[:2], 0)
        return tabletop.pixels(camera, on_table * scale + middle)

    grids = [Grid(pixels(_CORNERS, seat), SIDE) for seat in seats]
    solids, prints = _clutter(rng, box, seats)
    for town, seat, grid in zip(towns, seats, grids, strict=True):
        detail = min(int(grid.cell_pixels * SIDE * 1.3), town_prints.PIXELS)
        pieces, board = _town(rng, box, town, detail)
        solids.append(mesh.placed(pieces, (*seat[:2], 0), seat[2]))
        prints.append(replace(board, mesh=mesh.placed(board.mesh, (*seat[:2], 0), seat[2])))
    top = Sheet(box.top, (4, 4, -THICKNESS * scale), 120, rng.uniform(6, 25), rng.random() ** 3 / 3)
    solids += [_arm(rng, box, rng.choice(seats)) for _ in range(arms if towns else 0)]
    solids.append(tabletop.random_thing(rng, np.array([span, span]), 1))
    everything = mesh.placed(np.vstack(solids), middle, scale=scale)
    normals = everything[:, mesh.NORMAL]
    upright = 1 - np.abs(normals[:, 2:]) / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-6)
    everything[:, mesh.COLOUR] *= 1 + upright * rng.uniform(-0.2, 0.25)  # rooms light sides unlike
    prints = [replace(each, mesh=mesh.placed(each.mesh, middle, scale=scale)) for each in prints]
    picture, covered = stage.draw(camera, light, everything, [top], prints)

    probes = _CENTRES[:, None] + [(x, y, 0.1) for x in (-0.2, 0, 0.2) for y in (-0.2, 0, 0.2)]
    spots = [pixels(probes, seat).astype(int).clip(0, np.array(stage.size) - 1) for seat in seats]
    hidden = [covered[at[..., 1], at[..., 0]].mean(axis=1).reshape(SIDE, SIDE) for at in spots]
    return Shot(picture, grids, hidden)


def town_shot(
    stage: Stage,
    towns: Sequence[Town],
    elevation: float = 60,
    azimuth: float = 0,
    fill: float = 0.85,
    seed: int = 0,
    arms: int = 0,
) -> Shot:
    """Angles are in degrees; at azimuth 0 the last row is nearest. A seed keeps its table."""
    rng = np.random.default_rng(seed)
    camera = aimed(stage.size, np.radians(azimuth - 90), np.radians(elevation), 18, fill=fill)
    return shoot(rng, stage, random_box(rng), towns, camera, arms)
