"""A game as the opponent has it, and what the match asks of an opponent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import chess

from edge.commands import Command
from edge.games.chess.view import View
from edge.games.protocol import Obeyer
from edge.questions import Question
from edge.state import GameState

LINK = "Link"  # the tag that ties a table's game to one that is played elsewhere


@dataclass(frozen=True)
class Contest:
    truth: GameState  # its id is that of the table's game, or that game's LINK
    colour: chess.Color  # of the player at the table
    is_final: bool = False  # a move that was sent cannot be mended
    asks_first: bool = False
    setbacks: int = 0  # moves refused or taken back so far
    clocks: Mapping[int, float] = field(default_factory=dict)  # the mover's seconds, by ply

    def is_played_as(self, game: GameState) -> bool:
        return self.truth.id in (game.id, game.tags.get(LINK))

    def mover_of(self, ply: int) -> chess.Color:
        return (self.truth.start_fen.split()[1] == "w") == (ply % 2 == 1)

    def latest(self) -> Iterator[chess.Board]:
        """The truth, and the position before it if the opponent's move is yet to be copied."""
        yield self.truth.board
        if (plies := len(self.truth.moves)) and self.mover_of(plies) != self.colour:
            before = self.truth.board.copy()
            before.pop()
            yield before


class Opponent(Obeyer, Protocol):
    """Called from the frame loop, so nothing here waits."""

    offers: Sequence[str]  # the commands that it takes

    def contest(self, game: GameState | None) -> Contest | None: ...

    def send(self, moves: tuple[str, ...]) -> None:
        """The last of these is the player's. It holds only in answer to the others."""

    def leave(self) -> None:
        """The table has finished with the contest."""

    def question(self, view: View | None) -> Question | None:
        """`view` is the board while it is calm."""

    def menu(self, game: GameState | None) -> Sequence[tuple[str, Command]]:
        """What to propose, in turn, to a player who has lifted both kings."""
