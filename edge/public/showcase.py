"""The boards that have been released: a Gallery."""

from collections.abc import Iterable, Sequence
from threading import Lock
from typing import Any

from edge.public.board import Board


class Showcase:
    def __init__(self) -> None:
        self.version = 0
        self._boards: dict[str, Board] = {}
        self._pgn, self._pgn_version = "", 0
        self._writing = Lock()

    def show(self, boards: Iterable[Board], keys: Sequence[str] | None = None) -> None:
        """From one thread. With `keys`, only those boards stay, in that order."""
        shown = self._boards | {b.key: b for b in boards if b != self._boards.get(b.key)}
        if keys is not None:
            shown = {key: shown[key] for key in keys if key in shown}
        if list(shown.items()) != list(self._boards.items()):
            self._boards = shown
            self.version += 1

    def pgn(self) -> str:
        with self._writing:
            if self._pgn_version != (version := self.version):
                self._pgn = "\n".join(board.pgn for board in self._boards.values())
                self._pgn_version = version
            return self._pgn

    def boards(self) -> list[dict[str, Any]]:
        return [board.view for board in self._boards.values()]
