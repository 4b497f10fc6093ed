"""What an upload may cost. A Pi Zero 2 W must have room for it beside the live table."""

from dataclasses import dataclass

MEMORY_MB = 220  # a photo of 24.5 megapixels took 184


@dataclass(frozen=True)
class Limit:
    megabytes: int
    megapixels: float  # of the photo, or of a frame
    seconds: int  # to send it, and again to read it


LIMITS = {"photo": Limit(25, 25, 120), "video": Limit(200, 2.1, 900)}
