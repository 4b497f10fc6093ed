"""A chess table: board, pieces, clutter and arms, and the positions that stand on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import chess
import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Mask, Picture
from tools.render import mesh, surfaces
from tools.render.camera import Camera
from tools.render.script import centre_of
from tools.render.stage import Light, Sheet, Stage, lifelike, random_light

CORNERS = {"a1": (0, 0, 0), "h1": (8, 0, 0), "h8": (8, 8, 0), "a8": (0, 8, 0)}


@dataclass(frozen=True)
class Standing:
    """A piece, where it stands and which way it faces."""

    piece: chess.Piece
    at: Floats
    turn: float


@dataclass(frozen=True)
class Table:
    """Everything that stays the same through a game."""

    board: surfaces.Board
    top: Sheet
    clutter: Floats
    light: Light
    contact_shadow: float


def stand(rng: Generator, piece: chess.Piece, square: chess.Square, untidy: float) -> Standing:
    slip = rng.normal(0, untidy, 3).clip(-0.3, 0.3) * [1, 1, 0]
    return Standing(piece, centre_of(square) + slip, rng.uniform(0, 2 * np.pi))


def beside_board(rng: Generator, distance: float) -> Floats:
    """A point `distance` squares outside the playing area."""
    along, out = rng.uniform(-0.5, 8.5), rng.choice([-distance, 8 + distance])
    return np.array([along, out, 0] if rng.random() < 0.5 else [out, along, 0])


def taken(rng: Generator) -> list[Standing]:
    """Any pieces that stand beside the board."""
    symbols = rng.choice(list("PNBRQKpnbrqk"), rng.integers(12) * (rng.random() < 0.4))
    places = [beside_board(rng, rng.uniform(0.5, 2)) for _ in symbols]
    return [
        Standing(chess.Piece.from_symbol(symbol), at, rng.uniform(0, 7))
        for symbol, at in zip(symbols, places, strict=True)
    ]


def random_table(rng: Generator, photos: Sequence[Path] = (), turned_boards: float = 0.15) -> Table:
    board = surfaces.random_board(rng, turned_boards)
    floor = -board.thickness
    width = 8 + 2 * board.border
    slab = mesh.box((4, 4, floor / 2 - 0.01), (width, width, board.thickness))
    things = [mesh.painted(slab, board.texture[1, 1])]
    for _ in range(rng.integers(9)):
        size = rng.uniform(0.3, 4, 3) * [1, 1, rng.uniform(0.02, 0.5)]
        at = beside_board(rng, board.border + size.max() * 0.7 + rng.uniform(0, 4))
        at[2] = floor + size[2] / 2
        boxy = rng.random() < 0.7
        thing = mesh.box(at, size, rng.uniform(0, 3)) if boxy else mesh.ball(at, size / 2, 12)
        things.append(mesh.painted(thing, surfaces.any_colour(rng), rng.random() / 2))
    texture = surfaces.random_table(rng, photos)
    top = Sheet(texture, (4, 4, floor), 90, rng.uniform(10, 30), rng.random() ** 3 / 3)
    return Table(board, top, np.vstack(things), random_light(rng), rng.uniform(0.1, 0.55))


def training_table(rng: Generator, photos: Sequence[Path]) -> Table:
    """More varied than a film's, and slower to draw."""
    table = random_table(rng, photos)
    board = surfaces.drilled(rng, table.board) if rng.random() < 0.04 else table.board
    return replace(table, board=board, light=lifelike(rng, table.light))


def draw(
    stage: Stage,
    camera: Camera,
    table: Table,
    chessmen: dict[chess.Piece, Floats],
    pieces: Sequence[Standing],
    arms: Iterable[Floats] = (),
) -> tuple[Picture, Mask]:
    board = table.board
    # Soft shade gathers round the foot of each piece; the stage's one shadow cannot give that.
    shade = np.ones((len(board.texture) // 4,) * 2, np.float32)
    width = 8 + 2 * board.border
    for standing in pieces:
        x, y, z = standing.at
        if z < 0.1:
            spot = np.array([x + board.border, 8 + board.border - y, 0.36]) * len(shade) / width
            column, row, radius = ((spot - [0.5, 0.5, 0]) * 16).astype(int)
            cv2.circle(shade, (column, row), radius, [1 - table.contact_shadow], -1, shift=4)
    soft = cv2.resize(cv2.GaussianBlur(shade, (0, 0), 1.3), board.texture.shape[:2])
    sheet = Sheet(board.texture * soft[..., None], (4, 4, 0), width, width, board.gloss * 0.5)
    men = [mesh.placed(chessmen[each.piece], each.at, each.turn) for each in pieces]
    solids = np.vstack([*men, *arms, table.clutter])
    return stage.draw(camera, table.light, solids, [sheet, table.top])


def corner_labels(camera: Camera) -> dict[str, list[float]]:
    return {name: camera.fractions(np.array(at)).round(5).tolist() for name, at in CORNERS.items()}


def random_game(rng: Generator, plies: int) -> chess.Board:
    """Random legal play that develops and captures about as often as people do."""
    board = chess.Board()
    while board.ply() < plies and any(board.legal_moves):
        board.push(random_move(rng, board))
    return board


def random_move(rng: Generator, board: chess.Board) -> chess.Move:
    moves = list(board.legal_moves)
    weights = np.array([_appeal(board, move) for move in moves])
    return moves[rng.choice(len(moves), p=weights / weights.sum())]


def _appeal(board: chess.Board, move: chess.Move) -> float:
    if board.is_castling(move) or board.is_en_passant(move):
        return 30
    if move.promotion:
        return 20 if move.promotion == chess.QUEEN else 0.5
    if board.is_capture(move):
        return 4
    return 0.3 if board.piece_type_at(move.from_square) == chess.KING else 1
