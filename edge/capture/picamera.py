"""A Raspberry Pi camera, through picamera2."""

import gc
import logging
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2

from edge.arrays import Picture
from edge.capture.outlet import UNTIMED, CameraError, Outlet, silence
from edge.capture.picamera_setup import configure
from edge.capture.settings import CameraSettings
from edge.capture.source import Frame

CAPTURE_TIMEOUT_S = 3.0

# libcamera's names give the bytes backwards, so RGB888 is OpenCV's own order.
_TO_BGR = {
    "RGB888": None,
    "BGR888": cv2.COLOR_RGB2BGR,
    "XRGB8888": cv2.COLOR_BGRA2BGR,
    "XBGR8888": cv2.COLOR_RGBA2BGR,
    "YUV420": cv2.COLOR_YUV2BGR_I420,
    "NV12": cv2.COLOR_YUV2BGR_NV12,
}
_GREY_FIRST = ("YUV420", "NV12")


class _Shot(Frame):
    """Borrows the camera's buffers until the next frame is asked for."""

    def __init__(self, request: Any, streams: dict[str, Any]) -> None:
        width, height = streams["lores"]["size"]
        super().__init__(UNTIMED, request.make_array("lores")[:height, :width])
        self.size = streams["main"]["size"]
        self.request, self._conversion = request, _TO_BGR[streams["main"]["format"]]

    @cached_property
    def picture(self) -> Picture:
        if self.request is None:
            raise RuntimeError("the picture was asked for after the next frame")
        array: Picture = self.request.make_array("main")
        if self._conversion is None:
            return array
        # YUV rows come padded, and the colour planes can be found only with the padding in.
        return cv2.cvtColor(array, self._conversion)[:, : self.size[0]]


def film(source: str, settings: CameraSettings, outlet: Outlet) -> None:
    camera = _open(settings.id)
    try:
        streams = configure(camera, settings)
        _require_known_formats(streams["main"]["format"], streams["lores"]["format"])
        camera.start()
        # picamera2 keeps only the newest frame by itself.
        while outlet.wait_until_wanted():
            with camera.captured_request(wait=CAPTURE_TIMEOUT_S) as request:
                shot = _Shot(request, streams)
                outlet.give(shot)
                outlet.wait_until_wanted()
                shot.request = None
    except TimeoutError:
        camera.cancel_all_and_flush()  # or closing would queue behind the capture for ever
        raise CameraError(silence(source)) from None
    finally:
        camera.close()


def _require_known_formats(main: str, lores: str) -> None:
    if main not in _TO_BGR or lores not in _GREY_FIRST:
        raise CameraError(
            f"The camera gives {main} and {lores}, which cannot be read. "
            "For a USB camera, give its /dev/video path as the source."
        )


def _open(camera_id: str | None) -> Any:
    picamera2 = _import_picamera2()
    number = _number_of(camera_id, [each["Id"] for each in picamera2.global_camera_info()])
    gc.collect()  # each earlier try left open files in reference cycles
    camera = picamera2.__new__(picamera2)
    try:
        camera.__init__(number)
    except RuntimeError as error:
        # picamera2 leaves this pipe open when it fails, and the retries would use up all files.
        with suppress(AttributeError, OSError):
            if not camera.is_open and os.path.sameopenfile(camera.notifyme_r, camera.notifyme_w):
                os.close(camera.notifyme_w)
        if "busy" in str(error.__cause__):
            raise CameraError(
                "The Pi camera is in use. Stop the other program, "
                "which may be the tablesight service."
            ) from error
        raise
    return camera


def _import_picamera2() -> Any:
    # Both would tell each step of each retry.
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise CameraError(
            f"picamera2 cannot be imported ({error}). Run `sudo apt install python3-picamera2`, "
            "and make the virtual environment with `/usr/bin/python3 -m venv "
            "--system-site-packages`. "
            "Or name another camera with --source."
        ) from error
    return Picamera2


def _number_of(camera_id: str | None, ids: list[str]) -> int:
    if not ids:
        # libcamera leaves out the cameras that it may not open.
        if any(not os.access(node, os.R_OK | os.W_OK) for node in Path("/dev").glob("media[0-9]*")):
            raise CameraError(
                "No permission to use the Pi camera. "
                "Add this user to the video group and log in again."
            )
        raise CameraError(
            "No Pi camera is attached. Switch off, seat the ribbon cable at both ends, "
            "and check with `rpicam-hello --list-cameras`."
        )
    if camera_id is not None and camera_id not in ids:
        raise CameraError(f"No Pi camera has the id {camera_id}. Choose from: {', '.join(ids)}")
    return 0 if camera_id is None else ids.index(camera_id)
