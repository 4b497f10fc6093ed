"""Dice on a live table: one `roll` when they have come to rest, also when the values repeat."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from edge.capture.source import Frame
from edge.commands import Command, NewGame
from edge.events import Event, Roll, RollsCleared, Status
from edge.games.dice.reader import DiceReader, SeenDie
from edge.games.dice.tracks import Track, Tracks, middle_of, size_of
from edge.games.watcher import Watcher
from edge.state import State
from edge.vision.tabletop import Tabletop, area, is_under

READ_S = 0.095  # between readings while something moves
REST_S = 0.15  # of a still picture
STEADY_S = 0.19  # of the same values, on dice that still slide or spin
PANNED_S = 1.5  # of readings that vote, under a camera that never rests
ARM_S = 2.0  # an arm that rests this long may be hiding no die
CROWDED = 0.2  # of the picture moving, which is not worth a reading
EDGE = 0.004


class DiceGame(Watcher):
    watching = Status("recording", "Watching for dice.")

    def __init__(self) -> None:
        super().__init__()
        self._reader, self._tracks = DiceReader(), Tracks()
        self._read_t = self._panned_t = self._clear_t = -np.inf
        self._is_judged = False
        self._before_restart: Sequence[tuple[object, ...]] = ()

    def resume(self, state: State) -> list[Event]:
        if isinstance(state.shown, Roll):
            self._before_restart = [_gist(die) for die in state.shown.dice]
        return super().resume(state)

    def obey(self, command: Command, state: State) -> list[Event] | None:
        return [RollsCleared()] if isinstance(command, NewGame) else None

    def _step(self, frame: Frame, table: Tabletop, is_last: bool) -> list[Event]:
        t, is_still = frame.t, is_last or frame.t - table.moved_t >= REST_S
        if (is_last or t - self._read_t >= READ_S) and self._is_worth_reading(table, is_still):
            table.note_look()
            may_slide = t - self._read_t < 4 * READ_S
            self._read_t, self._is_judged = t, False
            self._tracks.follow(t, self._reader.read(frame.picture), may_slide, table.changed)
            self._panned_t = t if self._tracks.pans else self._panned_t
        elif self._is_judged or table.news.any() or not is_still:
            return []
        return self._judge(t, table, is_still, is_last or table.is_separate)

    def _is_worth_reading(self, table: Tabletop, is_still: bool) -> bool:
        tracks = self._tracks.all
        if is_still or table.moving.mean() > CROWDED:
            return is_still and bool(table.news.any())
        if not self._is_judged and not all(each.is_told for each in tracks):
            return True
        arms = table.arms(each.die.box for each in tracks) if table.news.any() else table.news
        return bool((table.news & table.changed & ~arms).any())

    def _judge(self, t: float, table: Tabletop, is_still: bool, is_final: bool) -> list[Event]:
        tracks, seen = self._tracks.all, self._tracks.seen
        told = [each for each in tracks if each.is_told]
        fresh = [each for each in seen if not each.is_told]
        if told and self._is_panning(t):  # more dice have come into view
            return self._adopt(seen, [])
        if not (is_still or (fresh and self._is_steady(t, seen, table))):
            return []
        boxes = [each.die.box for each in tracks]
        arms = table.arms(boxes)
        has_arm = not table.is_new_scene and any(is_under(box, arms) for box in boxes)
        if fresh and has_arm and not is_final and t - min(each.since_t for each in fresh) < ARM_S:
            return []
        self._is_judged = True
        gone = [each for each in told if not each.is_seen]
        if fresh and _is_moved_camera(told, seen, table):
            fresh = []
        elif not fresh and not table.is_new_scene:
            gone = [each for each in gone if not is_under(each.die.box, arms)]
        self._tracks.all = [each for each in tracks if each not in gone]
        if table.is_new_scene or not has_arm:
            table.learn(None if table.is_new_scene or not is_still else boxes)
        return self._adopt(seen, fresh)

    def _is_steady(self, t: float, seen: Sequence[Track], table: Tabletop) -> bool:
        """Whether the values have stood long enough, though the picture is not still."""
        boxes = np.array([each.die.box for each in seen])
        is_at_edge = boxes.min() < EDGE or boxes.max() > 1 - EDGE
        if is_at_edge or (self._is_panning(t) and self._clear_t == -np.inf):
            self._clear_t = t
        if self._is_panning(t):
            is_sure = all(each.best.sure for each in seen)
            return t - self._clear_t >= PANNED_S * (1 if is_sure else 2)
        waited = t - max(each.since_t for each in seen if not each.is_told)
        return waited >= self._wait_needed(seen, table)

    def _is_panning(self, t: float) -> bool:
        return t - self._panned_t < 3 * READ_S

    def _wait_needed(self, seen: Sequence[Track], table: Tabletop) -> float:
        # Whatever else moves could be a die that is too blurred to be found.
        is_alone = not (table.moving & ~area((each.die.box for each in seen), 0.6)).any()
        if not is_alone or any(each.die.value is None for each in seen):
            return ARM_S
        # Dice that are lifted or tossed straight up show their old values for a moment.
        told = sorted(each.best.value or 0 for each in self._tracks.all if each.is_told)
        is_repeat = told == sorted(each.die.value or 0 for each in seen)
        is_sure = all(each.die.sure for each in seen) and not is_repeat
        return STEADY_S * (1 if is_sure else 2)

    def _adopt(self, seen: Sequence[Track], fresh: Sequence[Track]) -> list[Event]:
        for track in seen:
            track.is_told = True
        if not fresh:
            return []
        dice = [each.best.to_json() | {"kept": each not in fresh} for each in seen]
        if list(map(_gist, dice)) == self._before_restart:
            dice = [die | {"kept": True} for die in dice]
        self._before_restart = ()
        return [Roll(tuple(dice), sum(die["value"] or 0 for die in dice))]


def _gist(die: Mapping[str, Any]) -> tuple[object, ...]:
    return die["type"], die["value"]


def _is_moved_camera(told: Sequence[Track], seen: Sequence[Track], table: Tabletop) -> bool:
    """The same values, on a table that has moved with them or in the very same pattern."""
    old, new = (
        sorted((each.best for each in tracks), key=lambda die: die.value or 0)
        for tracks in (told, seen)
    )
    if [die.value for die in old] != [die.value for die in new]:
        return False
    way = np.mean([middle_of(b) - middle_of(a) for a, b in zip(old, new, strict=True)], axis=0)
    is_alike = len(old) > 1 and np.allclose(_pattern(old), _pattern(new), atol=0.1)
    return is_alike or table.moved_by(way, size_of(new[0]))


def _pattern(dice: Sequence[SeenDie]) -> list[float]:
    size = float(np.mean([size_of(die) for die in dice]))
    return sorted(np.hypot(*middle_of(a) - middle_of(b)) / size for a, b in combinations(dice, 2))
