"""Draws named boxes on a photo."""

from collections.abc import Iterable

import cv2
import numpy as np

from edge.arrays import Picture
from edge.vision.spot import Box

_SURE, _UNSURE, _INK = (80, 220, 80), (0, 140, 255), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def captioned(picture: Picture, things: Iterable[tuple[str, Box, bool]]) -> Picture:
    """Each thing is a name, a box, and whether the reading is sure."""
    drawn, scale = picture.copy(), max(max(picture.shape) / 1500, 0.45)
    pen = max(round(scale * 1.7), 1)
    for name, box, sure in things:
        colour = _SURE if sure else _UNSURE
        (left, top), far = (np.reshape(box, (2, 2)) * picture.shape[1::-1]).astype(int).tolist()
        cv2.rectangle(drawn, (left, top), far, colour, pen)
        (width, height), below = cv2.getTextSize(name, _FONT, scale, pen)
        base = max(top, height + below)
        cv2.rectangle(drawn, (left, base - height - below), (left + width, base), colour, -1)
        cv2.putText(drawn, name, (left, base - below // 2), _FONT, scale, _INK, pen, cv2.LINE_AA)
    return drawn
