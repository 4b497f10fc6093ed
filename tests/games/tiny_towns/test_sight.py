import cv2
import numpy as np
import pytest

from edge.games.tiny_towns.pieces import PIECES
from edge.games.tiny_towns.reader import TownReader
from edge.vision.grid import Grid, Window
from tools.dataset import examples
from tools.render.town_scene import town_shot

# Every piece, with each cube beside the building of its colour.
TOWN = np.array(
    [
        ["orange", "monument", "green", "black"],
        ["red", "brick", "wheat", "yellow"],
        ["empty", "blue", "glass", "empty"],
        ["stone", "grey", "wood", "blue"],
    ]
)
MISREADS = 2  # a wrong turn of the town gives far more


@pytest.fixture(scope="module")
def reader():
    return TownReader()


def names(seen):
    return np.array(PIECES)[seen.chances.argmax(axis=2)].tolist()


def offset(true, found):
    return true.offset_of(found.aligned_with(true))


@pytest.mark.parametrize(("elevation", "quarters"), [(30, 0), (45, 1), (65, 2), (89, 3)])
def test_a_town_is_read_with_the_camera_s_side_last(reader, stage, elevation, quarters):
    shot = town_shot(stage, [TOWN], elevation, 90 * quarters + 15, seed=elevation)
    (seen,) = reader.read(shot.picture)
    assert offset(shot.grids[0], seen.grid) < 0.25
    assert (np.rot90(TOWN, -quarters) != names(seen)).sum() <= MISREADS
    assert seen.hidden.max() < 0.5


@pytest.mark.parametrize("quarters", range(4))
def test_a_grid_keeps_its_turn(reader, stage, quarters):
    shot = town_shot(stage, [TOWN])
    true = shot.grids[0].turned(quarters)
    grid = reader.finder.snap(Grid(true.corners + 0.4 * true.cell_pixels, 4), shot.picture)
    assert true.offset_of(grid) < 0.25
    seen = reader.read_on(grid, shot.picture)
    assert (np.rot90(TOWN, quarters) != names(seen)).sum() <= MISREADS


@pytest.mark.parametrize("seed", range(4))
def test_six_boards_are_each_found_once_largest_first(reader, stage, seed):
    shot = town_shot(stage, [TOWN] * 6, 60, fill=0.95, seed=seed)
    found = reader.finder.find_all(shot.picture)
    assert len(found) == 6
    assert all(min(offset(true, grid) for grid in found) < 0.25 for true in shot.grids)
    assert found == sorted(found, key=lambda grid: -grid.cell_pixels)


def test_a_distant_board_is_found(reader, stage):
    shot = town_shot(stage, [TOWN], fill=0.13)
    (found,) = reader.finder.find_all(shot.picture)
    assert offset(shot.grids[0], found) < 0.25


def test_a_board_that_fills_the_picture_is_read(reader, stage):
    shot = town_shot(stage, [TOWN], 89)
    (seen,) = reader.read(shot.grids[0].rectify(shot.picture, Window(80, 0, 0)))
    assert np.not_equal(TOWN, names(seen)).sum() <= MISREADS


def test_a_dark_piece_alone_keeps_its_colour(reader, stage):
    for piece in ("green", "black", "wood"):
        town = np.where(piece == TOWN, TOWN, "empty")
        (seen,) = reader.read(town_shot(stage, [town]).picture)
        assert names(seen) == town.tolist()


def test_squares_under_a_hand_are_hidden(reader, stage):
    shots = [town_shot(stage, [TOWN], seed=seed, arms=1) for seed in range(4)]
    covered = np.array([shot.hidden[0] for shot in shots])
    hidden = np.array([reader.read_on(shot.grids[0], shot.picture).hidden for shot in shots])
    assert (hidden[covered == 1] > 0.5).mean() > 0.8
    assert (hidden[covered == 0] > 0.5).mean() < 0.1


def test_squares_past_the_picture_s_edge_are_hidden(reader, stage):
    shot = town_shot(stage, [TOWN], 89)
    grid = shot.grids[0]
    cropped = shot.picture[: int(grid.centres[8:].mean(axis=0)[1])]
    assert (reader.read_on(grid, cropped).hidden > 0.5).sum(axis=1).tolist() == [0, 0, 0, 4]


def test_no_town_is_found_on_a_chess_table_on_tiles_or_in_the_dark(reader, demo_stills):
    rows, columns = np.indices((480, 640)) / 60
    joints = (rows % 1 < 0.1) | (columns % 1 < 0.1)
    tiles = np.where(joints[..., None], (90, 190, 190), (80, 170, 200)).astype(np.uint8)
    for picture in (demo_stills[0], tiles, np.zeros_like(tiles)):
        assert reader.read(picture) == []


def test_each_real_board_is_found(reader, dev):
    photos = [each for each in examples(dev / "tiny-towns") if "grid" in each.label]
    assert len(photos) == 10
    for photo in photos:
        picture = cv2.imread(str(photo.path))
        (found,) = reader.finder.find_all(picture)
        assert offset(photo.towns(picture)[0].grid, found) < 0.25, photo.path.name
