"""Photos, alone or as a folder that shows a game."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge.arrays import Picture
from edge.capture.files import require_content
from edge.capture.source import Frame
from edge.errors import InputError

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"}
MAX_BYTES = 200_000_000

_log = logging.getLogger(__name__)


def load_photo(path: Path) -> Picture:
    """The picture, turned upright as its EXIF data says."""
    require_content(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the {MAX_BYTES // 10**6} MB allowed for a photo")
    try:
        picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error as error:
        raise InputError(f"{path}: the picture has too many pixels") from error
    if picture is None:
        raise InputError(f"{path}: cut off, or not a JPEG, PNG, WebP, BMP or TIFF picture")
    return picture


def jpeg(picture: Picture, quality: int = 92) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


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
