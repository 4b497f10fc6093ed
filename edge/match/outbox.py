"""Decides whether the player's move may be sent, since a move that is sent is final."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import chess

from edge.games.chess.summary import san_of
from edge.match.contest import Contest
from edge.questions import Question, Reaction
from edge.state import GameState

_PROMOTIONS = "qnrb"


class Outbox:
    """A move goes by itself only if it was made on a board that showed the opponent's game."""

    def __init__(
        self, send: Callable[[tuple[str, ...]], None], correct: Callable[[str], Reaction]
    ) -> None:
        self._send, self._correct = send, correct
        self._rule: Literal["send", "ask", "never"] = "ask"
        self._setbacks: int | None = None
        self._sent: tuple[str, ...] = ()
        self.vouched: tuple[str, ...] = ()  # the player has said yes to these moves

    @property
    def is_barred(self) -> bool:
        """The move on the board must be taken back."""
        return self._rule == "never"

    def consider(self, contest: Contest, game: GameState, is_next: bool) -> Question | None:
        """For every tick. `is_next` if the record is the truth and one move of the player's."""
        truth = contest.truth.moves
        if self._setbacks not in (None, contest.setbacks):
            self._rule, self._sent = "never", ()
        self._setbacks = contest.setbacks
        if game.moves == truth[: len(game.moves)]:
            self._rule, self._sent, self.vouched = "send", (), ()
        elif not is_next and self._rule == "send":
            self._rule = "ask"
        is_ready = is_next and game.confirmed == len(game.moves)
        if not is_ready or self.is_barred or game.moves == self._sent:
            return None
        move = chess.Move.from_uci(game.moves[-1])
        is_plain = self._rule == "send" and not (contest.asks_first or move.promotion)
        if is_plain or game.moves == self.vouched:
            self._release(game.moves)
            return None
        on_no = self._correct(_next_promotion(move)) if move.promotion else self._bar
        on_yes = partial(self._release, game.moves)
        return Question(f"Send {san_of(game)[-1]}?", on_yes, on_no, ply=len(game.moves))

    def _release(self, moves: tuple[str, ...]) -> None:
        self._sent, self._rule = moves, "ask"
        self._send(moves)

    def _bar(self) -> None:
        self._rule = "never"


def _next_promotion(move: chess.Move) -> str:
    """Kinds are read least well, so each is proposed in turn."""
    uci = move.uci()
    return uci[:4] + _PROMOTIONS[(_PROMOTIONS.index(uci[4]) + 1) % len(_PROMOTIONS)]
