import chess
import cv2
import numpy as np
import pytest

from edge.vision.finder import Finder
from edge.vision.grid import Grid
from tools.render.camera import aimed
from tools.render.chess_scene import CORNERS
from tools.render.film import Studio
from tools.render.script import Script


@pytest.fixture(scope="module")
def finder():
    return Finder()


@pytest.mark.parametrize("elevation", [30, 55, 89])
@pytest.mark.parametrize(("azimuth", "roll", "fill"), [(0, 0, 0.95), (45, 0, 0.8), (200, 110, 0.4)])
def test_a_full_board_is_found_from_any_side(finder, stage, elevation, azimuth, roll, fill):
    rng = np.random.default_rng([elevation, azimuth])
    azimuth, elevation, roll = np.radians([azimuth, elevation, roll])
    studio = Studio(rng, stage, aimed(stage.size, azimuth, elevation, 16, roll, fill))
    studio.arrange(Script(rng, chess.Board()).changes[0])
    true = Grid(studio.camera.fractions(np.array([*CORNERS.values()])[::-1]) * stage.size)
    (found,) = finder.find_all(studio.still())
    assert true.offset_of(found.aligned_with(true)) < 0.25


@pytest.mark.parametrize("pattern", ["checked cloth", "tiled floor"])
@pytest.mark.parametrize("pixels", [24, 40, 56])
def test_a_pattern_with_no_edge_is_no_board(finder, pattern, pixels):
    rows, columns = np.indices((1200, 1200)) / pixels
    dark = (
        (rows // 1 + columns // 1) % 2
        if pattern == "checked cloth"
        else (rows % 1 < 0.08) | (columns % 1 < 0.08)
    )
    flat = np.where(dark[..., None], (40, 40, 150), (225, 230, 230)).astype(np.uint8)
    slant = np.array([[1, 0.2, -200], [0, 1, -100], [0, -0.0003, 1.1]])
    assert finder.find_all(cv2.warpPerspective(flat, slant, (640, 480))) == []
