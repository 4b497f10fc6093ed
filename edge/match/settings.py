"""The [play] table. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Annotated, Literal

from edge import values
from edge.commands import Colour


@dataclass(frozen=True)
class PlaySettings:
    opponent: Literal["engine", "remote", "lichess"] | None = None
    colour: Colour | None = None  # of the player at the table
    level: Annotated[int, values.between(1, 8)] = 3
    engine: str = "stockfish"
    think_s: Annotated[float, values.between(0.01, 600)] = 1.0
