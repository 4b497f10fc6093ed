"""Follows dice between readings. One that slides keeps its track; one that tumbles does not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import dist

import cv2
import numpy as np

from edge.arrays import Floats, Mask
from edge.games.dice.reader import SeenDie
from edge.vision.tabletop import area

# In a die's sizes, between two readings.
PAN, SLIDE, RETURN, DRIFT = 0.9, 0.45, 0.3, 0.04
GROWTH = 0.17  # a die in the air is nearer to the camera


@dataclass(eq=False)
class Track:
    die: SeenDie  # as last seen
    since_t: float  # when it last showed another value
    readings: list[SeenDie] = field(default_factory=list)  # the latest few
    is_told: bool = False
    is_seen: bool = True

    @property
    def best(self) -> SeenDie:
        """The reading that most of the latest agree with, at its present place."""
        votes = Counter[tuple[str, int | None]]()
        for each in self.readings:
            votes[each.type, each.value] += round(1 + 100 * each.confidence**3)
        winner = max(
            self.readings, key=lambda each: (votes[each.type, each.value], each.confidence)
        )
        values = (count for (_, value), count in votes.items() if value == winner.value)
        confidence = round(winner.confidence * sum(values) / votes.total(), 3)
        return replace(winner, box=self.die.box, confidence=confidence)


class Tracks:
    def __init__(self) -> None:
        self.all: list[Track] = []
        self.pans = False  # the dice move together, so it is the camera that moves

    @property
    def seen(self) -> list[Track]:
        return sorted((each for each in self.all if each.is_seen), key=lambda each: each.die.box)

    def follow(self, t: float, dice: Sequence[SeenDie], may_slide: bool, changed: Mask) -> None:
        self._move_with_camera(dice if may_slide else ())
        pairs = [(_apart(track.die, die), track, die) for track in self.all for die in dice]
        pairs = [pair for pair in pairs if pair[0] < PAN]
        matched: dict[Track, SeenDie] = {}
        for apart, track, die in sorted(pairs, key=lambda pair: pair[0]):
            is_free = track not in matched and die not in matched.values()
            is_other = die.value != track.best.value and changed[area([die.box])].any()
            if is_other and not (may_slide or self.pans):
                continue  # however doubtful the two readings are, the pixels agree
            if is_free and self._goes_on(track, die, apart, may_slide):
                matched[track] = die
        fresh = [Track(die, t) for die in dice if die not in matched.values()]
        self.all = [each for each in self.all if each in matched or each.is_told] + fresh
        for track in self.all:
            track.is_seen = track in matched or track in fresh
            if track.is_seen:
                die = matched.get(track, track.die)
                track.since_t = track.since_t if die.value == track.die.value else t
                track.die, track.readings = die, [*track.readings[-30:], die]

    def _goes_on(self, track: Track, die: SeenDie, apart: float, may_slide: bool) -> bool:
        if self.pans:
            return True
        is_steady = abs(np.log(size_of(die) / size_of(track.die))) < GROWTH
        if die.value == track.best.value:
            return bool(is_steady and apart < (SLIDE if track.is_seen and may_slide else RETURN))
        # In the same place, a doubtful value is a misreading, and a sure one a die turned over.
        return bool(is_steady and apart < RETURN / 2 and not (die.sure and track.best.sure))

    def _move_with_camera(self, dice: Sequence[SeenDie]) -> None:
        self.pans, tracks = False, self.seen
        if min(len(tracks), len(dice)) < 3:
            return
        old = np.array([middle_of(track.die) for track in tracks])
        new = np.array(
            [middle_of(min(dice, key=lambda die: _apart(each.die, die))) for each in tracks]
        )
        size = float(np.median([size_of(die) for die in dice]))
        motion, fits = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=size / 4)
        if motion is None or fits.sum() < max(3, 0.6 * len(tracks)):
            return
        self.pans = bool(np.median(np.hypot(*(new - old).T)) > DRIFT * size)
        for track in self.all if self.pans else ():
            shift = motion @ [*middle_of(track.die), 1] - middle_of(track.die)
            x0, y0, x1, y1 = map(float, track.die.box + np.tile(shift, 2))
            track.die = replace(track.die, box=(x0, y0, x1, y1))


def middle_of(die: SeenDie) -> Floats:
    left, top, right, bottom = die.box
    return np.array([(left + right) / 2, (top + bottom) / 2])


def size_of(die: SeenDie) -> float:
    left, top, right, bottom = die.box
    return max(right - left + bottom - top, 1e-3) / 2


def _apart(one: SeenDie, other: SeenDie) -> float:
    return dist(middle_of(one), middle_of(other)) / size_of(one)
