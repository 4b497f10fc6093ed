"""Watches for a board, keeps hold of it, and reads it when something on it has changed."""

import numpy as np

from edge.arrays import Floats, Picture
from edge.capture.source import Frame
from edge.games.chess.reader import Reader
from edge.games.chess.reading import Reading, Sight
from edge.vision.finder import Finder, whole_picture
from edge.vision.follower import Follower
from edge.vision.gate import Gate
from edge.vision.grid import Grid

SEARCH_INTERVAL_S = 0.2
BUSY_INTERVAL_S = 0.09  # between readings while something moves
JUMP_CELLS = 1.0
DARK, BRIGHT = 12, 235

# The readings at which the camera's side is judged. The start position alone often misleads.
_JUDGED_AT = (0, 6, 12, 24, 48, 96)


def no_board_hint(picture: Picture) -> str:
    level = picture[::8, ::8].mean()
    if level < DARK:
        return "The picture is very dark: add light."
    if level > BRIGHT:
        return "The picture is washed out: lower the exposure or move the lamp."
    return "Show the whole board, from above or at most 60 degrees from overhead."


class Eye:
    def __init__(self, corners: Floats | None = None) -> None:
        """`corners` are those of the oriented grid at first, as fractions of the picture."""
        self._corners = corners
        self.finder, self.reader = Finder(), Reader()
        self._follower: Follower | None = None
        self._gate: Gate | None = None
        self._shape: tuple[int, ...] = ()
        self._looked_t = -np.inf
        self._readings, self._turn_ratings = 0, np.zeros(4)
        self.sees_board = False
        self.was_chosen = corners is not None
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
        wait = BUSY_INTERVAL_S * moving.any() if self.sees_board else SEARCH_INTERVAL_S
        is_due = motion.is_settled and frame.t - self._looked_t >= wait
        if not (is_due or (last and motion.pending.any())):
            return Sight(moving, motion.reached_into)

        before = self.grid
        grid = self._locate(picture, in_doubt)
        self.sees_board, self._looked_t = grid is not None, frame.t
        if not (grid and self._follower):
            self._gate.looked_at(np.ones_like(moving), covered=np.ones_like(moving))
            return Sight(moving, motion.reached_into)
        jumped = not before or before.offset_of(grid) > JUMP_CELLS
        if jumped:
            moving = np.zeros_like(moving)  # it was measured somewhere else
            self._readings, self._turn_ratings = 0, np.zeros(4)
            self._gate = Gate(grid, picture)
        elif grid is not before:
            self._gate.move_to(grid, picture)
        reading = self._read(grid, picture)
        # A square seen under a hand is read again when the hand has gone.
        self._gate.looked_at(~moving | (reading.hidden > 0.5), covered=reading.hidden > 0.1)
        is_light = self._follower.chequering > 0
        return Sight(moving, motion.reached_into, reading, is_light, jumped, self.was_chosen)

    def _read(self, grid: Grid, picture: Picture) -> Reading:
        if self._readings in _JUDGED_AT:
            self._turn_ratings += self.reader.rate_turns(grid, picture)
        self._readings += 1
        return self.reader.read(grid, picture, int(self._turn_ratings.argmax()))

    def _locate(self, picture: Picture, in_doubt: bool) -> Grid | None:
        if self._follower:
            return self._follower.follow(picture, in_doubt or not self.sees_board)
        boards = self.finder.find_all(picture)
        if self._corners is not None:
            boards.insert(0, Grid(self._corners * picture.shape[1::-1]))
        if not boards:
            return None
        self.others = [board for board in boards if not boards[0].overlaps(board)]
        self._follower = Follower(self.finder, boards[0], picture, self.others)
        return boards[0]
