"""The chart is the usual one for 4 to 8 decks, as published on Wikipedia."""

import random
from itertools import combinations

import pytest

from edge.games.blackjack.odds import dealer_stands, total_of, worths
from edge.games.blackjack.settings import BlackjackSettings

UPCARDS = [*range(2, 11), 1]
CHOICES = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
HARD = {
    **dict.fromkeys(range(5, 9), "HHHHHHHHHH"),
    **{9: "HDDDDHHHHH", 10: "DDDDDDDDHH", 11: "DDDDDDDDDH", 12: "HHSSSHHHHH", 13: "SSSSSHHHHH"},
    **{14: "SSSSSHHHHH", 15: "SSSSSHHHRH", 16: "SSSSSHHRRR"},
    **dict.fromkeys(range(17, 20), "SSSSSSSSSS"),
}
WITH_ACE = {
    **{2: "HHHDDHHHHH", 3: "HHHDDHHHHH", 4: "HHDDDHHHHH", 5: "HHDDDHHHHH", 6: "HDDDDHHHHH"},
    **{7: "SDDDDSSHHH", 8: "SSSSSSSSSS", 9: "SSSSSSSSSS"},
}
PAIRS = {
    **{1: "PPPPPPPPPP", 2: "PPPPPPHHHH", 3: "PPPPPPHHHH", 4: "HHHPPHHHHH", 5: "DDDDDDDDHH"},
    **{6: "PPPPPHHHHH", 7: "PPPPPPHHHH", 8: "PPPPPPPPPP", 9: "PPPPPSPPSS", 10: "SSSSSSSSSS"},
}
ROWS = {
    **{f"hard {total}": row for total, row in HARD.items()},
    **{f"A,{card}": row for card, row in WITH_ACE.items()},
    **{f"{card},{card}": row for card, row in PAIRS.items()},
}


def hands_of(name):
    if name.startswith("hard"):
        return [hand for hand in combinations(range(2, 11), 2) if sum(hand) == int(name[5:])]
    return [tuple(map(int, name.replace("A", "1").split(",")))]


def chart(rules):
    """A chart has one choice for each total: the best over the hands that make it."""
    cells = {}
    for name in ROWS:
        for upcard in UPCARDS:
            each = [
                (4 if 10 in hand else 1, worths(hand, upcard, rules, False))
                for hand in hands_of(name)
            ]
            cells[name, upcard] = max(
                each[0][1], key=lambda c: sum(n * worth[c] for n, worth in each)
            )
    return cells


def differences(**rules):
    published = {
        (name, upcard): CHOICES[letter]
        for name, row in ROWS.items()
        for upcard, letter in zip(UPCARDS, row, strict=True)
    }
    cells = chart(BlackjackSettings(**rules))
    return {cell: choice for cell, choice in cells.items() if choice != published[cell]}


def test_the_published_chart():
    assert differences() == {}


def test_the_published_changes_for_hitting_soft_17():
    assert differences(hits_soft_17=True) == {
        ("hard 11", 1): "double",
        ("hard 15", 1): "surrender",
        ("hard 17", 1): "surrender",
        ("A,7", 2): "double",
        ("A,8", 6): "double",
        ("8,8", 1): "surrender",
    }


def test_the_rules_decide_what_is_on_offer():
    rules = BlackjackSettings(double_after_split=False, surrender=False)
    assert worths((2, 2), 2, rules, False).keys() == {"hit", "stand", "double", "split"}
    assert worths((2, 9), 2, rules, True).keys() == {"hit", "stand"}
    assert worths((2, 3, 6), 2, BlackjackSettings(), False).keys() == {"hit", "stand"}
    assert worths((2, 2), 2, rules, False)["split"] < worths((2, 2), 2, rules, False)["hit"]


@pytest.mark.parametrize(("upcard", "peeks"), [(1, True), (10, False), (6, True)])
def test_dealt_rounds_agree(upcard, peeks):
    rng, shoe, wins = random.Random(1), [*range(1, 10)] * 4 + [10] * 16, []
    for card in (5, 7, upcard):
        shoe.remove(card)
    while len(wins) < 20_000:
        hole, drawn, *rest = rng.sample(shoe, 12)
        dealer, mine = [upcard, hole], total_of((5, 7, drawn))[0]
        is_natural = total_of(dealer)[0] == 21
        while not dealer_stands(dealer, False):
            dealer.append(rest.pop())
        theirs = total_of(dealer)[0]
        if not (is_natural and peeks):
            has_won = mine <= 21 and (theirs > 21 or mine > theirs)
            wins.append(-2 if is_natural or mine > 21 else 2 if has_won else -2 * (mine < theirs))
    worth = worths((5, 7), upcard, BlackjackSettings(decks=1, peeks=peeks), False)["double"]
    assert sum(wins) / len(wins) == pytest.approx(worth, abs=0.04)
