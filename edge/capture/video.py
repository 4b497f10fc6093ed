"""A video file."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from edge.capture.container import is_cut_off
from edge.capture.files import require_content
from edge.capture.source import Frame
from edge.errors import InputError

MAX_MEGAPIXELS = 36  # of a frame; 8K has 33

_TEXT_AS_VIDEO = int.from_bytes(b"ansi", "little")  # FFmpeg plays text files as terminal art
_UNSTATED_FPS = 25
_BAD_FRAMES_IN_A_ROW = 300


class Video:
    def __init__(self, path: Path, fps: float | None) -> None:
        """`fps` overrides the file's own timing."""
        require_content(path)
        self._path, self._fps = path, fps
        # An absolute path cannot be taken for one of FFmpeg's protocols.
        name = str(path.absolute())
        with path.open("rb") as file:
            # OpenCV crashes on a name that is not UTF-8.
            safe_name = name if name.isprintable() else f"/dev/fd/{file.fileno()}"
            self._capture = cv2.VideoCapture(safe_name, cv2.CAP_FFMPEG)
        if not self._capture.isOpened() or self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_AS_VIDEO:
            cut_off = "the video is cut off before its index, so none of it can be played"
            raise InputError(f"{path}: {cut_off if is_cut_off(path) else 'not a playable video'}")
        width, height = map(
            self._capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
        )
        if width * height > MAX_MEGAPIXELS * 10**6:
            raise InputError(f"{path}: a frame may have at most {MAX_MEGAPIXELS} megapixels")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        count = int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT))
        self.length = count if 0 < count < 10**8 else None  # raw streams give garbage

    def __iter__(self) -> Iterator[Frame]:
        interval = 1 / (self._fps or self._capture.get(cv2.CAP_PROP_FPS) or _UNSTATED_FPS)
        t, failures = -interval, 0
        # The decoder reports a damaged frame just as it reports the end.
        while failures < _BAD_FRAMES_IN_A_ROW:
            decoded, picture = self._capture.read()
            failures = 0 if decoded else failures + 1
            if decoded:
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if stamp > t and not self._fps else t + interval
                yield Frame(t, picture)
        self._capture.release()
        if is_cut_off(self._path):
            raise InputError(f"{self._path}: the video is cut off after {max(t, 0):.1f} s")
        if t < 0:
            raise InputError(f"{self._path}: none of the video can be decoded; convert it to H.264")
