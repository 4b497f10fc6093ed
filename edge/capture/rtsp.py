"""An RTSP camera, through FFmpeg."""

import math
import os
import socket
import time

import cv2

from edge.capture import network
from edge.capture.outlet import CameraError, Outlet, silence
from edge.capture.settings import CameraSettings, shown

MOST_LAG_S = 3.0
CATCH_UP_S = 0.3  # the frames that queued up while the stream was probed come first

_PORTS = {"rtsp": 554, "rtsps": 322}
# OpenCV takes these from the environment only.
_FFMPEG = {
    "OPENCV_FFMPEG_LOGLEVEL": "-8",  # its complaints quote the URL
    # Probing takes 1.3 s by default.
    "OPENCV_FFMPEG_CAPTURE_OPTIONS": (
        "rtsp_transport;tcp|allowed_media_types;video|fpsprobesize;0|analyzeduration;1"
    ),
}


def film(source: str, settings: CameraSettings, outlet: Outlet) -> None:
    capture = _open(source)
    least_delay, fresh_from = math.inf, time.monotonic() + CATCH_UP_S
    try:
        # Each frame builds on the last, so all are decoded; only those wanted are converted.
        while outlet.is_open and capture.grab():
            if stamp := capture.get(cv2.CAP_PROP_POS_MSEC):
                delay = time.monotonic() - stamp / 1000
                least_delay = min(least_delay, delay)
                if delay - least_delay > MOST_LAG_S:  # only a new connection skips a backlog
                    raise CameraError(
                        f"The picture from {shown(source)} falls behind. "
                        "Check the network, or lower the stream's size or frame rate."
                    )
            if outlet.is_wanted and time.monotonic() > fresh_from:
                converted, picture = capture.retrieve()
                if converted:
                    outlet.give_picture(picture)
    finally:
        capture.release()
    if outlet.is_open:
        raise CameraError(silence(shown(source)))


def _open(source: str) -> cv2.VideoCapture:
    parts = network.split(source)
    os.environ.update(_FFMPEG)
    timeout_ms = network.TIMEOUT_S * 1000
    capture = cv2.VideoCapture(
        parts.scheme + source[len(parts.scheme) :],  # FFmpeg knows the scheme in lower case only
        cv2.CAP_FFMPEG,
        # Opening also waits for a key frame.
        [
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            2 * timeout_ms,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            timeout_ms,
        ],
    )
    if capture.isOpened():
        return capture
    # OpenCV does not say why it failed.
    address = parts.hostname, parts.port or _PORTS[parts.scheme]
    try:
        socket.create_connection(address, network.TIMEOUT_S).close()
    except OSError:
        raise network.unreachable(source) from None
    raise CameraError(f"{shown(source)} gives no video. Check the path, the user and the password.")
