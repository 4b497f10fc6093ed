import subprocess
import sys

import pytest

from edge.capture.settings import CameraSettings, is_live, shown


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("width", 0),
        ("width", 641),
        ("height", 99_998),
        ("fps", 0.5),
        ("fps", float("nan")),
        ("focus_cm", 0),
        ("flicker", 55),
        ("exposure_ms", 80),
        ("gain", 0.5),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        CameraSettings(**{name: value})


def test_live_sources_are_told_from_recordings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "0").mkdir()
    (tmp_path / "1").touch()
    live = [
        "picamera",
        "2",
        "/dev/video0",
        "/dev/v4l/by-id/x",
        "RTSP://a",
        "rtsps://a",
        "https://a",
    ]
    recorded = ["0", "1", "game.mp4", "2.mp4", "/dev/shm/game.mp4", "/dev/stdin", "ftp://a", ""]
    assert [source for source in live + recorded if is_live(source)] == live


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("/dev/video0", "/dev/video0"),
        ("http://[::1]:81/video", "http://[::1]:81/video"),
        ("rtsp://me:secret@cam:554/live?key=secret#secret", "rtsp://cam:554/live"),
        ("rtsp://me:se@cr/e#t@cam/live", "rtsp://cam/live"),
        ("rtsp://me:se?cret@cam/live", "rtsp://..."),
        ("http://cam/live?user=me@home&key=secret", "http://..."),
        ("rtsp://cam/user=me&password=secret", "rtsp://cam/user"),
        ("rtsp://cam/password=se@cret", "rtsp://..."),
    ],
)
def test_shown_has_no_secrets(source, expected):
    assert shown(source) == expected


def test_settings_load_without_opencv_or_numpy():
    code = "import sys, edge.capture.settings; sys.exit(bool({'cv2', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
