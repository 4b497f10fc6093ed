"""Sorts the cards on a table into the dealer's and the players' hands, and judges each."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from edge.games.blackjack.odds import dealer_stands, total_of, worths
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.cards.names import RANKS
from edge.games.cards.reader import SeenCard

GAP = 0.35  # of a card's width; cards further apart are in different hands

Hand = list[SeenCard]


def value_of(card: SeenCard) -> int:
    return min(RANKS.index(card.card[:-1]) + 1, 10)


def hands_in(cards: Sequence[SeenCard], rules: BlackjackSettings) -> tuple[Hand, list[Hand]]:
    """The dealer's, and the players' from left to right or top to bottom."""
    axis = int(rules.dealer_side in ("top", "bottom"))

    def middle(hand: Hand, axis: int) -> float:
        return float(np.mean([card.box[axis::2] for card in hand]))

    def is_dealers(card: SeenCard) -> bool:
        place = middle([card], axis)
        return (place if rules.dealer_side in ("top", "left") else 1 - place) < rules.dealer_share

    hands: list[Hand] = []
    for card in (card for card in cards if not is_dealers(card)):
        near = [hand for hand in hands if any(_are_near(card, other) for other in hand)]
        joined = [other for hand in near for other in hand]
        hands = [*(hand for hand in hands if hand not in near), [*joined, card]]
    return list(filter(is_dealers, cards)), sorted(hands, key=lambda hand: middle(hand, 1 - axis))


def judged(
    dealer: Hand, hands: Sequence[Hand], rules: BlackjackSettings, split: Collection[str] = ()
) -> dict[str, Any]:
    """`dealer`, `hands` and `advice`. `split` names the cards that came from split pairs."""
    house, players, advice = _described(dealer, False), [], []
    is_final = len(dealer) > 1 and dealer_stands(_values(dealer), rules.hits_soft_17)
    for hand in hands:
        is_split = any(card.card in split for card in hand)
        mine = _described(hand, is_split)
        players.append({**mine, "split": is_split, "outcome": _outcome(mine, house, is_final)})
        is_open = len(dealer) == 1 and len(hand) > 1 and mine["total"] < 21
        is_split_ace = is_split and any(card.card in split and value_of(card) == 1 for card in hand)
        may_advise = is_open and house["sure"] and mine["sure"] and not is_split_ace
        advice.append(_advice(hand, dealer[0], rules, is_split) if may_advise else None)
    return {"dealer": house, "hands": tuple(players), "advice": tuple(advice)}


def _values(hand: Hand) -> tuple[int, ...]:
    return tuple(sorted(map(value_of, hand)))


def _are_near(one: SeenCard, other: SeenCard) -> bool:
    mine, theirs = np.reshape(one.box, (2, 2)), np.reshape(other.box, (2, 2))
    gaps = np.maximum(mine[0] - theirs[1], theirs[0] - mine[1])
    return bool((gaps < GAP * (mine[1] - mine[0])).all())


def _described(hand: Hand, is_split: bool) -> dict[str, Any]:
    total, is_soft = total_of(_values(hand))
    return {
        "cards": [card.card for card in hand],
        "total": total,
        "soft": is_soft,
        "blackjack": total == 21 and len(hand) == 2 and not is_split,
        "bust": total > 21,
        "sure": all(card.sure for card in hand),
    }


def _outcome(mine: dict[str, Any], house: dict[str, Any], is_final: bool) -> str | None:
    if mine["bust"]:
        return "lose"
    if mine["blackjack"] and not house["blackjack"]:
        may_tie = len(house["cards"]) < 2 and house["total"] in (0, 10, 11)
        return None if may_tie else "blackjack"
    if not is_final:
        return None
    ours, theirs = (
        (hand["total"] * (not hand["bust"]), hand["blackjack"]) for hand in (mine, house)
    )
    return "win" if ours > theirs else "lose" if ours < theirs else "push"


def _advice(
    hand: Hand, upcard: SeenCard, rules: BlackjackSettings, is_split: bool
) -> dict[str, Any] | None:
    values = _values(hand)
    if any((*values, value_of(upcard)).count(value) > 4 * rules.decks for value in range(1, 10)):
        return None  # more than the shoe holds
    worth = worths(values, value_of(upcard), rules, is_split)
    ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    return {"action": ranked[0], "ev": {choice: round(worth[choice], 4) for choice in ranked}}
