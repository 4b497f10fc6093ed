"""Keeps the boards in sight, and runs the nets only where something has happened."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from edge.arrays import Mask
from edge.capture.source import Frame
from edge.games.tiny_towns.board import Board
from edge.games.tiny_towns.decoding import HIDDEN, is_legible, seen_in
from edge.games.tiny_towns.glance import Glance
from edge.games.tiny_towns.matching import matched, resembles
from edge.games.tiny_towns.plots import is_plotted
from edge.games.tiny_towns.reader import Seen, TownReader
from edge.vision.grid import Grid
from edge.vision.tabletop import Tabletop, area

REST_S = 0.25  # of stillness before a look
PATIENCE_S = 1.5  # a hand or the camera may never keep still
GLANCE_S = 1.0  # between looks for a change that no hand was seen to make
SEARCH_S = 2.0  # at least between searches, and twice that while things move
SECOND_LOOKS = (REST_S, 3 * REST_S, 8 * REST_S)  # the waits, while a change is not yet believed
BOARD_SIZED = 0.004  # of the picture
COVERED = 4  # squares; with more hidden, a board is not known for a newcomer


@dataclass
class _Watch:
    """Of a board in sight, since the last look at it."""

    place: Mask
    looked: Glance
    looked_t: float
    waits: tuple[float, ...]  # for the second looks that are left
    moved_t: float = -np.inf
    disturbed_t: float = np.inf  # when that began
    recheck_t: float = np.inf


class Lookout:
    def __init__(self, corners: Sequence[float] | None) -> None:
        """With `corners`, only the town that lies there is read, and followed from there."""
        self.reader, self._corners = TownReader(), corners
        self.boards: dict[int, Board] = {}
        self.lost_t: dict[int, float] = {}
        self._watches: dict[int, _Watch] = {}
        self._elsewhere = ~area([])
        self._glanced_t = self._searched_t = self._stirred_t = -np.inf
        self._first_t: float | None = None

    @property
    def in_sight(self) -> list[int]:
        return sorted(self._watches)

    @property
    def _is_one_missing(self) -> bool:
        return len(self._watches) < len(self.boards)

    def look(self, frame: Frame, table: Tabletop, is_last: bool) -> list[Board] | None:
        """Brings the boards up to date, and gives any newcomers. None if no look was due."""
        t, is_final = frame.t, is_last or table.is_separate
        self._note_changes(frame, table, is_final)
        watches = self._watches.items()
        disturbed = {key: each for key, each in watches if _is_open(each, t, is_final)}
        searches = self._is_search_due(t, table, is_final)
        if not (searches or any(is_final or _is_due(each, t) for each in disturbed.values())):
            return None
        quiet = [self.boards[key].grid_in(frame.size) for key in self._watches.keys() - disturbed]
        seen = self._seen_again(disturbed, quiet, frame)
        if searches or len(seen) < len(disturbed):
            seen += self._search(frame, table, [*quiet, *(each.grid for each in seen)])
        for key in disturbed:
            del self._watches[key]
            self.lost_t[key] = t
        free = {key: board for key, board in self.boards.items() if key not in self._watches}
        strangers = []
        for number, each in matched(free, seen, frame.size):
            if number:
                self._take(number, each, frame, is_final, disturbed.get(number))
            else:
                strangers.append(each)
        self._note_places()
        return [Board.first_seen(each, frame) for each in strangers if self._is_new(each)]

    def add(self, number: int, board: Board, frame: Frame) -> None:
        self.boards[number] = board
        self._watch(number, frame, SECOND_LOOKS)
        self._note_places()

    def _is_new(self, stranger: Seen) -> bool:
        """If it is partly covered, it may be a board that is missing."""
        may_be_known = self._is_one_missing and (stranger.hidden > HIDDEN).sum() > COVERED
        return bool(self._corners) or (is_legible(stranger) and not may_be_known)

    def _note_changes(self, frame: Frame, table: Tabletop, is_final: bool) -> None:
        """A cube is too small for the table's watch, so each board also gets a glance."""
        t, glances = frame.t, is_final or frame.t - self._glanced_t >= GLANCE_S
        self._first_t = t if self._first_t is None else self._first_t
        self._glanced_t = t if glances else self._glanced_t
        is_moving = table.moved_t == t and table.moving.any()
        if is_moving and (table.moving & self._elsewhere).any():
            self._stirred_t = t
        for key, watch in self._watches.items():
            if is_moving and table.moving[watch.place].any():
                watch.moved_t, watch.disturbed_t = t, min(watch.disturbed_t, t)
            elif glances and watch.disturbed_t > t and self._differs(key, frame):
                watch.moved_t = watch.disturbed_t = t

    def _differs(self, number: int, frame: Frame) -> bool:
        return bool(self.boards[number].glance(frame).changed_since(self._watches[number].looked))

    def _is_search_due(self, t: float, table: Tabletop, is_final: bool) -> bool:
        if not table.news.any() or (self._corners and self._watches):
            return False
        is_still = t - max(self._stirred_t, self._first_t or 0) >= REST_S
        is_keen = is_final or self._is_one_missing or not self._watches
        if (table.news & self._elsewhere).mean() <= (0 if is_keen else BOARD_SIZED):
            if is_still:
                table.note_look()
            return False
        since_t = max(self._searched_t, (self._first_t or 0) - SEARCH_S)
        return is_final or t - since_t >= (SEARCH_S if is_still else 2 * SEARCH_S)

    def _seen_again(self, numbers: Iterable[int], quiet: list[Grid], frame: Frame) -> list[Seen]:
        """A snap may take hold of clutter, so whatever looks wrong is left to a search."""
        seen: list[Seen] = []
        for board in map(self.boards.__getitem__, numbers):
            was = board.grid_in(frame.size)
            stays = board.stays(frame)
            grid = was if stays else self.reader.finder.snap(was, frame.picture)
            if grid and not grid.is_on([*quiet, *(each.grid for each in seen)]):
                again = self.reader.read_on(grid, frame.picture)
                is_sound = is_legible(again) and (stays or resembles(board, again))
                seen += [again] * (is_sound or (stays and bool(self._corners)))
        return seen

    def _search(self, frame: Frame, table: Tabletop, known: list[Grid]) -> list[Seen]:
        table.note_look()
        table.learn()
        self._searched_t = frame.t
        seen = seen_in(self.reader, frame.picture, self._corners, known)
        if self._corners and any(board.has_left(frame) for board in self.boards.values()):
            # Or the bare table would be read as a town that has been cleared.
            return [each for each in seen if is_plotted(each.grid, frame.picture)]
        return seen

    def _take(
        self, number: int, seen: Seen, frame: Frame, is_final: bool, last: _Watch | None
    ) -> None:
        board = self.boards[number]
        board.take(seen, frame, is_final)
        is_repeat = last and last.moved_t <= last.looked_t
        waits = last.waits[1:] if last and is_repeat else SECOND_LOOKS
        watch = self._watch(number, frame, waits)
        if board.pending and waits:
            watch.recheck_t = frame.t + waits[0]

    def _watch(self, number: int, frame: Frame, waits: tuple[float, ...]) -> _Watch:
        board = self.boards[number]
        (left, top), (right, bottom) = np.min(board.corners, 0), np.max(board.corners, 0)
        place = area([(left, top, right, bottom)])
        self._watches[number] = _Watch(place, board.glance(frame), frame.t, waits)
        self.lost_t.pop(number, None)
        return self._watches[number]

    def _note_places(self) -> None:
        self._elsewhere = ~np.any([area([]), *(each.place for each in self._watches.values())], 0)


def _is_open(watch: _Watch, t: float, is_final: bool) -> bool:
    return min(watch.disturbed_t, watch.recheck_t) <= t or (is_final and watch.recheck_t < np.inf)


def _is_due(watch: _Watch, t: float) -> bool:
    is_still = t - watch.moved_t >= REST_S
    return is_still or t >= min(watch.recheck_t, watch.disturbed_t + PATIENCE_S)
