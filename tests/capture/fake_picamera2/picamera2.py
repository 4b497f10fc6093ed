"""A strict stand-in for picamera2 with a Camera Module 3. Put its folder on PYTHONPATH.

It shows the pictures in the folder $FAKE_PICAMERA2_PICTURES in name order, each for
$FAKE_PICAMERA2_SECONDS (default 1), and stays on the last. The folder is read anew for each frame;
rename a picture into it, so that it is whole. Without pictures there is no camera, and one that
was open goes silent, as with a loose cable.

A test in the same process can also change `rig`.
"""

import os
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

MODES = [
    {"size": (1536, 864), "bit_depth": 10, "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
]
FOCUS = {"AfMode": int, "AfTrigger": int, "LensPosition": float}
CONTROLS = FOCUS | {
    "FrameDurationLimits": tuple,
    "ExposureTime": int,
    "AnalogueGain": float,
    "AeFlickerMode": int,
    "AeFlickerPeriod": int,
}
_FROM_BGR = {
    "BGR888": cv2.COLOR_BGR2RGB,
    "XBGR8888": cv2.COLOR_BGR2RGBA,
    "XRGB8888": cv2.COLOR_BGR2BGRA,
}


@dataclass
class Rig:
    ids: tuple = ("/base/soc/i2c0mux/i2c@1/imx708@1a",)
    controls: dict = field(default_factory=CONTROLS.copy)
    modes: list = field(default_factory=MODES.copy)
    adjusted: dict = field(default_factory=dict)  # what libcamera silently changes, by stream
    is_busy: bool = False
    may_close: threading.Event | None = None  # closing hangs in the kernel until this is set
    opened: list = field(default_factory=list)
    main_copies: int = 0
    misuses: list = field(default_factory=list)  # what would have hung or crashed a real one
    first_frame_at: float | None = None


rig = Rig()


def _files():
    folder = Path(os.environ["FAKE_PICAMERA2_PICTURES"])
    return sorted(each for each in folder.glob("*") if each.suffix in (".jpg", ".png"))


def _misuse(what):
    rig.misuses.append(what)
    raise RuntimeError(what)


class Picamera2:
    @staticmethod
    def global_camera_info():
        ids = rig.ids if _files() else ()
        # Num is libcamera's own number. The constructor takes the place in this list instead.
        return [{"Id": id, "Model": "imx708", "Num": len(ids) - 1 - n} for n, id in enumerate(ids)]

    def __init__(self, camera_num=0):
        self.notifyme_r, self.notifyme_w = os.pipe()
        self._reader = os.fdopen(self.notifyme_r, "rb")  # a failure below leaks the other end
        self.is_open = self.started = self._has_job = self._is_silent = False
        if camera_num >= len(self.global_camera_info()):
            raise RuntimeError(f"No camera number {camera_num} found")
        if rig.is_busy or any(camera.is_open for camera in rig.opened):
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self.id, self.is_open = rig.ids[camera_num], True
        self.sensor_resolution = MODES[-1]["size"]
        self.camera_controls = dict.fromkeys(rig.controls, (None, None, None))
        self.controls, self.held, self._config = {}, 0, None
        rig.opened.append(self)

    @property
    def sensor_modes(self):
        self._require_stopped()
        return rig.modes

    def create_preview_configuration(self, main, lores=None, raw=None, sensor=None, buffer_count=4):
        return {
            "main": {"format": "XBGR8888", "size": (640, 480)} | main,
            "lores": lores and {"format": "YUV420"} | lores,
            "sensor": sensor,
            "buffer_count": buffer_count,
        }

    def configure(self, config):
        self._require_stopped()
        main, lores, sensor = config["main"], config["lores"], config["sensor"]
        for size in (main["size"], lores["size"]):
            if not isinstance(size, tuple) or any(type(n) is not int or n % 2 for n in size):
                raise RuntimeError("size should be a tuple of even width and height")
        if any(small > large for small, large in zip(lores["size"], main["size"], strict=True)):
            raise RuntimeError("lores stream dimensions may not exceed main stream")
        if lores["format"] != "YUV420":
            raise RuntimeError("lores stream must be YUV")
        if sensor and set(sensor) != {"output_size", "bit_depth"}:
            raise RuntimeError("Unexpected keys in sensor configuration")
        least = (sensor["output_size"] if sensor else main["size"])[0]
        wide_enough = (mode for mode in rig.modes if mode.get("size", (0,))[0] >= least)
        self.mode = next(wide_enough, MODES[-1])
        streams = {name: config[name] | rig.adjusted.get(name, {}) for name in ("main", "lores")}
        self._config, self.controls = config | streams, {}

    def camera_configuration(self):
        return self._config

    def set_controls(self, controls):
        for name, value in controls.items():
            if name not in rig.controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            if type(value) is not rig.controls[name]:
                _misuse(f"{name} has the wrong type")
        self.controls |= controls

    def start(self):
        if not self._config:
            _misuse("started without a configuration")
        self.started = True

    @contextmanager
    def captured_request(self, wait=None):
        if not isinstance(wait, float | int) or wait is True or not self.started:
            _misuse("this capture could block for ever")
        picture = self._expose()
        # After a loose cable, frames come again only from a camera that is opened anew.
        self._is_silent = self._is_silent or picture is None
        if self._is_silent or self.held >= self._config["buffer_count"]:
            self._has_job = True
            time.sleep(wait)
            raise TimeoutError
        request = _Request(picture, self._config)
        self.held += 1
        try:
            yield request
        finally:
            self.held -= 1
            request.picture = None

    def cancel_all_and_flush(self):
        self._has_job = False

    def stop(self):
        if self._has_job:
            _misuse("stopping would wait for ever behind a capture that timed out")
        if self.held:
            _misuse("stopped while a request is held")
        self.started = False

    def close(self):
        if rig.may_close:
            rig.may_close.wait()
        self.stop()
        self._reader.close()
        os.close(self.notifyme_w)
        self.is_open = False

    def _require_stopped(self):
        if self.started:
            raise RuntimeError("Camera must be stopped before configuring")

    def _expose(self):
        interval = self.controls.get("FrameDurationLimits", (33333,))[0] / 1e6
        time.sleep(interval - time.monotonic() % interval)
        rig.first_frame_at = rig.first_frame_at or time.monotonic()
        seconds = float(os.environ.get("FAKE_PICAMERA2_SECONDS", 1))
        files = _files()[: 1 + int((time.monotonic() - rig.first_frame_at) / seconds)]
        picture = cv2.imread(str(files[-1])) if files else None
        if picture is None:
            return None
        x, y, width, height = np.array(self.mode["crop_limits"]) / (self.sensor_resolution * 2)
        rows, columns = picture.shape[:2]
        return picture[
            int(y * rows) : int((y + height) * rows), int(x * columns) : int((x + width) * columns)
        ]


class _Request:
    def __init__(self, picture, config):
        self.picture, self._config = picture, config

    def make_array(self, name):
        if self.picture is None:
            _misuse("the request was used after its release")
        rig.main_copies += name == "main"
        size, layout = self._config[name]["size"], self._config[name]["format"]
        picture = cv2.resize(self.picture, size)
        if layout == "RGB888":
            return picture
        if layout in _FROM_BGR:
            return cv2.cvtColor(picture, _FROM_BGR[layout])
        return _yuv(picture, layout)


def _yuv(picture, layout):
    """picamera2 leaves the padding in YUV420 rows, and cuts it from NV12 rows."""
    height, width = picture.shape[:2]
    if layout == "YUV420":
        padded = cv2.copyMakeBorder(picture, 0, 0, 0, -width % 128, cv2.BORDER_CONSTANT)
        return cv2.cvtColor(padded, cv2.COLOR_BGR2YUV_I420)
    planar = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
    planar[height:] = planar[height:].reshape(2, -1).T.reshape(-1, width)
    return planar
