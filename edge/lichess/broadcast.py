"""Keeps the boards of a Lichess round up to date."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Condition

from edge.errors import UsageError
from edge.lichess.client import LichessError, RateLimitedError, UnknownOutcomeError, shared_client
from edge.lichess.settings import LichessSettings
from edge.public.backoff import backoff
from edge.public.board import Board

MAX_GAMES = 100
PACE_S, SLOWEST_S = 0.5, 8.0  # between pushes; each 429 doubles it
_REMEMBERED = 4000


@dataclass
class _Due:
    board: Board
    failures: int = 0
    not_before: float = 0
    trouble: str = ""


class Pusher:
    """Only the newest state of each board waits. `report` hears each trouble, or ""."""

    def __init__(self, settings: LichessSettings, report: Callable[[str], None]) -> None:
        if not settings.token:
            raise UsageError("a broadcast needs LICHESS_TOKEN, with the scope study:write")
        self._client, self._report = shared_client(settings.url, settings.token), report
        self._default_round = settings.broadcast_round
        self._due: dict[str, _Due] = {}  # the longest waiting first
        self._offered: OrderedDict[str, int] = OrderedDict()
        self._pace, self._is_closed = PACE_S, False
        self._changed = Condition()

    @property
    def is_idle(self) -> bool:
        return not self._due

    def offer(self, boards: Iterable[Board]) -> None:
        fresh = [board for board in boards if self._round(board) and self._is_news(board)]
        with self._changed:
            for board in fresh:
                self._due.setdefault(board.key, _Due(board)).board = board
            self._changed.notify()

    def close(self) -> None:
        """What is due is then tried once more."""
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def run(self) -> None:
        failures = 0
        while boards := self._next():
            try:
                self._settle(boards, self._push(boards))
                failures, pause = 0, self._pace
                self._report(next((d.trouble for d in [*self._due.values()] if d.trouble), ""))
            except LichessError as error:
                self._report(f"The broadcast is behind. {error}")
                if self._is_closed:
                    return
                self._put_last(boards)
                pause = backoff(failures := failures + 1)
                if isinstance(error, RateLimitedError):
                    self._pace, pause = min(2 * self._pace, SLOWEST_S), error.seconds
            with self._changed:
                self._changed.wait_for(lambda: self._is_closed, pause)

    def _round(self, board: Board) -> str | None:
        return board.broadcast_round or self._default_round

    def _is_news(self, board: Board) -> bool:
        before = self._offered.pop(board.key, None)
        self._offered[board.key] = hash((self._round(board), board.frozen_pgn))
        if len(self._offered) > _REMEMBERED:
            self._offered.popitem(last=False)
        return before != self._offered[board.key]

    def _next(self) -> list[Board]:
        with self._changed:
            while True:
                now = time.monotonic()
                ready = [due.board for due in self._due.values() if due.not_before <= now]
                if ready or self._is_closed:
                    return [b for b in ready if self._round(b) == self._round(ready[0])][:MAX_GAMES]
                self._changed.wait(
                    min((d.not_before - now for d in self._due.values()), default=None)
                )

    def _push(self, boards: list[Board]) -> list[object]:
        """Returns each board's error, or None."""
        path = f"/api/broadcast/round/{self._round(boards[0])}/push"
        games = self._client.post(path, text="\n".join(b.frozen_pgn for b in boards)).get("games")
        is_whole = isinstance(games, list) and [type(each) for each in games] == [dict] * len(
            boards
        )
        if not (games and is_whole):
            raise UnknownOutcomeError("Lichess did not say that it took every game.")
        return [game.get("error") for game in games]

    def _settle(self, boards: list[Board], errors: list[object]) -> None:
        with self._changed:
            for board, error in zip(boards, errors, strict=True):
                due = self._due.pop(board.key)
                if error:
                    cause = self._client.quoted(error)
                    due.trouble = f"Lichess refuses board {board.number} ({cause}). Trying again."
                    due.failures += 1
                    due.not_before = time.monotonic() + backoff(due.failures)
                    self._due[board.key] = due
                elif due.board is not board:
                    self._due[board.key] = _Due(due.board)

    def _put_last(self, boards: list[Board]) -> None:
        """So that a round which takes no pushes does not hold up the next."""
        with self._changed:
            for board in boards:
                self._due[board.key] = self._due.pop(board.key)
