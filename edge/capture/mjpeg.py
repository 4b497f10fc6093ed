"""An HTTP camera: a Motion JPEG stream, or one JPEG for each request.

Read here and not by FFmpeg, which would decode the frames that are dropped and hide the cause
of a failure.
"""

import re
import ssl
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import unquote

import cv2
import numpy as np

from edge.capture import network
from edge.capture.outlet import CameraError, Outlet, silence
from edge.capture.settings import CameraSettings, shown

MAX_JPEG_BYTES = 20_000_000

_JPEG_START = b"\xff\xd8"
_LENGTH = re.compile(rb"content-length:\s*(\d{1,12})", re.IGNORECASE)
_MOST_HEADER_LINES = 100


def film(source: str, settings: CameraSettings, outlet: Outlet) -> None:
    opener, url = _opener(source)
    try:
        while outlet.wait_until_wanted():
            with _get(opener, url, source) as response:
                if response.headers.get_content_maintype() == "image":
                    _give(response.read(MAX_JPEG_BYTES), outlet, source)
                else:
                    _follow(response, outlet, source)
    except (OSError, HTTPException, EOFError):
        raise CameraError(silence(shown(source))) from None


def _opener(source: str) -> tuple[request.OpenerDirector, str]:
    """The login goes to this host only, wherever it redirects."""
    parts = network.split(source)
    host = parts.netloc.rpartition("@")[2]
    logins = request.HTTPPasswordMgrWithDefaultRealm()
    if parts.username:
        login = unquote(parts.username), unquote(parts.password or "")
        logins.add_password(None, f"{parts.scheme}://{host}/", *login)
    opener = request.build_opener(
        request.ProxyHandler({}),
        request.HTTPBasicAuthHandler(logins),
        request.HTTPDigestAuthHandler(logins),
    )
    return opener, parts._replace(netloc=host).geturl()


def _get(opener: request.OpenerDirector, url: str, source: str) -> HTTPResponse:
    try:
        response: HTTPResponse = opener.open(url, timeout=network.TIMEOUT_S)
    except HTTPError as error:
        what = "the user and the password" if error.code in (401, 403) else "the address"
        raise CameraError(f"{shown(source)} answers HTTP {error.code}. Check {what}.") from None
    except URLError as error:
        if isinstance(error.reason, ssl.SSLCertVerificationError):
            raise CameraError(
                f"The certificate of {shown(source)} is not trusted. "
                "Check the date, or add the certificate to the system's."
            ) from None
        raise network.unreachable(source) from None
    return response


def _follow(response: HTTPResponse, outlet: Outlet, source: str) -> None:
    is_multipart = response.headers.get_content_maintype() == "multipart"
    if not is_multipart and not (response.length is None and response.peek(2)[:2] == b"--"):
        raise CameraError(
            f"{shown(source)} is not a live camera. Give its MJPEG, JPEG or RTSP address; "
            "if it is a video file, download it and give the file."
        )
    for jpeg in _jpegs(response):
        if not outlet.is_open:
            return
        if outlet.is_wanted:
            with suppress(CameraError):  # one damaged frame is no reason to hang up
                _give(jpeg, outlet, source)


def _jpegs(response: HTTPResponse) -> Iterator[bytes]:
    """Cameras are careless with boundaries, so a stated length is trusted first."""
    boundary = b"--" + response.headers.get_boundary("").lstrip("-").encode()
    while True:
        jpeg, length = _start_of_part(response)
        if length:
            jpeg += response.read(max(length - len(jpeg), 0))
            if len(jpeg) < length:
                raise EOFError
        else:
            while boundary not in (line := _line(response)) and len(jpeg) < MAX_JPEG_BYTES:
                jpeg += line
            jpeg += line.partition(boundary)[0]
        yield bytes(jpeg)


def _start_of_part(response: HTTPResponse) -> tuple[bytearray, int]:
    """The first bytes of the next JPEG, and its length or 0."""
    length = 0
    for _ in range(_MOST_HEADER_LINES):
        line = _line(response)
        if line.startswith(_JPEG_START):
            return bytearray(line), min(length, MAX_JPEG_BYTES)
        if stated := _LENGTH.match(line):
            length = int(stated[1])
    raise EOFError


def _line(response: HTTPResponse) -> bytes:
    if line := response.readline(65536):
        return line
    raise EOFError


def _give(jpeg: bytes, outlet: Outlet, source: str) -> None:
    picture = None
    with suppress(cv2.error):  # empty, or too many pixels
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise CameraError(f"{shown(source)} gives a picture that cannot be read. Set it to JPEG.")
    outlet.give_picture(picture)
