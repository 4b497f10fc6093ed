import chess
import cv2
import numpy as np
import pytest

from edge.cli.demo import RECORDING
from tests.support import assert_refused, json_lines

# An EXIF block that says "turn a quarter clockwise to view".
EXIF_TURNED = bytes.fromhex(
    "ffe10022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000"
)


@pytest.fixture
def photo(stills_folder):
    return stills_folder / "0.png"


def test_a_photo_gives_its_fen(tablesight, photo):
    result = tablesight("read", photo)
    assert (result.returncode, result.stdout) == (0, chess.STARTING_BOARD_FEN + "\n")


def test_exif_rotation_is_applied(tablesight, photo, tmp_path, demo_stills):
    jpeg = cv2.imencode(".jpg", np.rot90(demo_stills[0]))[1].tobytes()
    (tmp_path / "phone é.JPG").write_bytes(jpeg[:2] + EXIF_TURNED + jpeg[2:])
    plain, turned = json_lines(tablesight("read", photo, tmp_path / "phone é.JPG", "--json").stdout)
    for name, corner in plain["corners"].items():
        assert turned["corners"][name] == pytest.approx(corner, abs=0.01)


def test_bad_photos_get_errors_and_the_others_go_on(tablesight, photo, tmp_path, demo_stills):
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((200, 200, 3), 120, np.uint8))
    (tmp_path / "cut.jpg").write_bytes(cv2.imencode(".jpg", demo_stills[0])[1].tobytes()[:9000])
    files = [str(tmp_path / name) for name in ("wall.png", "cut.jpg", "missing.jpg")] + [str(photo)]
    result = tablesight("read", *files, "--json")
    wall, cut, missing, good = readings = json_lines(result.stdout)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 3)
    assert [reading["file"] for reading in readings] == files
    assert "no board found" in wall["error"]
    assert "cut off" in cut["error"]
    assert "No such file" in missing["error"]
    assert good["fen"] == chess.STARTING_BOARD_FEN


def test_a_video_is_sent_to_record(tablesight):
    assert_refused(tablesight("read", RECORDING), "`tablesight record` takes videos")


def test_too_many_pixels_are_refused(tablesight, tmp_path):
    cv2.imwrite(str(tmp_path / "huge.png"), np.zeros((11000, 11000), np.uint8))
    assert_refused(tablesight("read", tmp_path / "huge.png"), "too many pixels")


def test_given_corners_decide_the_orientation(tablesight, photo):
    (found,) = json_lines(tablesight("read", photo, "--json").stdout)
    numbers = [number for name in ("h8", "a8", "a1", "h1") for number in found["corners"][name]]
    for words in ([",".join(map(str, numbers))], numbers):
        result = tablesight("read", "--corners", *words, photo)
        assert result.stdout.strip() == found["fen"][::-1]


def test_annotations_overwrite_neither_photos_nor_each_other(tablesight, photo):
    before = photo.read_bytes()
    tablesight("read", photo, photo, "--annotate", photo.parent)
    drawn = sorted(photo.parent.glob("*.annotated.jpg"))
    assert (len(drawn), photo.read_bytes()) == (2, before)
    assert cv2.absdiff(cv2.imread(str(drawn[0])), cv2.imread(str(photo))).max() > 100
