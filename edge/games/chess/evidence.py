"""Turns consecutive readings into the cost, in nats, of each thing that a square may have done.

Differencing is what makes a new set work. A square that was misread before and is misread again
costs little, and a move costs much if a square it touches looks as it did.
"""

from base64 import b64decode, b64encode
from dataclasses import dataclass

import chess
import numpy as np

from edge.arrays import Floats, Ints, Mask
from edge.games.chess.reading import EMPTY, PAWNS, SIDES, Reading

# No square may outweigh the rest: the net is sometimes both sure and wrong.
OCCUPANCY_CAP, COLOUR_CAP, KIND_CAP = 6.0, 4.0, 8.0
KIND_WEIGHT, AS_PAWN = 0.5, 0.6
FORGIVEN = 0.88  # of a misfit that the last reading had too
REFUNDED = 0.9
MOST_ON_ACCOUNT = 9.0  # about half a move: one seen whole should have been made then
AFTER_A_MOVE = 0.6  # what is left on account once other moves are made

UNSEEN_MOVE = 2.0  # for each hidden square that a move touches
MOVED_UNALTERED = 4.0
ALTERED_UNMOVED = 1.5
SAME_BELOW, ALTERED_RANGE = 0.11, 0.33  # distances between looks

CLEAR = 0.6  # the visibility from which a square counts as seen

SQUARES = np.arange(64)
AROUND = np.array([[chess.square_distance(a, b) <= 1 for b in range(64)] for a in range(64)])
_WITH_ALTERATION = 1 + ALTERED_UNMOVED / OCCUPANCY_CAP
_PROMOTED = [2, 3, 4, 5, 8, 9, 10, 11]  # knights, bishops, rooks and queens


@dataclass(frozen=True, eq=False)
class Account:
    """One history's dealings with each square, as of when that square was last seen.

    A hand shows the squares of one move at different times. So what a history pays for a change
    that it does not explain is kept on account, and mostly refunded if a move soon explains it.
    """

    contents: Ints
    paid: Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows are squares, a1 first. Columns are indices of SYMBOLS. A hidden square is all 0."""

    stay: Floats  # the cost if this stood here when the square was last seen, and still does
    arrive: Floats  # the cost if this stands here now, and did not then
    misfit: Floats  # how badly this fits now, by occupancy and colour alone
    fresh_misfit: Floats  # the part of that which the last reading did not have
    kind: Floats  # how badly this kind of piece fits, if the net is taken at its word
    same: Floats  # how surely each square looks as it did
    seen: Mask

    def costs_after(self, account: Account, contents: Ints) -> Floats:
        """The cost of each content of each square, for a history that has reached `contents`."""
        paid = self._still_owing(account)
        leave = MOVED_UNALTERED * self.same * (1 - paid / 2).clip(0) - REFUNDED * paid
        costs = self.arrive + leave[:, None]
        costs[SQUARES, account.contents] = self.stay[SQUARES, account.contents]
        costs[~self.seen] = UNSEEN_MOVE
        costs[~self.seen, contents[~self.seen]] = 0
        return np.asarray(costs)

    def carried_over(self, account: Account, contents: Ints, has_moved: bool) -> Account:
        fresh = self.fresh_misfit[SQUARES, contents] * (1 - self.same) * _WITH_ALTERATION
        paid = self._still_owing(account) * (AFTER_A_MOVE if has_moved else 1) + fresh
        paid *= contents == account.contents
        paid *= MOST_ON_ACCOUNT / max(paid.sum(), MOST_ON_ACCOUNT)
        # Else a rival that ends on a square in view would keep a lead for having been seen first.
        unseen = np.maximum(account.paid, UNSEEN_MOVE * (contents != account.contents))
        return Account(
            np.where(self.seen, contents, account.contents), np.where(self.seen, paid, unseen)
        )

    def rearranged(self, squares: Ints, symbols: Ints) -> "Evidence":
        tables = (self.stay, self.arrive, self.misfit, self.fresh_misfit, self.kind)
        stay, arrive, misfit, fresh, kind = (table[squares][:, symbols] for table in tables)
        return Evidence(stay, arrive, misfit, fresh, kind, self.same[squares], self.seen[squares])

    def _still_owing(self, account: Account) -> Floats:
        misfit = self.misfit[SQUARES, account.contents]
        return np.asarray(np.minimum(account.paid, misfit * _WITH_ALTERATION))


def by_square(grid: Floats) -> Floats:
    """From the layout of a reading to python-chess's order of squares."""
    return grid[::-1].reshape(64, *grid.shape[2:])


def _surprise(chance: Floats, cap: float) -> Floats:
    return np.asarray(np.minimum(-np.log(chance + 1e-9), cap))


def misfits(reading: Reading) -> tuple[Floats, Floats, Floats]:
    """How badly each symbol fits each square: by occupancy, by colour and by kind."""
    chances, sides = by_square(reading.chances), by_square(reading.sides)[:, SIDES]
    occupied = np.where(SIDES == EMPTY, chances[:, :1], 1 - chances[:, :1]).clip(1e-9)
    kinds = by_square(reading.kinds) + 1e-9
    kind = _surprise(kinds / kinds.max(axis=1, keepdims=True), KIND_CAP) * KIND_WEIGHT
    # Colour and kind mean little on a square that looks empty.
    something = np.sqrt(1 - chances[:, :1].clip(max=1))
    colour = _surprise(sides / occupied, COLOUR_CAP) * something
    kind = np.hstack([np.zeros((64, 1)), kind, kind]) * something
    return _surprise(occupied, OCCUPANCY_CAP), colour, kind


def visibility(reading: Reading) -> Floats:
    visible = (1.1 - 2 * by_square(reading.hidden)).clip(0, 1)
    return np.asarray(visible * (visible > CLEAR))


class Witness:
    """Remembers how each square looked when it was last seen, and how well this set reads."""

    def __init__(self) -> None:
        self._misfits = np.zeros((3, 64, len(SIDES)))
        self._looks: Floats | None = None
        self._was_beside_hand = np.zeros(64, bool)
        self._error_rates: Floats | None = None  # of the pieces' colours and kinds

    def to_text(self) -> str:
        """After the first reading."""
        parts = (self._misfits, self._looks, self._error_rates)
        numbers = np.concatenate([np.ravel(np.asarray(part)) for part in parts])
        return b64encode(numbers.astype("<f2").tobytes()).decode()

    @staticmethod
    def from_text(text: str) -> "Witness":
        witness, numbers = Witness(), np.frombuffer(b64decode(text), "<f2").astype(float)
        misfits, looks, witness._error_rates = np.split(numbers, [witness._misfits.size, -2])
        witness._misfits, witness._looks = misfits.reshape(3, 64, -1), looks.reshape(64, 25, 3)
        return witness

    def weigh(self, reading: Reading, believed: Ints) -> Evidence:
        """`believed` is the best guess at the contents before this reading."""
        occupancy, colour, any_kind = now = np.array(misfits(reading))
        looks, weight = by_square(reading.looks), visibility(reading)[:, None]
        seen = weight[:, 0] > 0
        if self._looks is None:
            self._looks = np.full_like(looks, np.nan)
        pieces = np.flatnonzero(seen & (believed != EMPTY))
        trust, kind_trust = self._trust(np.stack([colour, any_kind])[:, pieces, believed[pieces]])
        kind, kind_before = (_or_pawn(each) * kind_trust for each in (any_kind, self._misfits[2]))
        misfit, before = occupancy + trust * colour, self._misfits[0] + trust * self._misfits[1]
        distance, noise = _compare(looks, self._looks, seen)
        # A white piece on a white square hardly alters it, so the net's own change counts too.
        swing = np.abs(misfit - before).max(axis=1)
        same_below = np.interp(swing, [1, 3], [SAME_BELOW, SAME_BELOW / 2.5])
        same = np.nan_to_num(2 - distance / same_below).clip(0, 1)
        altered = np.nan_to_num((distance - 2 * noise - SAME_BELOW) / ALTERED_RANGE).clip(0, 1)
        # Fingers and their shadow alter the squares around a hand, and again when they go.
        beside_hand = AROUND[~seen].any(axis=0)
        altered *= ~(beside_hand | self._was_beside_hand)
        self._was_beside_hand[seen] = beside_hand[seen]
        lasting = np.minimum(misfit, before)
        swapped = (kind - kind_before).clip(0) * (1 - same[:, None])
        stay = misfit - FORGIVEN * lasting + altered[:, None] * ALTERED_UNMOVED + swapped
        self._misfits[:, seen], self._looks[seen] = now[:, seen], looks[seen]
        stay, arrive, fresh = weight * stay, weight * (misfit + kind), weight * (misfit - lasting)
        return Evidence(stay, arrive, weight * misfit, fresh, weight * any_kind, same * seen, seen)

    def _trust(self, surprises: Floats) -> tuple[float, float]:
        """Red against blue leaves the net guessing at colours, and an odd set at kinds."""
        errors = ((surprises > 0.5).sum(axis=1) - 1).clip(0)  # one may be a capture
        rates = errors / (surprises.shape[1] + 8)
        usual = rates if self._error_rates is None else self._error_rates
        self._error_rates = usual + (rates - usual) / 4
        colours, kinds = self._error_rates
        return float(np.interp(colours, [0.02, 0.12], [1, 0.3])), float(
            np.interp(kinds, [0.03, 0.2], [1, 0.4])
        )


def _or_pawn(kind: Floats) -> Floats:
    """A promoted pawn is often not swapped, and from above most pieces may pass for one."""
    lenient = kind.copy()
    lenient[:, _PROMOTED] = np.minimum(kind[:, _PROMOTED], kind[:, PAWNS[:1]] + AS_PAWN)
    return lenient


def _compare(looks: Floats, before: Floats, seen: Mask) -> tuple[Floats, float]:
    """How far each square's look has changed, or NaN if that is unknown; and the typical change."""
    known = seen & ~np.isnan(before[:, 0, 0])
    change = np.nan_to_num(looks - before)
    # A change of light or a shadow is what a square shares with its neighbours.
    means = np.pad(change.mean(axis=1).reshape(8, 8, -1), ((1, 1), (1, 1), (0, 0)), "reflect")
    around = np.stack([means[y : y + 8, x : x + 8] for y in range(3) for x in range(3)])
    light = np.median(around, axis=0).reshape(64, 1, -1)
    distance = np.sqrt(
        np.minimum(*((each**2).mean(axis=(1, 2)) for each in (change, change - light)))
    )
    noise = float(np.median(distance[known])) if known.any() else 0
    return np.where(known, distance, np.nan), noise
