"""Keeps the robot disarmed after anything doubtful, until a person says go."""

from edge.robot.guard import Guard
from edge.state import GameState
from edge.vision.grid import Grid

MOVED_CELLS = 0.2

MOVED = "The board or the camera has moved. Check that a1 is where the robot was taught it."


class Interlock:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.why = "The robot has not been homed."  # empty while it is armed
        self.must_home = True
        self._grid: Grid | None = None  # when it was homed
        self._game: GameState | None = None

    def arm(self) -> None:
        self.why, self.must_home, self._grid = "", True, None
        self._guard.is_aborted = False

    def disarm(self, why: str) -> None:
        self.why, self._guard.is_aborted = self.why or why, True

    def note_homing(self, grid: Grid | None) -> None:
        self._grid, self.must_home = grid, False

    def mind(self, game: GameState, grid: Grid | None) -> None:
        """For every tick."""
        old, self._game = self._game, game
        if old and old is not game and old.id == game.id:
            sure = old.moves[: old.confirmed]
            if old.part != game.part or game.moves[: len(sure)] != sure:
                self.disarm("The record was corrected.")
        if self._grid and grid and self._grid.offset_of(grid) > MOVED_CELLS:
            self.disarm(MOVED)
