"""Holds the hall's boards back for `delay` seconds.

Its clock is monotonic and stands still while the hub is down, so nothing can come out early.
"""

import time
from collections import deque
from collections.abc import Sequence

from edge.hub.store import Store, packed, unpacked
from edge.lichess.broadcast import Pusher
from edge.public.board import Board
from edge.public.showcase import Showcase


class Delay:
    def __init__(self, store: Store, seconds: float, pusher: Pusher | None) -> None:
        self._store, self._seconds, self._pusher = store, seconds, pusher
        self.showcase = Showcase()
        self._zero = time.monotonic() - (store.one("clock") or 0)
        # Packed, since a long delay holds every move of the hall.
        self._held = deque((float(key), value) for key, value in store.all("held"))
        shown = [Board.from_dict(unpacked(value)) for _, value in store.all("shown")]
        self._keys: Sequence[str] = store.one("keys") or []
        self._gone = {board.key for board in shown} - set(self._keys)
        self._publish(shown)

    def hold(self, boards: list[Board], keys: list[str] | None) -> None:
        """`keys` are all of the round's, in order, if they have changed."""
        if not (self._seconds or self._held):
            return self._show(boards, keys)
        change = packed([[board.to_dict() for board in boards], keys])
        self._held.append((t := self._now(), change))
        return self._store.put("held", change, _key(t))

    def release(self) -> None:
        if self._held:
            self._store.put("clock", packed(self._now()))
        while self._held and self._held[0][0] + self._seconds <= self._now():
            t, change = self._held.popleft()
            boards, keys = unpacked(change)
            self._show(list(map(Board.from_dict, boards)), keys)
            self._store.put("held", None, _key(t))
        # A round that is over is kept until its last moves are pushed.
        while self._gone and (not self._pusher or self._pusher.is_idle):
            self._store.put("shown", None, self._gone.pop())

    def _show(self, boards: list[Board], keys: list[str] | None) -> None:
        if keys is not None:
            self._keep(self.showcase.among(set(self._keys) - set(keys)))
            self._gone = (self._gone | set(self._keys)) - set(keys)
            self._keys = keys
            self._store.put("keys", packed(keys))
        if self._seconds:
            self._keep(boards)
        else:  # a restart makes them again from the games
            for board in boards:
                self._store.put("shown", None, board.key)
        self._publish(boards)

    def _keep(self, boards: list[Board]) -> None:
        for board in boards:
            self._store.put("shown", packed(board.to_dict()), board.key)

    def _publish(self, boards: list[Board]) -> None:
        self.showcase.show(boards, self._keys)
        if self._pusher:  # a server adds boards in the order in which they come
            self._pusher.offer(sorted(boards, key=lambda board: board.number))

    def _now(self) -> float:
        return time.monotonic() - self._zero


def _key(t: float) -> str:
    return f"{t:017.6f}"
