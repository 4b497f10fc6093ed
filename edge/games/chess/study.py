"""What a close look at the pieces shows, with no pixels."""

from dataclasses import dataclass, replace

import numpy as np

from edge.arrays import Floats, Ints, Mask
from edge.games.chess.reading import Reading
from edge.vision.model import softmax


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Some squares' logits, and for each a unit vector that is near those of squares like it."""

    logits: Floats
    traits: Floats

    def __getitem__(self, rows: Ints | Mask) -> "Verdicts":
        return Verdicts(self.logits[rows], self.traits[rows])

    def __add__(self, more: "Verdicts") -> "Verdicts":
        return Verdicts(
            np.vstack([self.logits, more.logits]), np.vstack([self.traits, more.traits])
        )


@dataclass(frozen=True, eq=False)
class Study:
    glance: Reading  # of all squares, by the tracking net
    cells: Ints  # those that may hold a piece, counted row by row
    sides: Verdicts  # empty, White, Black
    kinds: Verdicts  # pawn to king
    palette: Floats  # tells one set, light and camera from another

    @property
    def reading(self) -> Reading:
        return self._with(self.glance, softmax(self.sides.logits))

    def kinds_for(self, tracked: Reading) -> Reading:
        """The tracker goes by change, so it keeps its own view of occupancy and colour."""
        return self._with(tracked, tracked.sides.reshape(64, -1)[self.cells])

    def _with(self, reading: Reading, sides: Floats) -> Reading:
        chances, kinds = reading.chances.reshape(64, -1).copy(), softmax(self.kinds.logits)
        empty, white, black = sides.T[..., None]
        chances[self.cells] = np.hstack([empty, white * kinds, black * kinds])
        return replace(reading, chances=chances.reshape(8, 8, -1))
