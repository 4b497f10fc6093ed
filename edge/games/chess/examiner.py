"""A close look at each piece, for when its kind matters. Tracking does without."""

import cv2
import numpy as np

from edge.arrays import Floats, Ints, Picture
from edge.games.chess.lean import Lean, LeanFinder
from edge.games.chess.reader import CLEAR_PERSPECTIVE, Reader
from edge.games.chess.reading import EMPTY, Reading
from edge.games.chess.study import Study, Verdicts
from edge.vision.grid import Grid, Window
from edge.vision.model import Model
from edge.vision.spot import Spot

CROP = (96, 160)
MAY_BE_OCCUPIED = 0.015

# The weights of each net's logits.
CLOSE_KINDS, GLANCED_KINDS, CLOSE_EMPTY = 0.87, 0.42, 0.4
COMMONNESS = np.array([2.0, 0, 0, 0, 0, 0])  # of each kind in training; decoding has its own odds

_MIDDLE = np.s_[89:120, 36:60]  # of a crop: always on the piece
_SWATCHES = Window(cell_pixels=4, margin=0, far_margin=0)


def crop_at(spot: Spot, picture: Picture) -> Picture:
    """A repeated edge would make a piece that is cut off look tall."""
    return spot.cut(picture, CROP, cv2.BORDER_CONSTANT)


class Examiner:
    def __init__(self, reader: Reader, mirrors: bool) -> None:
        """With `mirrors`, each net also sees the mirror image: slower, and a little surer."""
        self._reader, self._flips = reader, (False, True)[: 1 + mirrors]
        self.model, self._find_lean = Model("piece_kinds"), LeanFinder()

    def rest(self) -> None:
        self.model.rest()
        self._find_lean.model.rest()

    def study(self, grid: Grid, picture: Picture) -> Study:
        lean = self._find_lean(grid, picture)
        glance, features = self._glance(grid, picture, lean)
        cells = np.flatnonzero(1 - glance.chances[..., EMPTY] > MAY_BE_OCCUPIED)
        cells = cells if len(cells) else np.zeros(1, int)
        crops = np.array([crop_at(lean.spot(grid, cell), picture) for cell in cells.tolist()])
        own, for_set, likeness, tone = map(np.array, zip(*map(self._look, crops), strict=True))
        looks, sides, features = (
            each.reshape(64, -1)[cells] for each in (glance.kinds, glance.sides, features)
        )
        occupied = 1 - sides[:, EMPTY] + 1e-6
        close = own + np.average(for_set, 0, occupied)  # each has a say on what the set is like
        glanced = np.log(looks / occupied[:, None] + 1e-3)
        kinds = CLOSE_KINDS * close[:, 1:] + GLANCED_KINDS * glanced - COMMONNESS
        emptiness = close[:, EMPTY] - np.logaddexp.reduce(close[:, 1:], axis=1)
        side_logits = np.log(sides + 1e-4)
        side_logits[:, EMPTY] += CLOSE_EMPTY * (emptiness + 1).clip(-6, 6)
        return Study(
            glance,
            cells,
            Verdicts(side_logits, _traits(tone, features)),
            Verdicts(kinds, _traits(likeness, features)),
            _palette(grid, picture, glance, cells, crops, lean),
        )

    def _glance(self, grid: Grid, picture: Picture, lean: Lean) -> tuple[Reading, Floats]:
        is_clear = grid.nearness.max() > CLEAR_PERSPECTIVE
        quarters = int(grid.nearness.argmax()) if is_clear else lean.quarters
        looks = [self._reader.read_features(grid, picture, quarters, flip) for flip in self._flips]
        readings, features = zip(*looks, strict=True)
        chances = np.mean([each.chances for each in readings], axis=0)
        hidden = np.mean([each.hidden for each in readings], axis=0)
        return Reading(chances, hidden, readings[0].looks), np.mean(features, axis=0)

    def _look(self, crop: Picture) -> list[Floats]:
        looks = (self.model(cv2.flip(crop, 1) if flip else crop, crop) for flip in self._flips)
        return [np.mean(part, axis=0).ravel() for part in zip(*looks, strict=True)]


def _traits(*parts: Floats) -> Floats:
    units = [part / (np.linalg.norm(part, axis=1, keepdims=True) + 1e-6) for part in parts]
    return np.asarray(np.hstack(units) / np.sqrt(len(parts)))


def _palette(
    grid: Grid, picture: Picture, glance: Reading, cells: Ints, crops: Picture, lean: Lean
) -> Floats:
    """The dark squares' and both sides' colours against the light squares', and the camera's tilt.

    What is not in view is NaN.
    """
    squares = grid.rectify(picture, _SWATCHES).reshape(8, 4, 8, 4, 3)[:, 1:3, :, 1:3]
    colours = squares.mean(axis=(1, 3)).reshape(64, 3)
    colours[cells] = crops[:, *_MIDDLE].mean(axis=(1, 2))
    sides = np.where(glance.hidden < 0.5, glance.sides.argmax(axis=2), -1).ravel()
    is_even = np.indices((8, 8)).sum(axis=0).ravel() % 2 == 0
    groups = ((sides == EMPTY) & is_even, (sides == EMPTY) & ~is_even, sides == 1, sides == 2)
    even, odd, white, black = (
        np.log(np.median(colours[group], axis=0) + 8) if group.any() else np.full(3, np.nan)
        for group in groups
    )
    dark, light = sorted((even, odd), key=np.sum)
    against = np.array([dark, white, black]) - light
    levels = against.mean(axis=1, keepdims=True)
    tilt = np.arctan(np.hypot(*lean.middle))
    return np.hstack([0.4 * levels.ravel(), (against - levels).ravel(), 0.4 * tilt])
