"""Adapts the reading to the user's own sets, from positions that are known.

The nets stay as they are. What they got wrong on the known squares is made up for on squares that
look like those (kernel logistic regression), so a set that already reads well is left alone.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from edge.arrays import Floats, Ints
from edge.games.chess.reading import EMPTY, SIDES, SIDES_SWAPPED
from edge.games.chess.study import Study, Verdicts
from edge.vision.model import softmax

SAME_SET = 0.3  # the distance between palettes
MOST_SETS = 4  # of the user's, and as many of the daemon's
MOST_OF_A_SYMBOL = 16
STRENGTH, NARROWNESS = 30.0, 6.0  # of the kernel
FIT_STEPS = 150


@dataclass(frozen=True, eq=False)
class KnownSet:
    """Squares whose contents are known, oldest first, and what the nets made of them."""

    palette: Floats
    symbols: Ints
    sides: Verdicts
    kinds: Verdicts
    is_users: bool  # taught with `learn`, so the daemon never drops it

    def distance_to(self, study: Study) -> float:
        steps = self.palette - study.palette
        return float(np.sqrt(np.nansum(steps**2))) if np.isnan(steps).mean() < 0.5 else np.inf

    def adapted(self, study: Study) -> Study:
        sides, kinds = self._amends
        return replace(
            study,
            sides=_amended(study.sides, self.sides, sides),
            kinds=_amended(study.kinds, self.kinds, kinds),
        )

    def after(self, older: "KnownSet") -> "KnownSet":
        symbols = np.concatenate([older.symbols, self.symbols])
        later = np.triu(symbols[:, None] == symbols).sum(axis=1)
        kept = np.flatnonzero(later <= MOST_OF_A_SYMBOL)
        sides, kinds = (older.sides + self.sides)[kept], (older.kinds + self.kinds)[kept]
        palette = np.where(np.isnan(self.palette), older.palette, self.palette)
        return KnownSet(palette, symbols[kept], sides, kinds, self.is_users or older.is_users)

    @cached_property
    def _amends(self) -> tuple[Floats, Floats]:
        kinds = np.eye(6)[(self.symbols - 1) % 6] * (self.symbols != EMPTY)[:, None]
        return _fitted(self.sides, np.eye(3)[SIDES[self.symbols]]), _fitted(self.kinds, kinds)


@dataclass(frozen=True)
class Shelf:
    """The user's sets, then the daemon's, the latest first. Another light makes another set."""

    sets: tuple[KnownSet, ...] = ()

    def recognise(self, study: Study) -> KnownSet | None:
        near = (each for each in self.sets if each.distance_to(study) < SAME_SET)
        return min(near, key=lambda each: each.distance_to(study), default=None)

    def adapted(self, study: Study) -> Study:
        known = self.recognise(study)
        return known.adapted(study) if known else study

    def taught(self, study: Study, contents: Ints, by_user: bool = False) -> "Shelf":
        """`contents` are laid out as the study is. A square that is not known holds -1.

        Earlier lessons that would have made this position read worse are dropped, but only the
        user replaces the user's.
        """
        contents = _lighter_as_white(study, contents)
        symbols = contents.ravel()[study.cells]
        rows = (symbols >= 0) & (study.glance.hidden.ravel()[study.cells] < 0.3)
        lesson = KnownSet(
            study.palette, symbols[rows], study.sides[rows], study.kinds[rows], by_user
        )
        if known := self.recognise(study):
            harms = misread(known.adapted(study), contents) > misread(study, contents) + 1
            if not harms or (known.is_users and not by_user):
                lesson = lesson.after(known)
        sets = (lesson, *(each for each in self.sets if each is not known))
        users = [each for each in sets if each.is_users][:MOST_SETS]
        return Shelf((*users, *[each for each in sets if not each.is_users][:MOST_SETS]))


def misread(study: Study, contents: Ints) -> int:
    """The known squares that look like something else, before any help from the rules."""
    return int(((study.reading.chances.argmax(axis=2) != contents) & (contents >= 0)).sum())


def _lighter_as_white(study: Study, contents: Ints) -> Ints:
    """As the nets have it, also in a game where the darker pieces moved first."""
    swapped = np.where(contents < 0, contents, SIDES_SWAPPED[contents])
    sides = study.glance.sides.argmax(axis=2)
    return max(contents, swapped, key=lambda each: (SIDES[each] == sides).sum())


def _kernel(some: Verdicts, known: Verdicts) -> Floats:
    return np.asarray(STRENGTH * np.exp(NARROWNESS * (some.traits @ known.traits.T - 1)))


def _fitted(known: Verdicts, truth: Floats) -> Floats:
    """Each known square's amends, which end up equal to what it is still misread by."""
    kernel, amends = _kernel(known, known), np.zeros_like(truth)
    counts, step = truth.sum(axis=1, keepdims=True), 1 / (1 + kernel.sum(1, keepdims=True) / 4)
    for _ in range(FIT_STEPS):
        amends += step * (truth - counts * softmax(known.logits + kernel @ amends) - amends)
    return amends


def _amended(some: Verdicts, known: Verdicts, amends: Floats) -> Verdicts:
    return replace(some, logits=some.logits + _kernel(some, known) @ amends)
