import cv2
import pytest

from tests.support import json_lines


@pytest.mark.parametrize("game", ["cards", "blackjack"])
def test_cards_as_json(tablesight, dev, stills_folder, tmp_path, game):
    photos = [
        dev / "cards" / "ugobena-blackjack" / "5.jpg",
        tmp_path / "gone.jpg",
        stills_folder / "0.png",
    ]
    result = tablesight("read", "--game", game, "--json", *photos)
    three, gone, chess = json_lines(result.stdout)
    assert [card["card"] for card in three["cards"]] == ["9H", "7H", "10C"]
    for card in three["cards"]:
        left, top, right, bottom = card["box"]
        assert 0 < left < right < 1 and 0 < top < bottom < 1 and card["confidence"] > 0.8
    assert (result.returncode, "error" in gone, chess["cards"]) == (1, True, [])


def test_dice_plain_as_json_and_drawn(tablesight, dev, tmp_path):
    photo = dev / "dice" / "baylor-pi-tray" / "5-1.jpg"
    assert tablesight("read", "--game", "dice", photo).stdout == "d6:5 = 5\n"
    result = tablesight("read", "--game", "dice", "--json", "--annotate", tmp_path, photo)
    (reading,) = json_lines(result.stdout)
    assert (reading["total"], [(d["type"], d["value"]) for d in reading["dice"]]) == (
        5,
        [("d6", 5)],
    )
    drawn = cv2.imread(str(tmp_path / "5-1.annotated.jpg"))
    assert cv2.absdiff(drawn, cv2.imread(str(photo))).max() > 100


def test_corners_are_for_chess_only(tablesight, stills_folder):
    corners = "--corners=0.1,0.9,0.9,0.9,0.9,0.1,0.1,0.1"
    result = tablesight("read", "--game", "dice", corners, stills_folder / "0.png")
    assert (result.returncode, result.stdout) == (2, "")
    assert "--corners" in result.stderr
