"""No V4L2 device can be had in a test, so OpenCV's capture is played by a small stand-in."""

import errno
import os
import time

import cv2
import numpy as np
import pytest

from edge.capture import usb


class Webcam:
    def __init__(self):
        self.asked, self.grabs, self.decodes = [], 0, 0
        self.is_plugged_in, self.is_open = True, False

    def open(self, device, backend):
        assert (backend, self.is_open) == (cv2.CAP_V4L2, False)
        self.is_open = True
        return self

    def set(self, name, value):
        self.asked.append((name, value))

    def grab(self):
        time.sleep(0.005)
        self.grabs += 1
        return self.is_plugged_in

    def retrieve(self):
        self.decodes += 1
        return True, np.zeros((4, 4, 3), np.uint8)

    def release(self):
        self.is_open = False


def test_only_frames_in_use_are_decoded_and_a_lost_camera_returns(watching, monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", webcam.open)
    monkeypatch.setattr(usb.fcntl, "ioctl", lambda *_: 0)
    watcher = watching("/dev/null")
    watcher.frame()
    assert [value for _, value in webcam.asked] == [int.from_bytes(b"GPJM"), 1280, 720, 15]
    while webcam.grabs < 20:
        time.sleep(0.01)
    assert webcam.decodes == 1
    webcam.is_plugged_in = False
    watcher.outage("No picture from /dev/null")
    webcam.is_plugged_in = True
    watcher.frame()
    watcher.flow.close()
    assert not webcam.is_open


def test_no_frame_is_decoded_while_the_gate_can_spare_them(watching, monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", webcam.open)
    monkeypatch.setattr(usb.fcntl, "ioctl", lambda *_: 0)
    watcher = watching("/dev/null")
    first = watcher.frame()
    first.spare_s = 0.4
    assert watcher.frame().t - first.t > 0.35
    assert webcam.decodes == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [("999", "no camera at /dev/video999"), ("/dev/null", "not a video camera")],
)
def test_what_is_no_camera(watching, source, cause):
    assert "/dev/v4l/by-id" in watching(source).outage(cause).message


@pytest.mark.parametrize(
    ("code", "cause"),
    [(errno.EBUSY, "in use"), (errno.EACCES, "video group"), (errno.EIO, "Input/output error")],
)
def test_faults_are_told_apart(watching, monkeypatch, code, cause):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(usb.fcntl, "ioctl", refuse)
    assert "/dev/null" in watching("/dev/null").outage(cause).message
