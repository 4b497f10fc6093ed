"""What `calibrate` and `doctor` make of a table of Tiny Towns."""

from collections.abc import Callable, Sequence

import numpy as np

from edge.arrays import Picture
from edge.config import Config
from edge.events import Json
from edge.games.chess.advice import elevation
from edge.games.chess.eye import no_board_hint
from edge.games.tiny_towns.decoding import towns_in
from edge.games.tiny_towns.layout import scored
from edge.games.tiny_towns.pieces import SIDE
from edge.games.tiny_towns.ranking import ranked
from edge.games.tiny_towns.reader import TownReader
from edge.vision.grid import Grid

LOW_DEGREES, SMALL_PIXELS = 30, 28


def reader_for(config: Config) -> Callable[[Picture], list[Json]]:
    reader, corners = TownReader(), config.corners_for("tiny-towns")
    return lambda picture: ranked(scored(towns_in(reader, picture, corners), config.tiny_towns))


def verdict(picture: Picture, towns: Sequence[Json]) -> tuple[bool, str]:
    """Whether all is well, and in words how the towns are seen."""
    if not towns:
        return False, f"No town is in view. {no_board_hint(picture)}"
    grids = [Grid(np.multiply(town["corners"], picture.shape[1::-1]), SIDE) for town in towns]
    degrees, pixels = min(map(elevation, grids)), min(grid.cell_pixels for grid in grids)
    doubts = sum(len(town["uncertain"]) for town in towns)
    advice = [
        *["Raise the camera: buildings hide the cubes behind them."] * (degrees < LOW_DEGREES),
        *["Move the camera closer, or raise its resolution."] * (pixels < SMALL_PIXELS),
        *[f"Squares in doubt: {doubts}. Add light, and avoid glare."] * bool(doubts),
    ]
    count = "One town is" if len(towns) == 1 else f"{len(towns)} towns are"
    seen = f"{count} in view, from about {degrees} degrees, at {pixels:.0f} pixels a square."
    return not advice, " ".join([seen, *advice])
