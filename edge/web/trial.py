"""Reads the upload on its standard input: `python -m edge.web.trial GAME photo|video < FILE`."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from edge.errors import InputError
from edge.events import GameName
from edge.web.limits import LIMITS

if TYPE_CHECKING:
    from edge.arrays import Picture
    from edge.capture.source import Frame

UPLOAD = Path("/dev/stdin")
PROGRESS_S = 0.5
LONGER_SIDE = 2000  # of a photo as it is read

# FFmpeg would follow a playlist to other files and to the network.
_CONTAINERS = "format_whitelist;mov,matroska,avi,mpegts,h264|protocol_whitelist;file"


def main(game: GameName, kind: str) -> None:
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # if one must go, it is not the table
    # OpenCV reads these when it is imported.
    os.environ["OPENCV_IO_MAX_IMAGE_PIXELS"] = str(int(LIMITS["photo"].megapixels * 10**6))
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = _CONTAINERS
    os.environ["OPENCV_FFMPEG_THREADS"] = "1"
    from edge.capture.photos import load_photo
    from edge.web.chess import trial as chess
    from edge.web.pictures import shrunk
    from edge.web.tabletop import trial as tabletop
    from edge.web.towns import trial as towns

    read_photo: Callable[[Picture], object] = chess.read_photo
    read_video: Callable[[Iterator[Frame]], object] = chess.read_video
    if game == "tiny-towns":
        read_photo, read_video = towns.read_photo, towns.read_video
    elif game != "chess":
        read_photo, read_video = (
            partial(tabletop.read_photo, game),
            partial(tabletop.read_video, game),
        )
    try:
        if kind == "photo":
            _say(result=read_photo(shrunk(load_photo(UPLOAD), LONGER_SIDE)))
        else:
            _say(result=read_video(_frames()))
    except InputError as error:
        cause = _plain(error).replace(
            "too many pixels", f"over {LIMITS[kind].megapixels} megapixels"
        )
        _say(error=cause)


def _plain(error: InputError) -> str:
    cause = str(error).removeprefix(f"{UPLOAD}: ").rstrip(".")
    return f"{cause[0].upper()}{cause[1:]}."


def _frames() -> Iterator["Frame"]:
    """Of a video that is cut off, those before the cut."""
    import cv2

    from edge.capture.video import Video

    probe = cv2.VideoCapture(str(UPLOAD), cv2.CAP_FFMPEG)
    _require_small(probe.get(cv2.CAP_PROP_FRAME_WIDTH), probe.get(cv2.CAP_PROP_FRAME_HEIGHT))
    probe.release()
    video, due = Video(UPLOAD, None), 0.0
    try:
        for index, frame in enumerate(video):
            if time.monotonic() >= due:
                due = time.monotonic() + PROGRESS_S
                _say(progress=video.length and index / video.length)
            yield frame
    except InputError as error:
        if not due:
            raise
        _say(warning=_plain(error))


def _require_small(width: float, height: float) -> None:
    if width * height > (most := LIMITS["video"].megapixels) * 10**6:
        raise InputError(f"a video's frames may have up to {most} megapixels; film it at 1080p")


def _say(**news: object) -> None:
    print(json.dumps(news), flush=True)


if __name__ == "__main__":
    main(cast(GameName, sys.argv[1]), sys.argv[2])
