import pytest

from edge.games.blackjack.game import BlackjackGame
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.cards.game import CardsGame
from tests.cloth import Cloth
from tests.support import json_lines

LEFT, RIGHT, FAR = (60, 370), (480, 370), (300, 30)


def changes(events):
    return [(event.dealt, event.taken) for event in events if event.dealt or event.taken]


@pytest.fixture
def cloth(cuttings):
    (cloth := Cloth(CardsGame(), cuttings)).wait()
    return cloth


def test_each_card_dealt_or_taken_is_told_once(cloth):
    assert changes(cloth.lay(LEFT, "8H")) == [(("8H",), ())]
    assert changes(cloth.lay(RIGHT, "8H")) == [(("8H",), ())]
    assert [card["card"] for card in cloth.events[-1].cards] == ["8H", "8H"]
    assert changes(cloth.take(LEFT)) == [((), ("8H",))]
    assert changes(cloth.reach(RIGHT, to={RIGHT: "3C"})) == [(("3C",), ("8H",))]
    assert changes(cloth.take(RIGHT)) == [((), ("3C",))]


def test_a_hand_a_lamp_and_a_slid_card_tell_nothing(cloth):
    cloth.lay(LEFT, "5S")
    cloth.lay(FAR, "9D")
    assert not changes(cloth.reach(LEFT, rest=0) + cloth.reach(FAR, rest=6))
    cloth.light = 0.7
    assert not changes(cloth.reach(LEFT, to={RIGHT: "5S", FAR: "9D"}))
    assert changes(cloth.take(FAR)) == [((), ("9D",))]


def test_a_round_with_a_split_and_then_the_next(cuttings):
    (cloth := Cloth(BlackjackGame(BlackjackSettings()), cuttings)).wait()
    cloth.lay(FAR, "6C")
    cloth.lay((20, 380), "8H")
    *_, told = cloth.lay((165, 380), "8S")
    assert (told.round, told.dealer["total"], told.advice[0]["action"]) == (1, 6, "split")
    *_, told = cloth.reach((165, 380), to={FAR: "6C", (20, 380): "8H", (460, 380): "8S"})
    assert [hand["split"] for hand in told.hands] == [True, True]
    *_, told = cloth.lay((605, 380), "3D")
    assert told.advice[1]["action"] == "double" and "surrender" not in told.advice[1]["ev"]
    cloth.lay((470, 30), "9C")
    *_, told = cloth.lay((120, 30), "7D")
    assert told.dealer["bust"] and [hand["outcome"] for hand in told.hands] == ["win", "win"]
    assert not cloth.reach(LEFT, to={})[-1].cards
    *_, told = cloth.lay(LEFT, "8H")
    assert told.round == 2 and not told.hands[0]["split"]


def test_photos_from_a_hand_held_camera_leave_no_card_behind(dev, tablesight):
    result = tablesight("record", "--game", "cards", "--json", dev / "cards" / "guille-desk")
    told = [each for each in json_lines(result.stdout) if each["event_type"] == "cards"]
    assert len(told) > 50 and all(len(each["cards"]) == 1 for each in told[:40])
