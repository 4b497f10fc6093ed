"""Pictures at a size that suits a phone."""

from base64 import b64encode

import cv2

from edge.arrays import Picture
from edge.capture.photos import jpeg


def shrunk(picture: Picture, longer_side: int) -> Picture:
    height, width = picture.shape[:2]
    scale = longer_side / max(height, width)
    if scale >= 1:
        return picture
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def small_jpeg(picture: Picture, longer_side: int) -> bytes:
    return jpeg(shrunk(picture, longer_side), quality=78)


def data_url(picture: Picture) -> str:
    return f"data:image/jpeg;base64,{b64encode(small_jpeg(picture, 1280)).decode()}"
