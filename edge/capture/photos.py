"""Photos, alone or as a folder that shows a game."""

import logging
import mimetypes
import os
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge.arrays import Picture
from edge.capture.files import require_content
from edge.capture.source import Frame
from edge.errors import InputError
from edge.native import stderr_muted

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"}
MAX_BYTES = 200_000_000
MOST_WHOLE_PIXELS = 25_000_000  # decoding 48 million takes 360 MB, and no net needs them

_JPEG_FRAME_HEADERS = b"\xff\xc0", b"\xff\xc1", b"\xff\xc2"

_log = logging.getLogger(__name__)


def load_photo(path: Path) -> Picture:
    """The picture, turned upright as its EXIF data says. A very large JPEG comes at half size."""
    require_content(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the {MAX_BYTES // 10**6} MB allowed for a photo")
    data = path.read_bytes()
    # OpenCV checks its limit after halving, so what is over it is left whole, to be refused.
    limit = float(os.environ.get("OPENCV_IO_MAX_IMAGE_PIXELS", "inf"))
    is_halved = MOST_WHOLE_PIXELS < _jpeg_pixels(data) <= limit
    how = cv2.IMREAD_REDUCED_COLOR_2 if is_halved else cv2.IMREAD_COLOR
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), how)
    except cv2.error as error:
        raise InputError(f"{path}: the picture has too many pixels") from error
    if picture is None and (mimetypes.guess_type(path)[0] or "").startswith("video/"):
        raise InputError(f"{path}: a video, not a photo; `tablesight record` takes videos")
    if picture is None:
        raise InputError(f"{path}: cut off, or not a JPEG, PNG, WebP, BMP or TIFF picture")
    return picture


def load_photo_quietly(path: Path) -> Picture:
    """libpng and libjpeg would repeat our error. It mutes other threads too, so not in a daemon."""
    with stderr_muted():
        return load_photo(path)


def _jpeg_pixels(data: bytes) -> int:
    """0 for any other file."""
    at = 2
    while data.startswith(b"\xff\xd8") and data.startswith(b"\xff", at):
        if data.startswith(_JPEG_FRAME_HEADERS, at):
            return int.from_bytes(data[at + 5 : at + 7]) * int.from_bytes(data[at + 7 : at + 9])
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return 0


def jpeg(picture: Picture, quality: int = 92) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def from_jpeg(data: bytes) -> Picture:
    """Of what `jpeg` made."""
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR))


def _natural_key(path: Path) -> list[str | int]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


class Folder:
    """A folder's pictures in natural order. Other files and hidden ones are passed over."""

    def __init__(self, path: Path, fps: float) -> None:
        self._path, self._fps = path, fps
        pictures = (each for each in sorted(path.iterdir()) if each.suffix.lower() in SUFFIXES)
        self._files = sorted((each for each in pictures if each.name[0] != "."), key=_natural_key)
        self.length = len(self._files)
        if not self._files:
            raise InputError(f"{path}: the folder has no JPEG, PNG, WebP, BMP or TIFF pictures")

    def __iter__(self) -> Iterator[Frame]:
        skipped = 0
        for index, file in enumerate(self._files):
            try:
                yield Frame(index / self._fps, load_photo(file))
            except InputError as error:
                skipped += 1
                _log.warning("skipped %s", error)
        if skipped == self.length:
            raise InputError(f"{self._path}: none of the pictures can be read")
