"""What can be said about a camera before it is opened. Imports nothing heavy."""

import os
import re
from dataclasses import dataclass
from typing import Literal

PI_CAMERA = "picamera"
SLOWEST_SENSOR_FPS = 10  # a slower sensor takes many seconds to start and to focus

_STREAM = re.compile(r"(rtsps?|https?)://", re.IGNORECASE)
_DEVICE = re.compile(rf"{PI_CAMERA}|[0-9]{{1,3}}|/dev/(?!shm/|fd/|stdin$).+")
_BOUNDS = {
    "width": (160, 8192),
    "height": (120, 8192),
    "fps": (1, 60),
    "focus_cm": (5, 1000),
    "gain": (1, 64),
}


@dataclass(frozen=True)
class CameraSettings:
    width: int = 1280
    height: int | None = None  # the shape of a Pi camera's sensor, or 16:9 over USB
    fps: float = 15.0
    # The rest are for a Pi camera.
    id: str | None = None  # libcamera's Id; the first camera if not given
    focus_cm: float | None = None  # from lens to board; found once at the start if not given
    flicker: Literal[50, 60, "off"] = "off"  # the mains frequency
    exposure_ms: float | None = None
    gain: float | None = None

    def __post_init__(self) -> None:
        for name, (least, most) in _BOUNDS.items():
            self._require_within(name, least, most)
        self._require_within("exposure_ms", 0.1, self.sensor_interval_ms)
        for name in ("width", "height"):
            if (getattr(self, name) or 0) % 2:
                raise ValueError(f"{name} must be an even number")
        if self.flicker not in (50, 60, "off"):
            raise ValueError('flicker must be 50, 60 or "off"')

    @property
    def sensor_interval_ms(self) -> float:
        return 1000 / max(self.fps, SLOWEST_SENSOR_FPS)

    def _require_within(self, name: str, least: float, most: float) -> None:
        value = getattr(self, name)
        if value is not None and not least <= value <= most:
            raise ValueError(f"{name} must be from {least} to {most:.4g}")


def is_stream(source: str) -> bool:
    return bool(_STREAM.match(source))


def is_live(source: str) -> bool:
    if _DEVICE.fullmatch(source):
        return not (os.path.isfile(source) or os.path.isdir(source))  # noqa: PTH112, PTH113 never raise
    return is_stream(source)


def shown(source: str) -> str:
    """The source without a URL's secrets, even if they are not escaped as they should be."""
    scheme, separator, rest = source.partition("://")
    if not separator:
        return source
    login, _, place = rest.rpartition("@")
    if re.search(r"\?|/.*=", login):
        return f"{scheme}://..."  # the @ may lie in a query, so what follows may be secret too
    # Some cameras take /user=name&password=word as their path.
    return f"{scheme}://{re.split(r'[?#;&=]', place)[0]}"
