"""A town as the cards see it: cubes are cleared away, and Barrett Castle is two cottages."""

from collections.abc import Iterable, Sequence

from edge.games.tiny_towns.pieces import COLOURS, MONUMENT
from edge.games.tiny_towns.settings import Facts
from edge.games.tiny_towns.squares import Squares

BUILDINGS = (*COLOURS, MONUMENT)


class Town:
    def __init__(self, pieces: Sequence[str], facts: Facts) -> None:
        if pieces.count(MONUMENT) > 1:
            raise ValueError("a town has at most one monument")
        self.facts = facts
        self.built = {
            kind: frozenset(at for at, piece in enumerate(pieces) if piece == kind)
            for kind in BUILDINGS
        }
        self.monument = facts.monument if self.built[MONUMENT] else None
        self.castle = self.built[MONUMENT] if self.monument == "barrett-castle" else Squares()
        self.homes = self.built["blue"] | self.castle  # what needs food
        self._types = {at: kind for kind, squares in self.built.items() for at in squares}
        self._types |= dict.fromkeys(self.castle, "blue")
        self.empty = len(pieces) - len(self._types)

    def types_on(self, squares: Iterable[int]) -> set[str]:
        return {self._types[at] for at in squares if at in self._types}

    def cottages_on(self, squares: Squares) -> int:
        return len(squares & self.homes) + len(squares & self.castle)
