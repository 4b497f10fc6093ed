"""Labelled stills for training, in the format of the real photos."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import chess
import cv2
import numpy as np
from numpy.random import Generator
from tqdm import trange

from edge.arrays import Floats, Mask, Picture
from edge.vision.grid import lattice
from tools.render import chess_scene as scene
from tools.render import mesh
from tools.render.camera import Camera, random_camera
from tools.render.chessmen import random_set
from tools.render.hands import random_arm
from tools.render.sets import chessmen as fine
from tools.render.stage import Stage

SIZE = (704, 528)
STILLS_PER_SET = 3

Still = tuple[Picture, dict[str, Any]]


def _random_position(rng: Generator) -> chess.BaseBoard:
    """Half are from games, and half random so that the net cannot guess from the square."""
    if rng.random() < 0.5:
        return scene.random_game(rng, int(110 * rng.random() ** 2))
    board = chess.BaseBoard.empty()
    count = rng.integers(12, 44) if rng.random() < 0.92 else rng.integers(4)
    for square in rng.choice(64, count, replace=False):
        board.set_piece_at(int(square), chess.Piece.from_symbol(rng.choice(list("PNBRQKpnbrqk"))))
    return board


def _random_arms(rng: Generator, chessmen: dict[chess.Piece, Floats]) -> list[Floats]:
    arms = []
    for _ in range(rng.choice(3, p=[0.68, 0.27, 0.05])):
        tip = np.array([*rng.uniform(-0.5, 8.5, 2), rng.uniform(0.6, 2.4)])
        arms.append(mesh.placed(random_arm(rng), tip, rng.uniform(0, 2 * np.pi)))
        if tip[2] > 1.5 and rng.random() < 0.6:
            held = mesh.placed(list(chessmen.values())[rng.integers(12)], tip - [0, 0, 0.8])
            held[:, mesh.HIDES] = 1
            arms.append(held)
    return arms


def _shuffled_position(rng: Generator) -> chess.BaseBoard:
    """Shaped like a game, but with other kinds: else the net learns the home ranks by heart."""
    board = scene.random_game(rng, int(90 * rng.random() ** 2))
    pawns_too = rng.random() < 0.4
    for side in chess.COLORS:
        squares = chess.SquareSet(
            board.occupied_co[side] & (chess.BB_ALL if pawns_too else ~board.pawns)
        )
        pieces = [board.piece_at(square) for square in squares]
        for square, index in zip(squares, rng.permutation(len(pieces)), strict=True):
            board.set_piece_at(square, pieces[index])
    return board


def _grip(rng: Generator, held: scene.Standing, chessmen: dict[chess.Piece, Floats]) -> Floats:
    """An arm from the nearer edges, with its fingertips on a piece whose square still shows."""
    height = chessmen[held.piece][:, 2].max() * rng.uniform(0.55, 0.95)
    outward = np.arctan2(held.at[1] - 4, held.at[0] - 4) + rng.normal(0, 0.7)
    return mesh.placed(random_arm(rng, robots=0.05), held.at + np.array([0, 0, height]), outward)


def _hidden_shares(camera: Camera, covered: Mask) -> list[float]:
    """How much of a short piece on each square an arm would hide, from a8 to h1."""
    centres = np.pad(lattice(np.arange(8) + 0.5) * [1, -1] + [0, 8], ((0, 0), (0, 1)))
    probes = [(x, y, z) for x in (-0.25, 0.25) for y in (-0.25, 0.25) for z in (0, 0.4)]
    pixels = camera.fractions(centres[:, None] + probes) * camera.size
    columns, rows = pixels.astype(int).clip(0, np.array(camera.size) - 1).T
    return [float(share) for share in covered[rows, columns].mean(axis=0)]


def _still(
    rng: Generator,
    stage: Stage,
    chessmen: dict[chess.Piece, Floats],
    photos: Sequence[Path],
    hard: bool,
) -> Still:
    camera, table = random_camera(rng, SIZE), scene.training_table(rng, photos)
    arms = _random_arms(rng, chessmen)
    if rng.random() < 0.05 and not hard:
        return stage.draw(camera, table.light, table.clutter, [table.top])[0], {}
    position = _shuffled_position(rng) if hard else _random_position(rng)
    untidy = rng.uniform(0.03, 0.14)
    pieces = [scene.stand(rng, piece, at, untidy) for at, piece in position.piece_map().items()]
    held = pieces[rng.integers(len(pieces))] if hard and not arms and rng.random() < 0.3 else None
    arms += [_grip(rng, held, chessmen)] if held else []
    picture, covered = scene.draw(stage, camera, table, chessmen, pieces + scene.taken(rng), arms)
    label = {"fen": position.board_fen(), "corners": scene.corner_labels(camera)}
    hidden = _hidden_shares(camera, covered)
    if held:
        hidden[(7 - int(held.at[1])) * 8 + int(held.at[0])] = 1
    return picture, {**label, "hidden": hidden}


def render_stills(
    folder: Path, count: int, seed: int, photos: Sequence[Path], hard: bool = False
) -> None:
    """Stills with no `corners` in their label show no board.

    `hard` ones have the kinds of pieces shuffled, and fingers on pieces.
    """
    rng, stage = np.random.default_rng(seed), Stage(SIZE)

    def stills() -> Iterator[Still]:
        while True:
            chessmen = (fine.random_set if rng.random() < 0.6 else random_set)(rng)
            for _ in range(STILLS_PER_SET):
                yield _still(rng, stage, chessmen, photos, hard)

    save_stills(folder, stills(), count)


def save_stills(folder: Path, stills: Iterator[Still], count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "labels.jsonl").open("w", buffering=1) as labels:
        for index in trange(count, desc="rendering", disable=None):
            picture, label = next(stills)
            name = f"{index:05}.jpg"
            cv2.imwrite(str(folder / name), picture, [cv2.IMWRITE_JPEG_QUALITY, 92])
            print(json.dumps({"file": name, **label}), file=labels)
