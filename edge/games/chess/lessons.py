"""Lays a known position over a study of it, so that the set can be learned."""

import chess
import numpy as np

from edge.arrays import Ints
from edge.games.chess.reading import EMPTY, KINGS, QUEENS, SIDES, contents_of
from edge.games.chess.study import Study

MOST_ASTRAY = 1  # squares that surely differ; more, and it is some other position
SURELY = 0.95
ROYALS_SWAPPED = 4.0  # nats
UNKNOWN = -1


def teachable(study: Study, board: chess.BaseBoard) -> Ints | None:
    """The board's contents laid out as the study is, if that is what it shows."""
    upright, reading = contents_of(board).reshape(8, 8)[::-1], study.reading
    sides = np.log(reading.sides + 0.02)

    def fit(contents: Ints) -> float:
        return float(np.take_along_axis(sides, SIDES[contents][..., None], axis=2).sum())

    contents = max((np.rot90(upright, quarters) for quarters in range(4)), key=fit).copy()
    empty = reading.chances[..., EMPTY]
    is_astray = np.where(contents == EMPTY, 1 - empty, empty) > SURELY
    if (is_astray & (reading.hidden < 0.5)).sum() > MOST_ASTRAY:
        return None
    contents[is_astray] = UNKNOWN
    kinds = np.log(reading.kinds + 1e-6)
    kingly = kinds[..., chess.KING - 1] - kinds[..., chess.QUEEN - 1]
    for queen, king in zip(QUEENS, KINGS, strict=True):
        if kingly[contents == queen].sum() - kingly[contents == king].sum() > ROYALS_SWAPPED:
            contents[np.isin(contents, (queen, king))] = UNKNOWN  # people do set them up so
    return contents
