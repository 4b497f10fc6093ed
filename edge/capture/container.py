"""Tells whether a video file is shorter than its container says.

The decoder ends a cut-off file as quietly as a whole one, and its frame count is only an
estimate, which a variable frame rate or a longer sound track puts out.
"""

from pathlib import Path
from typing import BinaryIO


def is_cut_off(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(64)
        if head[4:8] == b"ftyp":
            return _mp4_end(file, size) > size
    if head.startswith(b"RIFF"):
        # A writer that was stopped leaves the length at 0 or at its greatest value.
        return not 0 < int.from_bytes(head[4:8], "little") <= size - 8
    return head.startswith(b"\x1a\x45\xdf\xa3") and _matroska_end(head) > size


def _mp4_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end < size:
        file.seek(end)
        box = file.read(16)
        length = int.from_bytes(box[:4])
        if length == 1:
            length = int.from_bytes(box[8:])
        if length < 8 or not box[4:8].isalnum():
            break  # open-ended, or a phone maker's trailer
        end += length
    return end


def _matroska_end(head: bytes) -> int:
    start = head.find(b"\x18\x53\x80\x67") + 4  # the segment, whose length follows
    if not 4 <= start < len(head):
        return 0
    width = 9 - head[start].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[start : start + width]) & unknown
    return 0 if length == unknown else start + width + length
