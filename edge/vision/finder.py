"""Finds boards with pieces on them.

One small net shows the playing area and a lattice of marks on it, hidden ones too. The area gives
a rough outline in the whole picture. The net then looks at the view straightened by that outline,
where the marks are evenly spaced, and a lattice fitted to them gives a better one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.vision.chequers import chequering, runs_on
from edge.vision.grid import UNIT_SQUARE, Grid, Window, inside, lattice, project
from edge.vision.lattice import Lattice, fit_lattice
from edge.vision.model import Model, sigmoid
from edge.vision.patches import middle_board, outlines_of, parted, solidity

STRIDE = 4
OFFSET_GAIN = 6  # brings offsets to the range of the logits, with which they share an int8 scale

MIN_CHEQUERING = 0.3
MIN_MARKS_SHARE = 0.6
MIN_SOLIDITY = 0.97  # the net is less sure of playing cards than of a town
NEARLY_BEST = 0.92
MAX_PASSES = 5
SETTLED = 0.3  # cells; a pass that moves no corner this far is the last

_CLOSE = Window(cell_pixels=16, margin=2, far_margin=2)
_SAMPLES_PER_CELL = _CLOSE.cell_pixels / STRIDE

type _Place = tuple[Floats, int]  # corners, and the count of marks within


@dataclass(frozen=True, eq=False)
class Pattern:
    """A kind of board, and what its net shows of it. Lengths are in cells."""

    model: str
    cells: int
    first_mark: float  # from the edge: 1 for the inner crossings, 0.5 for the cells' centres
    rim: float  # left out of the area, so that boards which touch stay apart
    rounds: Sequence[Sequence[Floats]]  # of parts of the picture, for boards too small in the whole
    is_crowded: bool  # several boards are usual, of any size and side by side
    clarity: Callable[[Grid, Picture], float]  # of the squares in the pixels, up to 1
    check: Callable[[Grid, Picture], bool]  # against the pixels
    light: Callable[[Picture], Picture] = np.asarray  # from a view to `Model`'s sample

    @property
    def view_pixels(self) -> int:
        return round((self.cells + 2 * _CLOSE.margin) * _CLOSE.cell_pixels)

    def marks(self, grid: Grid) -> Floats:
        """In pixels."""
        return project(grid.homography, lattice(np.arange(self.first_mark, self.cells)))


def tiles(count: int, size: float) -> list[Floats]:
    """Overlapping parts of a picture, `count` each way."""
    return [UNIT_SQUARE * size + at for at in lattice(np.linspace(0, 1 - size, count))]


def _chequered(grid: Grid, picture: Picture) -> float:
    return abs(chequering(grid, picture))


def _is_chequered(grid: Grid, picture: Picture) -> bool:
    return _chequered(grid, picture) >= MIN_CHEQUERING and not runs_on(grid, picture)


CHESS = Pattern(
    "grid_finder",
    cells=8,
    first_mark=1,
    rim=0,
    rounds=[[part] for part in (UNIT_SQUARE * 0.625 + 0.1875, *tiles(2, 0.625))],
    is_crowded=False,
    clarity=_chequered,
    check=_is_chequered,
)


def whole_picture(picture: Picture) -> Grid:
    return Grid(UNIT_SQUARE * picture.shape[1::-1])


class Finder:
    def __init__(self, pattern: Pattern = CHESS) -> None:
        self.pattern, self.model = pattern, Model(pattern.model)

    def find_all(self, picture: Picture, known: Sequence[Grid] = ()) -> list[Grid]:
        """The boards in the picture, largest first. The `known` ones are not fitted again."""
        whole = whole_picture(picture)
        found: list[Grid] = []
        failed: list[Grid] = []
        for parts in ([UNIT_SQUARE], *self.pattern.rounds):
            before = len(found)
            for part in parts:
                region = Grid(project(whole.homography, part * whole.cells))
                failed += self._try(self._guesses(region, picture, found), picture, found, known)
            if self.pattern.is_crowded:
                self._try(_beside(found, failed), picture, found, known)
            if found and (len(found) == before or not self.pattern.is_crowded):
                break
        return sorted(found, key=lambda board: -board.cell_pixels)

    def snap(self, guess: Grid, picture: Picture) -> Grid | None:
        """The board that lies near the guess, turned as the guess is."""
        grid = self._fitted(guess, picture)
        if grid and self.pattern.is_crowded:
            # Few marks fix the corners only loosely, so a look from the far side has a say too.
            other = self._fitted(grid.turned(2), picture)
            if not other or grid.offset_of(other := other.turned(2)) > 2 * SETTLED:
                return None
            grid = Grid((grid.corners + other.corners) / 2, grid.cells)
        return grid if grid and self.pattern.check(grid, picture) else None

    def _try(
        self, guesses: Iterable[Grid], picture: Picture, found: list[Grid], known: Sequence[Grid]
    ) -> list[Grid]:
        """Adds to what is `found`, and gives the guesses that led to nothing new."""
        failed = []
        for guess in filter(partial(self._is_new, found), guesses):
            alike = (each for each in known if each.offset_of(guess.aligned_with(each)) < 1)
            board = next(alike, None) or self.snap(guess, picture)
            if board and self._is_new(found, board):
                found.append(board)
            else:
                failed.append(guess)
        return failed

    def _fitted(self, guess: Grid, picture: Picture) -> Grid | None:
        pattern = self.pattern
        for passes in range(MAX_PASSES):
            marks, area = self._look(guess.rectify(picture, _CLOSE))
            if pattern.is_crowded:
                marks, area = middle_board(marks, area)
            fitted = fit_lattice(marks / _SAMPLES_PER_CELL - _CLOSE.margin)
            if fitted:
                places = _playing_areas(pattern, fitted, area)
                corners, matched = self._likeliest(places, guess, picture)
            elif (outlines := outlines_of(area)) and not (pattern.is_crowded and passes > 1):
                nearest = min(
                    self._boards_in(outlines[0], marks),
                    key=lambda each: np.abs(each.mean(axis=0) - len(area) / 2).sum(),
                )
                corners, matched = nearest / _SAMPLES_PER_CELL - _CLOSE.margin, 0
            else:
                return None
            grid = Grid(project(guess.homography, corners), pattern.cells)
            if not grid.is_plausible:
                return None
            settled = guess.offset_of(grid) < SETTLED
            if settled and fitted:
                break
            guess = grid
        on_area = (corners + _CLOSE.margin) * _SAMPLES_PER_CELL
        if pattern.is_crowded and solidity(area, on_area) < MIN_SOLIDITY:
            return None
        in_frame = inside(pattern.marks(grid), picture)
        enough = matched >= MIN_MARKS_SHARE * max(in_frame.sum(), 0.82 * len(in_frame) // 1)
        return grid if enough else None

    def _likeliest(self, places: list[_Place], guess: Grid, picture: Picture) -> _Place:
        """Rows of tall pieces can pass for one more row of the board, so the pixels decide."""

        def clarity(place: _Place) -> float:
            grid = Grid(project(guess.homography, place[0]), guess.cells)
            return self.pattern.clarity(grid, picture) if grid.is_plausible else 0

        return max(places, key=clarity) if len(places) > 1 else places[0]

    def _is_new(self, found: list[Grid], grid: Grid) -> bool:
        pairs = ((board.overlaps(grid), grid.overlaps(board)) for board in found)
        return not (self.pattern.is_crowded and any(map(any, pairs)))

    def _guesses(self, region: Grid, picture: Picture, found: list[Grid]) -> list[Grid]:
        pattern = self.pattern
        window = Window(pattern.view_pixels // region.cells, 0, 0)
        marks, area = self._look(region.rectify(picture, window))
        to_picture = region.view_to_picture(window)
        for board in found:  # what is left of a merged patch is then its neighbours
            known = project(np.linalg.inv(to_picture), board.corners) / STRIDE - 0.5
            cv2.fillConvexPoly(area, known.round().astype(np.int32), [0])
        guesses = (
            Grid(project(to_picture, corners * STRIDE), pattern.cells)
            for outline in outlines_of(area)[: 8 if pattern.is_crowded else 3]
            for corners in self._boards_in(outline, marks)
        )
        return [guess for guess in guesses if guess.is_plausible]

    def _boards_in(self, outline: Floats, marks: Floats) -> list[Floats]:
        pattern = self.pattern
        return (
            parted(outline, marks, pattern.cells, pattern.rim) if pattern.is_crowded else [outline]
        )

    def _look(self, view: Picture) -> tuple[Floats, Floats]:
        """The marks and the chance of playing area, in samples of the net's output."""
        (output,) = self.model(view, self.pattern.light(view))
        heat = np.ascontiguousarray(output[..., 0])
        rows, columns = np.nonzero((heat >= cv2.dilate(heat, np.ones((3, 3)))) & (heat > -1.4))
        offsets = output[rows, columns, 1:3] / OFFSET_GAIN
        return np.column_stack([columns, rows]) + 0.5 + offsets, sigmoid(output[..., 3])


def _beside(found: list[Grid], failed: list[Grid]) -> Iterator[Grid]:
    """Boards that touch may merge into a patch that parts badly. One of them shows the rest."""
    for board in found:  # it grows meanwhile
        for step in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            cells = (UNIT_SQUARE + np.multiply(step, 1.04)) * board.cells
            guess = Grid(project(board.homography, cells), board.cells)
            if guess.is_plausible and any(each.overlaps(guess) for each in failed):
                yield guess


def _playing_areas(pattern: Pattern, fitted: Lattice, area: Floats) -> list[_Place]:
    """The place on the lattice that matches best, and any that nearly do."""
    reach = pattern.cells + 1
    span, inset = round(pattern.cells - 2 * pattern.rim), round(pattern.first_mark - pattern.rim)
    cells = project(fitted.homography, lattice(np.arange(-reach, reach) + 0.5))
    samples = ((cells + _CLOSE.margin) * _SAMPLES_PER_CELL - 0.5).astype(np.float32)
    across, down = samples.T.reshape(2, 2 * reach, -1)
    playing = cv2.remap(area, across, down, cv2.INTER_LINEAR)
    marked = np.zeros_like(playing)
    columns, rows = (fitted.indices + reach).clip(0, 2 * reach - 1).T
    marked[rows, columns] = 1

    def marks(left: int, top: int) -> int:
        end = span + 1 - inset
        return int(marked[top + inset : top + end, left + inset : left + end].sum())

    matches = {
        (left, top): marks(left, top) + playing[top : top + span, left : left + span].sum()
        for left, top in product(range(1, reach + 1), repeat=2)
    }
    least = NEARLY_BEST * max(matches.values())
    outline = UNIT_SQUARE * pattern.cells - reach - pattern.rim
    return [
        (project(fitted.homography, outline + origin), marks(*origin))
        for origin, match in matches.items()
        if match >= least
    ]
