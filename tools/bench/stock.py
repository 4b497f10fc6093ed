"""Photos, folders of stills and stored games to time."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chess
import cv2
import numpy as np

from edge.arrays import Picture
from edge.capture.photos import jpeg
from edge.events import Entry
from edge.games.chess.pgn import Scoresheet
from edge.storage import DataDir
from tools.bench.footage import HD, SEED, Clip, cached, studio
from tools.hall.tables import Table
from tools.render.script import Change
from tools.render.stage import Stage

LONG_GAME = 300  # plies
STORED_PLIES = 80


def first_picture(clip: Clip) -> Picture:
    return np.asarray(cv2.VideoCapture(str(clip.path)).read()[1])


def photo(clip: Clip, megapixels: float) -> Path:
    """The clip's first frame, enlarged, with grain so that it is as dear to decode as a photo."""

    def make(path: Path) -> None:
        picture = first_picture(clip)
        scale = (megapixels * 3e6 / picture.size) ** 0.5
        picture = cv2.resize(picture, None, fx=scale, fy=scale)
        grain = np.random.default_rng(SEED).integers(10, size=picture.shape, dtype=np.uint8)
        path.write_bytes(jpeg(cv2.add(picture, grain)))

    return cached(f"{clip.scene}-{megapixels:g}mp.jpg", make)


def long_game() -> chess.Board:
    """Random moves with no checks and few captures, so that the board stays full."""
    rng, board = random.Random(SEED), chess.Board()
    while board.ply() < LONG_GAME:
        moves = [move for move in board.legal_moves if not board.gives_check(move)]
        weights = [0.25 if board.is_capture(move) else 1 for move in moves]
        board.push(rng.choices(moves, weights)[0])
    return board


def _stills(plies: int) -> Iterator[Picture]:
    table, board = studio(HD, Stage(HD)), chess.Board()
    for move in [*long_game().move_stack[:plies], chess.Move.null()]:
        table.arrange(Change(0, 0, None, None, board, board.turn))
        yield table.still()
        board.push(move)


def stills(plies: int) -> Path:
    """A folder with the start of the long game, and a picture after each ply."""

    def make(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for ply, picture in enumerate(_stills(plies)):
            (folder / f"{ply:04}.jpg").write_bytes(jpeg(picture))

    return cached(f"stills-{plies}", make)


def stored_games(count: int) -> Path:
    """A data folder with that many copies of one game's file, and no journal."""
    return cached(f"games-{count}", partial(_store, count))


def _store(count: int, root: Path) -> None:
    table, folder = Table("bench"), DataDir(root).games
    events = [table.start(), *map(table.move, long_game().move_stack[:STORED_PLIES])]
    pgn = Scoresheet.of(Entry.from_json(event.decode()) for event in events).pgn()
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"game-{number:05}.pgn").write_text(pgn)
