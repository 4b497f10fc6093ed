"""What the chess nets learn from."""

from functools import partial
from pathlib import Path

from tools.dataset import boardless_photos, examples
from tools.render.close_stills import render_close_stills
from tools.render.stills import render_stills
from tools.train.chess_reader import ChessReader
from tools.train.grid_finder import GridFinder
from tools.train.piece_kinds import PieceKinds
from tools.train.piece_lean import PieceLean
from tools.train.renders import Render, rendered
from tools.train.task import Task

RENDERS: dict[str, Render] = {
    "stills": render_stills,
    "hard": partial(render_stills, hard=True),
    "close": render_close_stills,
}
# The lens of the close stills moves the crossings off the labelled grid.
STILLS: dict[type[Task], dict[str, int]] = {
    GridFinder: {"stills": 11500, "hard": 7000},
    ChessReader: {"stills": 11500, "hard": 7000},
    PieceLean: {"close": 16500},
    PieceKinds: {"close": 16500},
}


def chess_task(task: type[Task], split: Path) -> Task:
    backgrounds, renders = boardless_photos(split), []
    for name, count in STILLS[task].items():
        renders += rendered(name, RENDERS[name], count, backgrounds)
    return task(renders, list(examples(split / "chess-photos")), backgrounds)
