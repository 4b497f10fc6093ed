"""Sharp stills of crowded boards, each with a set of its own, for learning the kinds of pieces."""

from collections.abc import Sequence
from itertools import count as forever
from pathlib import Path

import chess
import cv2
import numpy as np
from numpy.random import Generator

from tools.render import chess_scene as scene
from tools.render.camera import Camera, aimed
from tools.render.lens import Lens
from tools.render.sets.chessmen import random_set
from tools.render.stage import Stage
from tools.render.stills import Still, save_stills

DRAWN, SAVED = (1000, 900), (700, 630)  # shrinking smooths the edges
_OFFICERS = (4.5, 5.5, 5, 4.5, 4.2)  # the weights of knight to king


def _camera(rng: Generator) -> Camera:
    low, high = ((16, 35), (35, 65), (65, 89.9))[rng.choice(3, p=[0.16, 0.42, 0.42])]
    square_on = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    azimuth = square_on if rng.random() < 0.72 else rng.uniform(0, 2 * np.pi)
    elevation, distance = np.radians(rng.uniform(low, high)), 8.5 * 3 ** rng.random() ** 1.4
    return aimed(DRAWN, azimuth, elevation, distance, rng.normal(0, 0.04), rng.uniform(0.88, 1))


def _position(rng: Generator) -> chess.BaseBoard:
    """Any kind stands anywhere, so that the net cannot guess from the square."""
    squares = [int(square) for square in rng.choice(64, rng.integers(14, 40), replace=False)]
    sides = [bool(side) for side in rng.integers(2, size=len(squares))]
    if rng.random() < 0.35:  # in rows, where pieces hide each other
        game = scene.random_game(rng, int(24 * rng.random())).piece_map()
        squares, sides = list(game), [piece.color for piece in game.values()]
    shares = rng.dirichlet(np.array([3 * 10 ** rng.random(), *_OFFICERS]))
    board = chess.BaseBoard.empty()
    for square, side in zip(squares, sides, strict=True):
        board.set_piece_at(square, chess.Piece(int(rng.choice(6, p=shares)) + 1, side))
    return board


def _still(rng: Generator, stage: Stage, photos: Sequence[Path]) -> Still:
    camera, table, position = _camera(rng), scene.training_table(rng, photos), _position(rng)
    untidy = rng.uniform(0.04, 0.15)
    pieces = [scene.stand(rng, piece, at, untidy) for at, piece in position.piece_map().items()]
    picture, _ = scene.draw(stage, camera, table, random_set(rng), pieces + scene.taken(rng))
    x, y, height = camera.eye.round(2).tolist()
    lens = Lens(rng.uniform(-0.03, 0.08) * (rng.random() < 0.4))
    corners = {name: lens.shows(at) for name, at in scene.corner_labels(camera).items()}
    label = {"fen": position.board_fen(), "corners": corners, "camera": [x, 8 - y, height]}
    return lens.bent(cv2.resize(picture, SAVED, interpolation=cv2.INTER_AREA)), label


def render_close_stills(folder: Path, count: int, seed: int, photos: Sequence[Path]) -> None:
    """A label's `camera` is in squares from the corner a8: along the rank, down the file, up."""
    rng, stage = np.random.default_rng(seed), Stage(DRAWN)
    save_stills(folder, (_still(rng, stage, photos) for _ in forever()), count)
