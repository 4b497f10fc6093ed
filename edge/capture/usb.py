"""A USB camera, through V4L2."""

import errno
import fcntl
import os
import struct

import cv2

from edge.capture.outlet import CameraError, Outlet, silence
from edge.capture.settings import CameraSettings

_VIDIOC_REQBUFS = 0xC0145608
_NO_BUFFERS = struct.pack("5I", 0, 1, 1, 0, 0)  # none, for video capture, mapped

_ABSENT = "There is no camera at {}. Plug it in, or choose one from /dev/v4l/by-id."
_FORBIDDEN = "No permission to use {}. Add this user to the video group and log in again."
_NO_CAMERA = "{} is not a video camera. Choose one that ends in index0 from /dev/v4l/by-id."
_FAULTS = {
    errno.ENOENT: _ABSENT,
    errno.ENODEV: _ABSENT,
    errno.ENXIO: _ABSENT,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EBUSY: "{} is in use. Stop the other program, which may be the tablesight service.",
    errno.ENOTTY: _NO_CAMERA,
    errno.EINVAL: _NO_CAMERA,
}


def film(source: str, settings: CameraSettings, outlet: Outlet) -> None:
    device = f"/dev/video{int(source)}" if source.isdecimal() else source
    _require_usable(device)
    capture = cv2.VideoCapture(device, cv2.CAP_V4L2)
    try:
        # Raw frames of this size would fill USB 2. A camera answers with the nearest it has.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height or settings.width * 9 // 16)
        capture.set(cv2.CAP_PROP_FPS, settings.fps)
        # Grabbing keeps the driver's queue empty, and decodes nothing.
        while outlet.is_open and capture.grab():
            if outlet.is_wanted:
                decoded, picture = capture.retrieve()
                if decoded:
                    outlet.give_picture(picture)
    finally:
        capture.release()
    if outlet.is_open:
        raise CameraError(silence(source))


def _require_usable(device: str) -> None:
    """OpenCV does not say why it fails. A busy camera opens, but refuses to talk of buffers."""
    try:
        descriptor = os.open(device, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            fcntl.ioctl(descriptor, _VIDIOC_REQBUFS, _NO_BUFFERS)
        finally:
            os.close(descriptor)
    except OSError as error:
        fault = _FAULTS.get(error.errno or 0, f"{{}}: {error.strerror}. Plug it in again.")
        raise CameraError(fault.format(device)) from error
