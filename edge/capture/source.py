"""Timed frames. Nothing after a source reads a clock or knows the kind of camera."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from edge.arrays import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    t: float
    picture: Picture


class Source(Protocol):
    @property
    def length(self) -> int | None:
        """About how many frames there are, if that is known."""

    def __iter__(self) -> Iterator[Frame]: ...
