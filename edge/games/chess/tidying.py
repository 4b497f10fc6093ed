"""Tells play from putting the pieces back, which at first looks just like it."""

from collections.abc import Sequence

import numpy as np

from edge.games.chess.positions import Position
from edge.games.chess.reading import EMPTY
from edge.games.chess.starts import STANDARD

SET_UP_AGAIN, CLEARED = PUT_AWAY = "the pieces were set up again", "the board was cleared"

PAUSE_S = 5.0  # a retreat that then stands this long was a move
CONVINCING_MOVES = 3  # that show that play goes on, after a piece went home against the rules


def is_homeward(step: Position) -> bool:
    """Whether the pieces that this step moved went to squares on which their kinds start."""
    landed = step.contents[step.touched]
    return bool(((landed == EMPTY) | (landed == STANDARD[step.touched])).all())


def is_play(step: Position) -> bool:
    return step.is_recordable and not is_homeward(step)


def _at_home(position: Position) -> int:
    return int(((position.contents == STANDARD) & (STANDARD != EMPTY)).sum())


def may_resume(steps: Sequence[Position], final: bool) -> bool:
    """Whether these steps, which follow the last recorded move, are worth a new part."""
    if steps and steps[0].before and _at_home(steps[-1]) >= _at_home(steps[0].before) + 3:
        return not any(step.resumes for step in steps)
    is_tidying = not final and any(step.broken and is_homeward(step) for step in steps)
    needed = CONVINCING_MOVES if is_tidying else 1
    return all(
        sum(map(is_play, steps[at:])) >= needed for at, step in enumerate(steps) if step.resumes
    )


class Tidying:
    """Remembers where the game ended, in case everything since is putting the pieces back."""

    def __init__(self) -> None:
        self.end: Position | None = None
        self._before_retreats: Position | None = None
        self.moved_t = self._disturbed_t = -np.inf

    def disturbed(self, t: float, told: Position) -> None:
        """Something other than a legal move has followed the position told."""
        self.taken_back(t, told)
        self._disturbed_t = t

    def taken_back(self, t: float, told: Position) -> None:
        self.end = self.end or self._start_of_retreats(t) or told

    def stepped(self, t: float, step: Position) -> None:
        assert step.before
        if not step.is_recordable:
            self.disturbed(t, step.before)
        elif is_homeward(step):
            self._before_retreats = self._start_of_retreats(t) or step.before
        else:
            self._before_retreats = None
            is_replay = self.end and self.end is not step and self.end.follows(step)
            # Amid tidying, a piece put down may look like a move; two in a row do not.
            is_amid_tidying = self.moved_t <= self._disturbed_t > t - PAUSE_S
            if not (is_replay or is_amid_tidying):
                self.end = None
        self.moved_t = t if step.is_recordable else self.moved_t

    def _start_of_retreats(self, t: float) -> Position | None:
        return self._before_retreats if t - self.moved_t < PAUSE_S else None
