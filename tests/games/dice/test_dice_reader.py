from collections import Counter

import cv2
import numpy as np
import pytest

from edge.capture.photos import load_photo
from edge.games.dice.reader import DiceReader
from tools.dataset import die_spot, examples


@pytest.fixture(scope="module")
def reader():
    return DiceReader()


def labelled(dev, setup, kind, value):
    photos = examples(dev / "dice" / setup)
    photo = next(
        p for p in photos if [(d["type"], d["value"]) for d in p.label["dice"]] == [(kind, value)]
    )
    return load_photo(photo.path), photo.label["dice"][0]


def test_touching_pipped_dice_are_all_read(reader, dev):
    photo = next(examples(dev / "dice" / "wachuuu-touching"))
    said = Counter((die.type, die.value) for die in reader.read(load_photo(photo.path)))
    assert said == Counter((die["type"], die["value"]) for die in photo.label["dice"])


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("d6", 6),
        ("d8", 7),
        ("d10", 10),
        ("d12", 6),
        ("d12", 9),
        ("d20", 6),
        ("d20", 9),
        ("d20", 18),
    ],
)
def test_a_numeral_reads_the_same_any_way_up(reader, dev, kind, value):
    picture, label = labelled(dev, "burks-tower-poly", kind, value)
    assert reader.read(picture)[0].box == pytest.approx(label["box"], abs=0.025)
    middle = die_spot(label, picture).middle.tolist()
    for degrees in (65, 180, 290):
        turned = cv2.warpAffine(picture, cv2.getRotationMatrix2D(middle, degrees, 1), (740, 680))
        assert [(die.type, die.value) for die in reader.read(turned)] == [(kind, value)]


def test_a_percentile_die_is_a_d10_in_tens(reader, dev):
    dice = reader.read(load_photo(dev / "dice" / "davis-poly-set" / "original.jpg"))
    assert [(die.type, die.value) for die in dice if die.percentile] == [("d10", 70)]


def test_a_die_whose_top_cannot_be_read_has_no_value(reader, dev):
    picture, label = labelled(dev, "burks-tower-poly", "d12", 3)
    spot, top = die_spot(label, picture), np.zeros(picture.shape[:2], np.uint8)
    cv2.circle(top, spot.middle.astype(int).tolist(), int(spot.size / 4), 255, -1)
    (die,) = reader.read(cv2.inpaint(picture, top, 3, cv2.INPAINT_TELEA))
    assert (die.value, die.sure, str(die)) == (None, False, "d12:unreadable")


def test_chess_photos_hold_no_dice(reader, dev):
    for photo in list(examples(dev / "chess-photos"))[::8]:
        assert reader.read(load_photo(photo.path)) == [], photo.path
