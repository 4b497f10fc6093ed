import cv2
import numpy as np
import pytest

from edge.capture.photos import load_photo
from edge.games.cards.reader import CardReader
from tools.dataset import examples


@pytest.fixture(scope="module")
def reader():
    return CardReader()


@pytest.fixture(scope="module")
def face(dev):
    """A real ten of diamonds."""
    photo = load_photo(dev / "cards" / "nkpng2k-single" / "10-d.jpg")
    corners = np.float32([(61, 63), (431, 70), (436, 592), (52, 585)])
    flat = np.float32([(0, 0), (180, 0), (180, 250), (0, 250)])
    return cv2.warpPerspective(photo, cv2.getPerspectiveTransform(corners, flat), (180, 250))


def table(*laid):
    felt = np.full((600, 800, 3), (50, 100, 30), np.uint8)
    for card, x, y in laid:
        felt[y : y + len(card), x : x + card.shape[1]] = card
        cv2.rectangle(felt, (x, y), (x + card.shape[1], y + len(card)), (150, 150, 150))
    return felt


def names(cards):
    return sorted(each.card for each in cards)


@pytest.mark.parametrize("degrees", [0, 40, 90, 155, 250])
@pytest.mark.parametrize("scale", [0.4, 1.6])
def test_a_card_is_one_card_at_any_turn_and_size(reader, face, degrees, scale):
    turn = cv2.getRotationMatrix2D((400, 300), degrees, scale)
    picture = cv2.warpAffine(table((face, 310, 175)), turn, (800, 600), borderValue=(50, 100, 30))
    (card,) = reader.read(picture)
    assert (card.card, card.sure) == ("10D", True)
    reach = np.abs(turn[:, :2]) @ (90, 125) / (800, 600)
    assert card.box == pytest.approx([*0.5 - reach, *0.5 + reach], abs=0.04 * scale)


@pytest.mark.parametrize("step", [(300, 0), (182, 0), (0, 252), (60, 40), (45, 0)])
def test_two_equal_cards_are_two(reader, face, step):
    picture = table((face, 100, 50), (face, 100 + step[0], 50 + step[1]))
    assert names(reader.read(picture)) == ["10D", "10D"]


def test_a_face_down_card_is_not_guessed_at(reader, face):
    rows, columns = np.indices((250, 180))
    back = np.full_like(face, 235)
    back[((rows + columns) % 14 > 2) & ((rows - columns) % 14 > 2)] = (40, 30, 170)
    back[:10] = back[-10:] = back[:, :10] = back[:, -10:] = 235
    assert names(reader.read(table((back, 100, 150), (face, 400, 150)))) == ["10D"]


def test_a_blurred_card_is_never_surely_wrong(reader, face):
    blurred = [
        cv2.GaussianBlur(table((face, 300, 150)), (0, 0), blur) for blur in (1, 4, 8, 12, 20)
    ]
    sure = [names(card for card in reader.read(picture) if card.sure) for picture in blurred]
    assert (sure[0], sure[-1]) == (["10D"], [])
    assert all(each in ([], ["10D"]) for each in sure)


def test_every_jumbo_card_is_read(reader, dev):
    photos = list(examples(dev / "cards" / "edinburgh-ivr"))
    assert len(photos) == 64
    for photo in photos:
        assert names(reader.read(load_photo(photo.path))) == photo.label["cards"], photo.path


def test_most_cards_of_a_fanned_deal_are_read(reader, dev):
    photo = list(examples(dev / "cards" / "bidly-fans"))[3]
    said = names(reader.read(load_photo(photo.path)))
    assert len(set(said) & set(photo.label["cards"])) >= 50 >= len(said) - 3


def test_chess_photos_hold_no_cards(reader, dev):
    for photo in list(examples(dev / "chess-photos"))[::8]:
        assert reader.read(load_photo(photo.path)) == [], photo.path
