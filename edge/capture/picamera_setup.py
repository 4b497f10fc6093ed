"""Chooses a Pi camera's sensor mode, streams and controls."""

import logging
from typing import Any

from edge.capture.settings import CameraSettings

PREVIEW_WIDTH = 640

_FULL_FIELD = 0.99  # of the widest mode's area
_FOCUS_MANUAL, _FOCUS_ON_TRIGGER, _TRIGGER_START, _FLICKER_MANUAL = 0, 1, 0, 1  # libcamera's enums

_log = logging.getLogger(__name__)


def configure(camera: Any, settings: CameraSettings) -> dict[str, Any]:
    """Returns what libcamera made of the request, which may differ in any size or format."""
    mode = _full_field_mode(camera.sensor_modes, settings.width)
    sensor_size = mode["size"] if mode else camera.sensor_resolution
    main = _scaled(sensor_size, settings.width)
    if settings.height:
        main = main[0], min(settings.height, sensor_size[1])
    camera.configure(
        camera.create_preview_configuration(
            main={"size": main, "format": "RGB888"},
            lores={"size": _scaled(main, PREVIEW_WIDTH), "format": "YUV420"},
            raw=None,
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]} if mode else {},
        )
    )
    camera.set_controls(_controls(settings, set(camera.camera_controls)))
    return dict(camera.camera_configuration())


def _full_field_mode(modes: list[dict[str, Any]], width: int) -> dict[str, Any] | None:
    """The smallest that is wide enough. Left to itself, libcamera may choose one that crops."""

    def field(mode: dict[str, Any]) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    raw = [mode for mode in modes if "crop_limits" in mode]
    whole = [mode for mode in raw if field(mode) >= _FULL_FIELD * max(map(field, raw))]
    whole.sort(key=lambda mode: (mode["size"], -mode["bit_depth"]))
    width = min(width, max((mode["size"][0] for mode in whole), default=0))
    return next((mode for mode in whole if mode["size"][0] >= width), None)


def _scaled(size: tuple[int, int], most_width: int) -> tuple[int, int]:
    width = min(size[0], most_width) // 2 * 2
    return width, round(size[1] * width / size[0]) // 2 * 2


def _controls(settings: CameraSettings, offered: set[str]) -> dict[str, Any]:
    interval_us = round(settings.sensor_interval_ms * 1000)
    usual = {"FrameDurationLimits": (interval_us, interval_us)}
    once = {"AfMode": _FOCUS_ON_TRIGGER, "AfTrigger": _TRIGGER_START}  # the lens then stays put
    controls: dict[str, Any] = usual | ({} if settings.focus_cm else once)
    controls = {name: value for name, value in controls.items() if name in offered}
    for key, asked in _asked_for(settings).items():
        if asked.keys() <= offered:
            controls |= asked
        else:
            _log.warning("this camera has no control for %s, so the setting is ignored", key)
    return controls


def _asked_for(settings: CameraSettings) -> dict[str, dict[str, float]]:
    asked: dict[str, dict[str, float]] = {}
    if settings.focus_cm:
        asked["focus_cm"] = {"AfMode": _FOCUS_MANUAL, "LensPosition": 100 / settings.focus_cm}
    if settings.flicker != "off":
        period_us = 500_000 // settings.flicker  # a lamp flashes twice in each cycle
        asked["flicker"] = {"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": period_us}
    if settings.exposure_ms:
        asked["exposure_ms"] = {"ExposureTime": round(settings.exposure_ms * 1000)}
    if settings.gain:
        asked["gain"] = {"AnalogueGain": float(settings.gain)}
    return asked
