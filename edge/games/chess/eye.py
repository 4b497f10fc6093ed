"""Watches for a board, keeps hold of it, and reads it when something on it has changed."""

import numpy as np

from edge.arrays import Floats, Picture
from edge.capture.source import Frame
from edge.games.chess.reader import Reader
from edge.games.chess.reading import Sight
from edge.vision.finder import Finder, whole_picture
from edge.vision.follower import Follower
from edge.vision.gate import Gate
from edge.vision.grid import Grid

SEARCH_INTERVAL_S = 0.2
BUSY_INTERVAL_S = 0.09  # between readings while something moves
UPHEAVAL_CELLS = 28
JUMP_CELLS = 1.0
DARK, BRIGHT = 12, 235


def no_board_hint(picture: Picture) -> str:
    level = picture[::8, ::8].mean()
    if level < DARK:
        return "The picture is very dark: add light."
    if level > BRIGHT:
        return "The picture is washed out: lower the exposure or move the lamp."
    return "Show the whole board, from above or at most 60 degrees from overhead."


class Eye:
    def __init__(self, corners: Floats | None = None) -> None:
        """`corners` says where the board is at first, as fractions of the picture."""
        self._corners = corners
        self.finder, self.reader = Finder(), Reader()
        self._follower: Follower | None = None
        self._gate: Gate | None = None
        self._shape: tuple[int, ...] = ()
        self._looked_t = -np.inf
        self.sees_board = False
        self.was_chosen = corners is not None
        self._told_quarters: int | None = None
        self.others: list[Grid] = []

    @property
    def grid(self) -> Grid | None:
        return self._follower.grid if self._follower else None

    def see(self, frame: Frame, last: bool = False, in_doubt: bool = False) -> Sight:
        """There is no waiting for the `last` frame to settle. `in_doubt` has the grid checked."""
        picture = frame.picture
        if not self._gate or picture.shape != self._shape:
            self._gate, self._shape = Gate(whole_picture(picture), picture), picture.shape
            self._follower, self.sees_board = None, False
        motion = self._gate.update(frame.t, picture)
        moving = motion.moving & (not last)
        if not (motion.is_settled or (last and motion.pending.any())):
            return Sight(moving)
        wait = BUSY_INTERVAL_S * moving.any() if self.sees_board else SEARCH_INTERVAL_S
        if frame.t - self._looked_t < wait and not last:
            return Sight(moving)

        before = self.grid
        grid = self._locate(picture, in_doubt or motion.pending.sum() > UPHEAVAL_CELLS)
        self.sees_board, self._looked_t = grid is not None, frame.t
        if grid and grid is not before:
            if not before:
                moving = np.zeros_like(moving)  # it was measured over the whole picture
            self._gate.move_to(grid, picture)
        if not grid:
            self._gate.looked_at(np.ones_like(moving))
            return Sight(moving)
        reading = self.reader.read(grid, picture)
        # A square seen under a hand is read again when the hand has gone.
        self._gate.looked_at(~moving | (reading.hidden > 0.5))
        jumped = not before or before.offset_of(grid) > JUMP_CELLS
        assert self._follower
        return Sight(moving, reading, self._follower.chequering > 0, jumped, self._told_quarters)

    def _locate(self, picture: Picture, upheaval: bool) -> Grid | None:
        if self._follower:
            return self._follower.follow(picture, upheaval or not self.sees_board)
        boards = self.finder.find_all(picture)
        if self._corners is not None:
            boards.insert(0, Grid(self._corners * picture.shape[1::-1]))
        if not boards:
            return None
        quarters = self.reader.best_turn(boards[0], picture)
        grid = boards[0].turned(quarters)
        self._told_quarters = None if self._corners is None else -quarters % 4
        self.others = [board for board in boards if not grid.overlaps(board)]
        self._follower = Follower(self.finder, grid, picture, self.others)
        return grid
