"""Timed frames. Nothing after a source reads a clock or knows the kind of camera."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from edge.arrays import Picture


class Frame:
    """A camera may subclass this to make its full picture only when that is asked for."""

    def __init__(self, t: float, picture: Picture) -> None:
        self.t = t
        self.preview = picture  # for the gate: the whole scene, perhaps smaller and grey
        self.size: tuple[int, int] = picture.shape[1], picture.shape[0]  # of the full picture
        self.spare_s = 0.0  # the gate may set this: for so long, a camera need make no other

    @property
    def picture(self) -> Picture:
        """Ask before the source's next frame. The answer is then yours to keep."""
        return self.preview


@dataclass(frozen=True)
class Outage:
    """Time passes, but the camera gives no frame."""

    t: float
    message: str  # for a person: what is wrong and what to do


class Source(Protocol):
    @property
    def length(self) -> int | None:
        """About how many frames there are, if that is known."""

    def __iter__(self) -> Iterator[Frame]: ...
