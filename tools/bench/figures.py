"""A measured figure beside its target."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def is_missed(self) -> bool:
        is_over = self.most is not None and self.value > self.most
        return is_over or (self.least is not None and self.value < self.least)

    def __str__(self) -> str:
        bounds = {"at most": self.most, "at least": self.least}
        target = "".join(f"{word} {n:g}" for word, n in bounds.items() if n is not None)
        value = f"{self.value:.3g}" if self.value < 100 else f"{self.value:.0f}"
        missed = "  MISSED" * self.is_missed
        return f"{self.name:62} {value:>7} {self.unit:7} {target}{missed}".rstrip()


Figures = Iterator[Figure]


def scaling(name: str, seconds: tuple[float, float], megabytes: tuple[float, float]) -> Figures:
    """Each pair is of an input and of ten times as much. A tenth is allowed for noise."""
    yield Figure(f"{name}: CPU", seconds[1] / seconds[0], "times", most=11)
    yield Figure(f"{name}: memory", megabytes[1] / megabytes[0], "times", most=1.1)
