"""What the tracker knew at its last event. With it, a restart is only a blocked view.

Without it, whatever the net always misreads on this set would look like news.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import chess
import numpy as np

from edge.games.chess.evidence import Account, Witness
from edge.games.chess.orientation import Facing, Orientation
from edge.games.chess.positions import Position
from edge.games.chess.search import Line


@dataclass(frozen=True)
class Rival:
    moves: tuple[str, ...]
    cost: float
    facing: int
    contents: tuple[int, ...]
    paid: tuple[float, ...]

    @staticmethod
    def of(line: Line, first: Position) -> "Rival":
        moves = line.position.ucis[len(first.ucis) :]
        contents, paid = line.account.contents.tolist(), line.account.paid.round(2).tolist()
        return Rival(moves, float(line.cost), line.facing.value, contents, paid)

    def line(self, position: Position) -> Line:
        account = Account(np.array(self.contents), np.array(self.paid))
        return Line(position, account, self.cost, Facing(self.facing))


@dataclass(frozen=True)
class Memory:
    game_id: str
    fen: str  # of the record
    orientation: Orientation  # of the calibration's grid
    rivals: tuple[Rival, ...]  # the record's line first
    witness: Annotated[str, Witness.from_text]
    usual_misfit: float
    format: Literal[1] = 1

    def lines(self, told: Position) -> list[Line]:
        """Only the record's own, if that has moved on since."""
        own = self.rivals[0]
        if self.fen != told.board.fen() or own.moves != told.ucis:
            return [own.line(told)]
        return [rival.line(_along(told.ancestor(0), rival.moves)) for rival in self.rivals]


def _along(position: Position, moves: tuple[str, ...]) -> Position:
    for uci in moves:
        position = position.after(chess.Move.from_uci(uci))
    return position
