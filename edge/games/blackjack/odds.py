"""What each choice is worth, in bets, for a full shoe less the hand and the dealer's card.

It is exact, but for splits: those count as two equal hands that are not split again.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from edge.arrays import Floats, Ints
from edge.games.blackjack.settings import BlackjackSettings

Hand = tuple[int, ...]  # values from 1, the ace, to 10, in order

VALUES = range(1, 11)
BUST, NATURAL = 22, 23
_MOST = 22  # cards of one value in a hand, and one more
_NEVER = -1e4  # the logarithm of no chance


def total_of(hand: Sequence[int]) -> tuple[int, bool]:
    """And whether it is soft."""
    is_soft = 1 in hand and sum(hand) <= 11
    return sum(hand) + 10 * is_soft, is_soft


def dealer_stands(hand: Sequence[int], hits_soft_17: bool) -> bool:
    total, is_soft = total_of(hand)
    return total > 17 or (total == 17 and not (is_soft and hits_soft_17))


@lru_cache(maxsize=256)
def worths(hand: Hand, upcard: int, rules: BlackjackSettings, is_split: bool) -> dict[str, float]:
    """Of the choices that the rules allow."""
    odds = _Odds(hand, (), upcard, rules)
    worth = {"stand": odds.stand(hand), "hit": odds.hit(hand)}
    if len(hand) == 2 and (rules.double_after_split or not is_split):
        worth["double"] = odds.double(hand)
    if len(hand) == 2 and hand[0] == hand[1]:
        worth["split"] = 2 * _Odds(hand[:1], hand[1:], upcard, rules).after_split(hand[:1])
    worth = {choice: each / odds.played(hand) for choice, each in worth.items()}
    if len(hand) == 2 and rules.surrender and not is_split:
        worth["surrender"] = -0.5
    return worth


class _Odds:
    """Where the dealer peeks, worths are not yet divided by the chance that play goes on."""

    def __init__(self, hand: Hand, aside: Hand, upcard: int, rules: BlackjackSettings) -> None:
        self._rules, self._best = rules, dict[Hand, float]()
        full = np.array([4] * 9 + [16]) * rules.decks
        hands = _reachable(hand)
        shoes = (full - _counts([(upcard, *aside)]) - _counts(hands)).clip(0)
        ends = _dealer_chances(shoes, upcard, rules.hits_soft_17)
        if rules.peeks:
            ends[:, NATURAL] = 0
        totals = np.array([total_of(each)[0] for each in hands])
        payoffs = np.sign(totals[:, None] - np.arange(NATURAL + 1))
        payoffs[:, BUST] = 1
        self._stand = dict(zip(hands, (ends * payoffs).sum(axis=1).tolist(), strict=True))
        self._played = dict(zip(hands, ends.sum(axis=1).tolist(), strict=True))
        self._draws = dict(zip(hands, (shoes / shoes.sum(axis=1)[:, None]).tolist(), strict=True))
        self._hole = {1: 10, 10: 1}.get(upcard) if rules.peeks else None
        self._sizes = dict(zip(hands, shoes.sum(axis=1).tolist(), strict=True))

    def played(self, hand: Hand) -> float:
        return float(self._played[hand])

    def stand(self, hand: Hand) -> float:
        return float(self._stand[hand])

    def hit(self, hand: Hand) -> float:
        return self._after_a_card(hand, self._played_on)

    def double(self, hand: Hand) -> float:
        return 2 * self._after_a_card(hand, self.stand)

    def after_split(self, card: Hand) -> float:
        def best(hand: Hand) -> float:
            doubled = self.double(hand) if self._rules.double_after_split else -2
            return max(self._played_on(hand), doubled)

        return self._after_a_card(card, self.stand if card == (1,) else best)  # aces get one card

    def _played_on(self, hand: Hand) -> float:
        if hand not in self._best:
            hit = -2 if _is_done(hand) else self.hit(hand)
            self._best[hand] = max(self.stand(hand), hit)
        return self._best[hand]

    def _after_a_card(self, hand: Hand, worth: Callable[[Hand], float]) -> float:
        draws, size, total = self._draws[hand], self._sizes[hand], 0.0
        for card, chance in zip(VALUES, draws, strict=True):
            if chance and sum(hand) + card <= 21:
                total += chance * worth(_with(hand, card))
            elif chance:  # a bust loses, unless the dealer's blackjack would have ended the round
                holes = draws[self._hole - 1] * size - (card == self._hole) if self._hole else 0
                total -= chance * (1 - holes / (size - 1))
        return total


def _with(hand: Hand, card: int) -> Hand:
    return tuple(sorted((*hand, card)))


def _is_done(hand: Hand) -> bool:
    """Hitting a hard 17 is never best."""
    return sum(hand) >= 17


def _reachable(hand: Hand) -> list[Hand]:
    hands, latest = {hand}, {hand}
    while latest:
        open_hands = (
            each for each in latest if len(each) <= max(len(hand), 2) or not _is_done(each)
        )
        latest = {_with(each, card) for each in open_hands for card in VALUES[: 21 - sum(each)]}
        hands |= latest
    return list(hands)


def _counts(hands: Sequence[Hand]) -> Ints:
    return np.array([[hand.count(value) for value in VALUES] for hand in hands])


@cache
def _dealer_draws(upcard: int, hits_soft_17: bool) -> tuple[Floats, Floats]:
    """Each set of cards that ends the dealer's turn, one-hot; and its orders, by the outcome."""
    finished, latest = Counter[Hand](), Counter[Hand]({(): 1})
    while latest:
        drawn, latest = latest, Counter()
        for cards, orders in drawn.items():
            for more in (_with(cards, card) for card in VALUES):
                (finished if dealer_stands((upcard, *more), hits_soft_17) else latest)[more] += (
                    orders
                )
    counts, rows = _counts(list(finished)), np.arange(len(finished))
    which = np.zeros((len(finished), len(VALUES) + 1, _MOST), np.float32)
    which[rows[:, None], np.arange(len(VALUES)), counts] = which[rows, -1, counts.sum(axis=1)] = 1
    totals = np.array([min(total_of((upcard, *cards))[0], BUST) for cards in finished])
    outcomes = np.zeros((len(finished), NATURAL + 1), np.float32)
    is_natural = (totals == 21) & (counts.sum(axis=1) == 1)
    outcomes[rows, np.where(is_natural, NATURAL, totals)] = list(finished.values())
    return which.reshape(len(finished), -1), outcomes


def _dealer_chances(shoes: Ints, upcard: int, hits_soft_17: bool) -> Floats:
    """For each shoe, the chance of each outcome. Any order of the same cards is as likely."""
    which, outcomes = _dealer_draws(upcard, hits_soft_17)
    left = np.column_stack([shoes, shoes.sum(axis=1)])[..., None] - np.arange(_MOST - 1)
    ways = np.zeros((*left.shape[:2], _MOST), np.float32)  # of drawing so many, in logarithms
    ways[..., 1:] = np.where(left > 0, np.log(left.clip(1)), _NEVER).cumsum(axis=-1)
    ways[:, -1] *= -1
    used = which.any(axis=0)
    return np.asarray(np.exp(ways.reshape(len(shoes), -1)[:, used] @ which[:, used].T) @ outcomes)
