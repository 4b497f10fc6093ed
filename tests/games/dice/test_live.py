import json
import random
from collections import Counter

import cv2
import pytest

from edge.games.dice.game import DiceGame
from edge.games.dice.history import chance_of_worse, history
from tests.cloth import Cloth, die_cuttings
from tests.support import json_lines
from tools.evaluate.processes import until

PAIR = {(200, 200): 4, (420, 300): 1}


def values(rolls):
    return [sorted(die["value"] for die in roll.dice) for roll in rolls]


@pytest.fixture
def cloth(dev):
    cloth = Cloth(DiceGame(), *die_cuttings(dev))
    cloth.things = PAIR
    cloth.wait()
    assert values(cloth.events) == [[1, 4]]
    return cloth


def test_the_same_values_again_are_a_new_roll(cloth):
    assert not cloth.reach((200, 200), to={})
    assert values(cloth.reach((200, 200), to=PAIR)) == [[1, 4]]
    assert values(cloth.reach((300, 250), to={(500, 120): 4, (150, 420): 1})) == [[1, 4]]


def test_a_hand_a_lamp_a_nudge_and_a_moved_camera_are_no_roll(cloth):
    assert not cloth.reach((200, 200), rest=0) and not cloth.reach((420, 300), rest=5)
    cloth.light = 0.7
    assert not cloth.reach((200, 200), to={(210, 205): 4, (420, 300): 1})
    cloth.things = {(330, 285): 4, (540, 380): 1}
    cloth.wait()
    assert len(cloth.events) == 1


def test_a_die_that_was_not_thrown_is_kept(cloth):
    (roll,) = cloth.reach((420, 300), to={(200, 200): 4, (560, 150): 5})
    assert [(die["value"], die["kept"]) for die in roll.dice] == [(4, True), (5, False)]
    assert roll.total == 9


@pytest.mark.parametrize("setup", ["wetzler-green", "davis-polyhedral"])
def test_real_recordings(dev, tablesight, setup):
    label = json.loads((dev / "dice-videos" / setup / "labels.jsonl").read_text())
    result = tablesight(
        "record", "--game", "dice", "--json", dev / "dice-videos" / setup / label["file"]
    )
    rolls = [each["dice"] for each in json_lines(result.stdout) if each["event_type"] == "roll"]
    assert len(rolls) == len(label["rolls"])
    for dice, true in zip(rolls, label["rolls"], strict=True):
        sure = Counter(die["value"] for die in dice if die["sure"])
        assert len(dice) == len(true) and sure <= Counter(true) and sure.total() >= 2


def test_the_history_outlasts_a_restart_and_counts_no_die_twice(
    daemon_with, dev, tablesight, tmp_path, mosquitto, listener
):
    cloth = Cloth(None, *die_cuttings(dev))
    (tmp_path / "stills").mkdir()
    for name, cloth.things in enumerate([PAIR, {(500, 120): 4, (150, 420): 5}, PAIR]):
        cv2.imwrite(str(tmp_path / f"stills/{name}.png"), cloth.picture())
    daemon = daemon_with("stills", 'game = "dice"', "--mqtt", mosquitto.url)
    until(lambda: len(daemon.of_type("roll")) == 3)
    daemon.stop()
    daemon.start()
    assert all(die["kept"] for die in until(lambda: daemon.of_type("roll")[3:])[0]["dice"])
    until(lambda: len(daemon.of_type("roll")) == 6)
    (kind,) = json_lines(tablesight("rolls", "--data-dir", tmp_path / "data", "--json").stdout)
    assert (kind["type"], kind["counts"]) == ("d6-pips", [3, 0, 0, 5, 2, 0])
    until(lambda: listener.state().get("history") == [kind])


@pytest.mark.parametrize(
    ("freedom", "critical"), [(3, 7.815), (5, 11.070), (9, 16.919), (19, 30.144)]
)
def test_the_chi_squared_table(freedom, critical):
    assert chance_of_worse(critical, freedom) == pytest.approx(0.05, abs=1e-4)


def test_a_loaded_die_is_suspected_and_a_fair_one_seldom():
    rng = random.Random(0)

    def is_suspected(weights):
        counts = Counter(("d6", face) for face in rng.choices(range(1, 7), weights, k=600))
        return "uneven" in history(counts)[0]["verdict"]

    assert sum(is_suspected([1] * 6) for _ in range(200)) <= 6
    assert sum(is_suspected([1] * 5 + [2]) for _ in range(200)) >= 195
    assert "too few" in history({("d20", 3): 50})[0]["verdict"]
