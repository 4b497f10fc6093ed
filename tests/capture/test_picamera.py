import importlib
import os
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge.capture import live, picamera
from edge.errors import InputError

ORANGE, BLUE = (20, 120, 230), (200, 60, 30)


@pytest.fixture
def scene(tmp_path, monkeypatch):
    """Orange, with a blue strip at the left that a cropped sensor mode would miss."""
    picture = np.full((90, 160, 3), ORANGE, np.uint8)
    picture[:, :16] = BLUE
    cv2.imwrite(str(tmp_path / "0.png"), picture)
    monkeypatch.setenv("FAKE_PICAMERA2_PICTURES", str(tmp_path))
    return tmp_path / "0.png"


@pytest.fixture
def fake(scene, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).with_name("fake_picamera2"))
    monkeypatch.setattr(picamera, "CAPTURE_TIMEOUT_S", 0.1)
    module = importlib.import_module("picamera2")
    yield module
    del sys.modules["picamera2"]
    assert not module.rig.misuses
    assert not any(camera.is_open for camera in module.rig.opened)


@pytest.mark.parametrize("layout", ["RGB888", "BGR888", "XBGR8888", "XRGB8888", "YUV420", "NV12"])
def test_whatever_libcamera_chooses_the_picture_is_the_whole_field_in_bgr(fake, watching, layout):
    fake.rig.adjusted = {
        "main": {"format": layout, "size": (1000, 564)},
        "lores": {"format": "NV12" if layout == "NV12" else "YUV420", "size": (600, 340)},
    }
    frame = watching("picamera").frame()
    assert (frame.size, frame.picture.shape) == ((1000, 564), (564, 1000, 3))
    assert np.allclose(frame.picture[:, :80], BLUE, atol=3)
    assert np.allclose(frame.picture[:, 120:], ORANGE, atol=3)
    assert frame.preview.shape == (340, 600)
    assert frame.preview[:, :50].max() + 40 < frame.preview[:, 70:].min()


@pytest.mark.parametrize(
    ("settings", "size", "preview", "mode"),
    [
        ({}, (1280, 720), (360, 640), 2304),
        ({"width": 322}, (322, 180), (180, 322), 2304),
        ({"width": 1000, "height": 750}, (1000, 750), (480, 640), 2304),
        ({"width": 8000}, (4608, 2592), (360, 640), 4608),
    ],
)
def test_sizes(fake, watching, settings, size, preview, mode):
    frame = watching("picamera", **settings).frame()
    assert (frame.size, frame.preview.shape) == (size, preview)
    assert fake.rig.opened[0].mode["size"][0] == mode


def test_the_full_picture_is_copied_once_and_only_when_asked_for(fake, watching):
    watcher = watching("picamera", fps=60)
    frames = [watcher.frame() for _ in range(8)]  # more than there are buffers
    assert fake.rig.main_copies == 0
    picture = frames[-1].picture
    watcher.frame()
    assert frames[-1].picture is picture
    assert (fake.rig.main_copies, len(fake.rig.opened)) == (1, 1)
    with pytest.raises(RuntimeError, match="after the next frame"):
        _ = frames[0].picture


def test_the_frame_in_hand_outlives_a_stop(fake, watching):
    watcher = watching("picamera")
    frame = watcher.frame()
    watcher.stop.set()
    assert frame.picture.any()
    assert not list(watcher.flow)
    assert not fake.rig.opened[0].is_open


def test_by_default_it_focuses_once(fake, watching):
    watching("picamera", fps=2).frame()
    expected = {"FrameDurationLimits": (100_000, 100_000), "AfMode": 1, "AfTrigger": 0}
    assert fake.rig.opened[0].controls == expected


def test_settings_become_controls(fake, watching):
    watching("picamera", fps=20, focus_cm=50, flicker=60, exposure_ms=8.5, gain=2).frame()
    assert fake.rig.opened[0].controls == {
        "FrameDurationLimits": (50_000, 50_000),
        "AfMode": 0,
        "LensPosition": 2.0,
        "AeFlickerMode": 1,
        "AeFlickerPeriod": 8333,
        "ExposureTime": 8500,
        "AnalogueGain": 2.0,
    }


@pytest.mark.parametrize("focus_cm", [None, 50])
def test_a_camera_without_controls_or_raw_modes(fake, watching, caplog, focus_cm):
    fake.rig.controls, fake.rig.modes = {}, [{"format": "NV12"}]
    watching("picamera", focus_cm=focus_cm).frame()
    assert ("focus_cm" in caplog.text) == bool(focus_cm)


def test_a_camera_is_chosen_by_id(fake, watching):
    fake.rig.ids = ("left", "right")
    watching("picamera", id="middle").outage("Choose from: left, right")
    watching("picamera", id="right").frame()
    assert [camera.id for camera in fake.rig.opened] == ["right"]


def test_an_unknown_format_is_named(fake, watching):
    fake.rig.adjusted = {"main": {"format": "YUYV"}}
    watching("picamera").outage("YUYV")


def test_a_loose_cable_and_its_return(fake, watching, scene):
    watcher = watching("picamera")
    watcher.frame()
    aside = scene.rename(scene.with_suffix(".aside"))
    watcher.outage("Pi camera")
    aside.rename(scene)
    assert watcher.frame().picture.any()
    assert [camera.is_open for camera in fake.rig.opened] == [False, True]


def test_waiting_for_a_busy_camera_leaks_no_files(fake, watching, monkeypatch):
    pipes, make_pipe = [], os.pipe
    monkeypatch.setattr(os, "pipe", lambda: pipes.append(make_pipe()) or pipes[-1])
    fake.rig.is_busy = True
    watcher = watching("picamera")
    watcher.outage("in use")
    watcher.until(lambda _: len(pipes) >= 10)
    assert len(set(pipes)) < 5  # a closed file's number is used again
    fake.rig.is_busy = False
    watcher.frame()


def test_a_driver_that_hangs_costs_one_thread_and_holds_nothing_up(
    fake, watching, scene, monkeypatch
):
    monkeypatch.setattr(live, "RELEASE_S", 0.1)
    before = set(threading.enumerate())
    fake.rig.may_close = threading.Event()
    watcher = watching("picamera")
    watcher.frame()
    scene.unlink()
    watcher.until(lambda _: len(watcher.outages) >= 8)
    monkeypatch.setattr(live, "HUNG_S", 0)
    with pytest.raises(InputError, match="driver hangs"):
        next(watcher.flow)
    (hung,) = set(threading.enumerate()) - before
    fake.rig.may_close.set()
    hung.join()
    assert len({outage.message for outage in watcher.outages}) == 1


@pytest.mark.parametrize(
    ("failure", "fix"),
    [
        ("ImportError('No module named libcamera')", "apt install python3-picamera2"),
        ("OSError('surprise')", "surprise"),
    ],
)
def test_a_library_that_cannot_be_imported(watching, tmp_path, monkeypatch, failure, fix):
    (tmp_path / "picamera2.py").write_text(f"raise {failure}")
    monkeypatch.syspath_prepend(tmp_path)
    assert watching("picamera").outage(fix).message.count("\n") == 0
