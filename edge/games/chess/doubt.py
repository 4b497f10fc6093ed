"""Asks about a move that has been let go and still cannot be confirmed."""

from collections.abc import Iterator

from edge.commands import Answer
from edge.events import YES_OR_NO, Event, Prompt, PromptClosed
from edge.games.chess.positions import Position

PATIENCE_S = 3.0


class Doubt:
    def __init__(self, game_id: str) -> None:
        self._game_id = game_id
        self._about: Position | None = None
        self._since_t = 0.0
        self._open: Prompt | None = None

    def consider(self, t: float, position: Position | None, ply: int) -> Iterator[Event]:
        """For every frame. `position` is the one in doubt, if any."""
        if position is not self._about:
            yield from self.drop()
            self._about, self._since_t = position, t
        elif position and position.before and position.move and t - self._since_t >= PATIENCE_S:
            self._since_t, san = float("inf"), position.before.board.san(position.move)
            name = f"{self._game_id}-ply-{ply}-{position.move.uci()}"
            self._open = Prompt(name, f"Was {san} the move?", YES_OR_NO, self._game_id, ply)
            yield self._open

    def takes(self, answer: Answer) -> Position | None:
        if not self._open or answer.id != self._open.id:
            return None
        self._open = None
        return self._about

    def drop(self) -> Iterator[Event]:
        if self._open:
            yield PromptClosed(self._open.id)
        self._open = self._about = None
