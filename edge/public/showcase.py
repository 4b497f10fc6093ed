"""The boards that have been released: a Gallery."""

from collections.abc import Container, Iterable, Sequence
from threading import Lock
from typing import Any

from edge.public.board import Board


class Showcase:
    def __init__(self) -> None:
        self.version = 0
        self._boards: dict[str, Board] = {}
        self._preview: dict[str, Any] | None = None
        self._pgn, self._pgn_version = "", 0
        self._writing = Lock()

    def show(self, boards: Iterable[Board], keys: Sequence[str] | None = None) -> None:
        """From one thread. With `keys`, only those boards stay, in that order."""
        changed = {b.key: b for b in boards if b != self._boards.get(b.key)}
        shown = self._boards | changed
        if keys is not None and keys != list(shown):
            shown = {key: shown[key] for key in keys if key in shown}
        if changed or list(shown) != list(self._boards):
            self._boards = shown
            self.version += 1

    def preview(self, view: dict[str, Any] | None) -> None:
        """What lies on the table but is no game of the PGN."""
        if view != self._preview:
            self._preview = view
            self.version += 1

    def among(self, keys: Container[str]) -> list[Board]:
        return [board for key, board in self._boards.items() if key in keys]

    def pgn(self) -> str:
        with self._writing:
            if self._pgn_version != (version := self.version):
                self._pgn = "\n".join(board.pgn for board in self._boards.values())
                self._pgn_version = version
            return self._pgn

    def boards(self) -> list[dict[str, Any]]:
        return [*(board.view for board in self._boards.values()), *filter(None, [self._preview])]
