import pytest

from edge.games.blackjack.hands import hands_in, judged
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.cards.reader import SeenCard

RULES = BlackjackSettings()


def laid(names, x, y, confidence=1.0):
    boxes = ((x + at / 30, y, x + at / 30 + 0.1, y + 0.2) for at in range(9))
    return [
        SeenCard(f"{rank}H", box, confidence)
        for rank, box in zip(names.split(), boxes, strict=False)
    ]


@pytest.mark.parametrize(
    ("dealer", "hand", "outcome"),
    [
        ("10 8", "K 9", "win"),
        ("10 8", "A 7", "push"),
        ("10 8", "A 6 K", "lose"),
        ("10 6", "K 9", None),
        ("10 6 9", "2 3", "win"),
        ("10 6 9", "K 5 7", "lose"),
        ("5", "K 5 7", "lose"),
        ("5", "A K", "blackjack"),
        ("A", "A K", None),
        ("A Q", "A K", "push"),
        ("A Q", "7 7 7", "lose"),
        ("7 7 7", "A K", "blackjack"),
    ],
)
def test_outcomes(dealer, hand, outcome):
    round_ = judged(*hands_in(laid(dealer, 0.4, 0.1) + laid(hand, 0.4, 0.7), RULES), RULES)
    assert [each["outcome"] for each in round_["hands"]] == [outcome]


def test_soft_17_follows_the_rule_and_a_split_21_is_no_blackjack():
    cards = laid("A 6", 0.4, 0.1) + laid("A K", 0.4, 0.7)
    hits = BlackjackSettings(hits_soft_17=True)
    assert judged(*hands_in(cards, RULES), RULES, {"AH"})["hands"][0]["outcome"] == "win"
    assert judged(*hands_in(cards, hits), hits, {"AH"})["hands"][0]["outcome"] is None


def test_several_players_and_a_dealer_at_the_side():
    rules = BlackjackSettings(dealer_side="right", dealer_share=0.3)
    cards = laid("10", 0.85, 0.4) + laid("A 7", 0.1, 0.7) + laid("10 6", 0.1, 0.05)
    round_ = judged(*hands_in(cards + laid("9 2", 0.1, 0.38, 0.6), rules), rules)
    assert [hand["total"] for hand in round_["hands"]] == [16, 11, 18]
    assert [each and each["action"] for each in round_["advice"]] == ["surrender", None, "hit"]
