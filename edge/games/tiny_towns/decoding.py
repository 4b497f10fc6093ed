"""From the reader's chances to one piece a square."""

from collections.abc import Sequence

import numpy as np

from edge import values
from edge.arrays import Floats, Ints, Picture
from edge.games.tiny_towns.layout import Layout
from edge.games.tiny_towns.pieces import MONUMENT, PIECES, SIDE
from edge.games.tiny_towns.reader import Seen, TownReader
from edge.games.tiny_towns.squares import Squares
from edge.vision.grid import Grid

SURE, HIDDEN = 0.8, 0.5
TOWER = PIECES.index(MONUMENT)


def decoded(chances: Floats) -> tuple[Ints, Floats]:
    """The likeliest pieces with at most one monument, and the chance of each. A row a square."""
    rivals = np.delete(chances, TOWER, axis=1).max(axis=1)
    site = (chances[:, TOWER] / (rivals + 1e-9)).argmax()
    allowed = chances.copy()
    allowed[np.arange(len(chances)) != site, TOWER] = -1
    return allowed.argmax(axis=1), allowed.max(axis=1)


def is_legible(seen: Seen) -> bool:
    """Not if it is so dark or blurred that most of what shows is in doubt."""
    is_sure = seen.chances.max(axis=2)[seen.hidden <= HIDDEN] >= SURE
    return bool(2 * is_sure.sum() >= is_sure.size)


def squares_where(is_so: Floats) -> Squares:
    return Squares(np.flatnonzero(is_so).tolist())


def fractions(grid: Grid, size: tuple[int, ...]) -> tuple[list[float], ...]:
    return tuple((grid.corners.astype(float) / size).round(4).tolist())


def seen_in(
    reader: TownReader,
    picture: Picture,
    corners: Sequence[float] | None,
    known: Sequence[Grid] = (),
) -> list[Seen]:
    """With `corners`, only the town that lies there."""
    if not corners:
        return reader.read(picture, known)
    grid = Grid(values.outline(corners) * picture.shape[1::-1], SIDE)
    return [] if grid.is_on(known) else [reader.read_on(grid, picture)]


def towns_in(
    reader: TownReader, picture: Picture, corners: Sequence[float] | None = None
) -> dict[int, Layout]:
    """Numbered from the largest."""
    towns, size = seen_in(reader, picture, corners), picture.shape[1::-1]
    return {number: _layout(seen, size) for number, seen in enumerate(towns, 1)}


def _layout(seen: Seen, size: tuple[int, ...]) -> Layout:
    pieces, chances = decoded(seen.chances.reshape(-1, len(PIECES)))
    uncertain = squares_where((chances < SURE) | (seen.hidden.ravel() > HIDDEN))
    return Layout(tuple(PIECES[piece] for piece in pieces), fractions(seen.grid, size), uncertain)
