"""Watches for a board, keeps hold of it, and reads it when something on it has changed."""

import numpy as np

from edge.arrays import Picture
from edge.capture.source import Frame
from edge.games.chess.calibration import Calibration, corners_of, grid_in
from edge.games.chess.reader import Reader
from edge.games.chess.reading import Reading, Sight
from edge.vision.finder import Finder, whole_picture
from edge.vision.follower import Follower
from edge.vision.gate import Gate
from edge.vision.grid import Grid

SEARCH_INTERVAL_S = 0.2
BUSY_INTERVAL_S = 0.09  # between readings while something moves
ALERT_INTERVAL_S = 0.1
JUMP_CELLS = 1.0
DARK, BRIGHT = 12, 235

TWO_BOARDS = "Two boards are in view. Following the larger; `tablesight calibrate` picks one."
MOVED = "The board is not where it was calibrated. Following it where it is now."
ONLY_OTHERS = "Another table's board is in view. To follow that one, run `tablesight calibrate`."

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
    def __init__(
        self, corners: tuple[float, ...] | None = None, saved: Calibration | None = None
    ) -> None:
        """`corners` are taken as true at first. What was `saved` is checked against the picture."""
        self._corners, self._saved = corners, saved
        self.finder, self.reader = Finder(), Reader()
        self._follower: Follower | None = None
        self._gate: Gate | None = None
        self._size = (0, 0)
        self._looked_t = -np.inf
        self._readings, self._turn_ratings = 0, np.zeros(4)
        self.sees_board = self.was_chosen = False
        self._others: list[Grid] = []
        self._remarks: list[str] = []
        self.is_alert = False  # read whatever moves, on the grid as it is: a robot is at work
        self.hint = ""  # why no board is followed, if one is in view

    @property
    def grid(self) -> Grid | None:
        return self._follower.grid if self._follower else None

    def calibration(self, quarters: int) -> Calibration | None:
        if not (self.grid and self.sees_board):
            return None
        corners = corners_of(self.grid.turned(quarters), self._size)
        others = tuple(corners_of(other, self._size) for other in self._others)
        return Calibration(corners, others, self.was_chosen)

    def take_remarks(self) -> list[str]:
        remarks, self._remarks = self._remarks, []
        return remarks

    def look_again(self) -> None:
        if self._gate:
            self._gate.forget()

    def start_again(self, corners: tuple[float, ...]) -> None:
        self._corners, self._gate = corners, None

    def see(self, frame: Frame, last: bool = False, in_doubt: bool = False) -> Sight:
        """There is no waiting for the `last` frame to settle. `in_doubt` has the grid checked."""
        if not self._gate or frame.size != self._size:
            self._gate, self._size = Gate(whole_picture(frame.picture), frame), frame.size
            self._follower, self.sees_board = None, False
        motion = self._gate.update(frame, is_urgent=last or self.is_alert)
        moving = motion.moving & (not last)
        wait = BUSY_INTERVAL_S * moving.any() if self.sees_board else SEARCH_INTERVAL_S
        is_due = motion.is_settled and frame.t - self._looked_t >= wait
        if self.is_alert and self.grid:
            if frame.t - self._looked_t < ALERT_INTERVAL_S or not motion.pending.any():
                return Sight(moving, motion.reached_into)
            self._looked_t, reading = frame.t, self._read(self.grid, frame.picture)
            self._gate.looked_at(~moving, covered=reading.hidden > 0.1)
            return Sight(moving, motion.reached_into, reading)
        if not (is_due or (last and motion.pending.any())):
            return Sight(moving, motion.reached_into)

        before, picture = self.grid, frame.picture
        grid = self._locate(picture, in_doubt)
        self.sees_board, self._looked_t = grid is not None, frame.t
        if not (grid and self._follower):
            self._gate.looked_at(np.ones_like(moving), covered=np.ones_like(moving))
            return Sight(moving, motion.reached_into)
        jumped = not before or before.offset_of(grid) > JUMP_CELLS
        if jumped:
            moving = np.zeros_like(moving)  # it was measured somewhere else
            self._readings, self._turn_ratings = 0, np.zeros(4)
            self._gate = Gate(grid, frame)
        elif grid is not before:
            self._gate.move_to(grid, frame)
        reading = self._read(grid, picture)
        # A square seen under a hand is read again when the hand has gone.
        self._gate.looked_at(~moving | (reading.hidden > 0.5), covered=reading.hidden > 0.1)
        is_light, is_oriented = self._follower.chequering > 0, self._corners is not None
        return Sight(moving, motion.reached_into, reading, is_light, jumped, is_oriented)

    def _read(self, grid: Grid, picture: Picture) -> Reading:
        if self._readings in _JUDGED_AT:
            self._turn_ratings += self.reader.rate_turns(grid, picture)
        self._readings += 1
        return self.reader.read(grid, picture, int(self._turn_ratings.argmax()))

    def _locate(self, picture: Picture, in_doubt: bool) -> Grid | None:
        if self._follower:
            return self._follower.follow(picture, in_doubt or not self.sees_board)
        boards = self.finder.find_all(picture)
        grid = self._pick(boards, picture)
        self.hint = ONLY_OTHERS if boards and not grid else ""
        if grid:
            hidden = self._saved.others_in(picture) if self._saved else []
            hidden = [other for other in hidden if not any(map(other.overlaps, boards))]
            self._others = [other for other in boards + hidden if not grid.overlaps(other)]
            self._follower = Follower(self.finder, grid, picture, self._others)
        return grid

    def _pick(self, boards: list[Grid], picture: Picture) -> Grid | None:
        if self._corners:
            self.was_chosen = True
            return grid_in(picture, self._corners)
        if not self._saved:
            if not all(board.overlaps(boards[0]) for board in boards):
                self._remarks.append(TWO_BOARDS)
            return boards[0] if boards else None
        grid = self._saved.recall(boards, self.finder, picture)
        is_there = grid and grid.offset_of(grid_in(picture, self._saved.corners)) < JUMP_CELLS / 2
        if grid and not is_there:
            self._remarks.append(MOVED)
        self.was_chosen = bool(is_there) and self._saved.is_named
        return grid
