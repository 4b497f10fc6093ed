import cv2
import numpy as np
import pytest

from tools.render.lens import Lens


@pytest.mark.parametrize("barrel", [-0.03, 0, 0.08])
def test_a_label_follows_its_point_through_the_lens(barrel):
    picture, lens = np.zeros((600, 800), np.uint8), Lens(barrel)
    cv2.circle(picture, (80, 90), 4, 255, -1)
    rows, columns = np.nonzero(lens.bent(picture) > 127)
    labelled = np.multiply(lens.shows((80.5 / 800, 90.5 / 600)), (800, 600)) - 0.5
    assert (columns.mean(), rows.mean()) == pytest.approx(labelled, abs=0.7)
    assert (abs(columns.mean() - 80) > 3) == bool(barrel)
