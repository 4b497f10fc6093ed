"""A whole set: its pieces' sizes, colours and finish."""

import chess
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats
from tools.render import mesh
from tools.render.sets import turned_pieces
from tools.render.sets.abstract import abstract
from tools.render.sets.colours import random_colours
from tools.render.sets.knight import knight
from tools.render.sets.turning import random_style

# The maker of each piece, with its radius and height relative to the king's, at least and at most.
_PIECES = {
    chess.PAWN: (turned_pieces.pawn, (0.68, 0.88), (0.46, 0.62)),
    chess.KNIGHT: (knight, (0.8, 0.95), (0.58, 0.77)),
    chess.BISHOP: (turned_pieces.bishop, (0.8, 0.95), (0.66, 0.82)),
    chess.ROOK: (turned_pieces.rook, (0.76, 0.95), (0.5, 0.69)),
    chess.QUEEN: (turned_pieces.queen, (0.92, 1), (0.78, 0.94)),
    chess.KING: (turned_pieces.king, (1, 1), (1, 1)),
}
FOLK_SHARE, ABSTRACT_SHARE = 0.17, 0.05
_FELTS = ((0.1, 0.42, 0.25), (0.08, 0.08, 0.08), (0.4, 0.1, 0.1))


def random_set(rng: Generator) -> dict[chess.Piece, Floats]:
    style = random_style(rng, is_folk=rng.random() < FOLK_SHARE)
    king_radius = rng.uniform(0.3, 0.46)
    king_height = king_radius * rng.uniform(3.5, 5.1)
    colours = dict(zip(chess.COLORS, random_colours(rng), strict=True))
    gloss, has_tips = rng.uniform(0.05, 1), rng.random() < (0.7 if style.is_folk else 0.14)
    felt, felt_height = _FELTS[rng.integers(3)], 0.02 * (rng.random() < 0.25 + style.is_folk / 2)
    girth, stature = rng.random(2)  # the small pieces of a set are all stout, or all tall
    is_abstract, chessmen = rng.random() < ABSTRACT_SHARE, {}
    for kind, (make, radii, heights) in _PIECES.items():
        radius = king_radius * np.interp(girth * 0.65 + rng.random() * 0.35, (0, 1), radii)
        height = king_height * np.interp(stature * 0.55 + rng.random() * 0.45, (0, 1), heights)
        parts = (abstract if is_abstract else make)(rng, style, float(radius), float(height))
        shape = np.vstack(parts)
        is_tip = shape[:, mesh.COLOUR.start] == turned_pieces.TIP
        for side, colour in colours.items():
            piece = mesh.painted(shape, colour * rng.uniform(0.94, 1.04), gloss)
            piece[is_tip, mesh.COLOUR] = colours[side != has_tips]
            piece[piece[:, 2] < felt_height, mesh.COLOUR] = felt
            chessmen[chess.Piece(kind, side)] = piece
    return chessmen
