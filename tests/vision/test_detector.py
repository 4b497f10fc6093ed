import numpy as np
import pytest

from edge.games.cards.looks import FACE, INDEX
from edge.games.dice.looks import DIE
from edge.vision.detector import STRIDE, Detector, encoded
from edge.vision.grid import lattice
from edge.vision.spot import Spot


@pytest.mark.parametrize("quarters", range(4))
def test_a_spot_is_cut_upright(quarters):
    picture = np.random.default_rng(0).integers(256, size=(60, 80, 3), dtype=np.uint8)
    spot = Spot.square(np.array([30, 20]), 20).turned(quarters * np.pi / 2)
    assert (spot.cut(picture, (20, 20)) == np.rot90(picture[10:30, 20:40], quarters)).all()


def test_a_shrunken_cut_is_not_aliased():
    stripes = np.tile(np.array([0, 255], np.uint8)[:, None], (128, 64, 3))
    assert np.ptp(Spot.square(np.array([64, 64]), 64).cut(stripes, (16, 16))) <= 1


@pytest.mark.parametrize(("kind", "turn"), [(INDEX, 2.5), (FACE, 0.7), (DIE, 0)])
def test_what_training_encodes_is_what_the_detector_finds(kind, turn):
    spot = Spot.square(np.array([61.0, 43.0]), kind.usual).grown(0.7, 1).turned(turn)

    def perfect_net(look, sample):
        side, scale = len(look) // STRIDE, len(look) / 128
        cells, seen = (
            lattice(np.arange(side) + 0.5) * STRIDE,
            Spot(spot.middle * scale, spot.sides * scale),
        )
        logits = 6 - np.hypot(*(cells - seen.middle).T)
        numbers = encoded(kind, seen, np.array([1.0, 2.0]), cells)
        return logits.reshape(side, side, 1), numbers.reshape(side, side, -1)

    detector = Detector("dice_detector", [kind])
    detector.model = perfect_net
    ((found,),) = detector.find(np.zeros((128, 128, 3), np.uint8))
    assert found.spot.middle == pytest.approx(spot.middle)
    assert found.spot.sides == pytest.approx(spot.sides)
    assert found.owner == pytest.approx([1, 2])


@pytest.mark.parametrize("shape", [(1, 1), (19, 500), (21, 21), (20, 30000), (3000, 4000)])
def test_a_bare_picture_of_any_shape_holds_nothing(shape):
    assert Detector("dice_detector", [DIE]).find(np.full((*shape, 3), 90, np.uint8)) == [[]]
