"""What is likely in chess, as a soft prior on the kinds of the pieces.

A position is either from a game, where a set has so many of each kind and each has its haunts, or
it is any arrangement at all. The pieces' looks decide which, so a puzzle reads as it stands.
"""

import json
from functools import cache

import numpy as np

from edge.arrays import Floats, Ints, Mask
from edge.vision.model import MODELS

PLACES = MODELS / "piece_places.json"  # by stage, square and kind: White's shares, in percent
STAGES = (8, 20, 30)  # pieces on the board
PAWN, BISHOP, KING = 0, 2, 5

ANY_ARRANGEMENT = 0.25
MOST_IN_AN_ARMY = 22  # a few may be imagined, or given the wrong colour
LONE_PAWN, DOUBLED_PAWN = 1.6, 0.2
PLACE_WEIGHT, OUT_OF_PLACE = 0.8, 0.1
_ANY_KIND = np.array([0.3, 0.15, 0.15, 0.16, 0.12, 0.12])

# A tally counts pawns, knights, dark-squared bishops, rooks, queens, kings and the other bishops.
_IN_A_SET = (8, 2, 1, 2, 1, 1, 1)
_ONE_MORE = (1e-4, 0.003, 0.01, 0.003, 0.02, 1e-4, 0.01)
_NO_KING, _PAWN_ON_END_RANK = 0.01, 1e-3


def weighed(looks: Floats, squares: Ints, is_white: Mask, from_game: bool) -> tuple[Ints, Floats]:
    """The likeliest kinds of the pieces together, and each piece's chance of each kind.

    `looks` are the chances of pawn to king by a piece's look alone.
    """
    loose = looks * _ANY_KIND / (looks @ _ANY_KIND)[:, None]
    if max(is_white.sum(), (~is_white).sum()) > MOST_IN_AN_ARMY:
        return loose.argmax(axis=1), loose
    places = _places(np.where(is_white, squares, squares ^ 56))
    kinds, chances = np.zeros(len(looks), int), np.zeros_like(looks)
    odds = np.log((1 - ANY_ARRANGEMENT) / ANY_ARRANGEMENT) - np.log(looks @ _ANY_KIND).sum()
    for side in (is_white, ~is_white):
        army = _Army(squares[side], 1e-9 if from_game else _NO_KING)
        weights = looks[side] * places[side]
        weights[:, PAWN] *= _lone_on_file(squares[side], army.chances(weights)[0][:, PAWN])
        kinds[side], (chances[side], total) = army.likeliest(weights), army.chances(weights)
        odds += np.log(total / army.tails(places[side], np.add)[0][0])
    share = 1 if from_game else 1 / (1 + np.exp(-odds.clip(-30, 30)))
    return kinds if share > 0.5 else loose.argmax(axis=1), share * chances + (1 - share) * loose


def _lone_on_file(squares: Ints, pawns: Floats) -> Floats:
    """Doubled pawns are rarer than the squares alone would have it."""
    shares_file = (squares[:, None] % 8 == squares % 8) & (squares[:, None] != squares)
    return np.asarray(LONE_PAWN * (1 - (1 - DOUBLED_PAWN) * shares_file * pawns).prod(axis=1))


class _Army:
    """One side's pieces, taken in turn while a tally of their kinds is kept."""

    def __init__(self, squares: Ints, no_king: float) -> None:
        after, factor, has_king = _tallies()
        self._ending = np.where(has_king, 1, no_king)
        on_light = (squares + squares // 8) % 2
        counted = [[0, 1, 6 if is_light else BISHOP, 3, 4, 5] for is_light in on_light]
        self._steps = [(after[each], factor[each]) for each in counted]

    def tails(self, weights: Floats, join: np.ufunc) -> list[Floats]:
        """For each piece and tally so far, the weight of that piece and all after it."""
        tails = [self._ending]
        for weight, (after, factor) in zip(weights[::-1], self._steps[::-1], strict=True):
            tails.append(join.reduce(weight[:, None] * factor * tails[-1][after]))
        return tails[::-1]

    def likeliest(self, weights: Floats) -> list[int]:
        kinds, tally, tails = [], 0, self.tails(weights, np.maximum)
        for weight, (after, factor), tail in zip(weights, self._steps, tails[1:], strict=True):
            kinds.append(int((weight * factor[:, tally] * tail[after[:, tally]]).argmax()))
            tally = after[kinds[-1], tally]
        return kinds

    def chances(self, weights: Floats) -> tuple[Floats, float]:
        """Of each kind of each piece, and the weight of all arrangements together."""
        tails, chances = self.tails(weights, np.add), np.zeros_like(weights)
        reached = np.eye(1, len(self._ending))[0]
        for index, (after, factor) in enumerate(self._steps):
            flow = weights[index, :, None] * factor * reached
            chances[index] = (flow * tails[index + 1][after]).sum(axis=1) / tails[0][0]
            reached = np.bincount(after.ravel(), flow.ravel(), len(reached)).astype(float)
        return chances, float(tails[0][0])


@cache
def _tallies() -> tuple[Ints, Floats, Mask]:
    """For each kind and tally, the next tally and the odds of that step; and which have a king."""
    shape = [most + 1 for most in _IN_A_SET]
    counts = np.indices(shape).reshape(len(shape), -1)
    is_full = counts == np.array(_IN_A_SET)[:, None]
    strides = np.prod(shape) // np.cumprod(shape)
    after = np.arange(counts.shape[1]) + strides[:, None] * ~is_full
    factor = np.where(is_full, np.array(_ONE_MORE)[:, None], 1)
    return after, factor, is_full[KING]


@cache
def _shares() -> Floats:
    return np.asarray(np.divide(json.loads(PLACES.read_text()), 100))


def _places(squares: Ints) -> Floats:
    """How usual each kind is on each of the squares, seen from its own side."""
    stages = [np.interp(len(squares), STAGES, each) for each in np.eye(len(STAGES))]
    shares = np.tensordot(stages, _shares(), 1)[squares]
    places = (shares + OUT_OF_PLACE / 6) ** PLACE_WEIGHT
    places[np.isin(squares // 8, (0, 7)), PAWN] *= _PAWN_ON_END_RANK
    return np.asarray(places)
