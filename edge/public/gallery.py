"""What spectators may see."""

from typing import Any, Protocol


class Gallery(Protocol):
    """All of it is `delay` seconds late. Thread-safe, and cheap to poll."""

    @property
    def version(self) -> int:
        """Changes whenever anything else here does."""

    def pgn(self) -> str:
        """The live PGN: one game for each board. Empty until there is one."""

    def boards(self) -> list[dict[str, Any]]:
        """In the PGN's order, and not to be changed. Each is ready for JSON:

        `table`: its name, or None before a pairing has one. `board`: its number.
        `game`: as in a table's summary, with the players in its `tags`.
        At a table, the last may be in no PGN: a board with no move yet, or `cards` or a `roll`
        of the game that it is `playing`. Its `board` is None.
        A board's dict is the same object for as long as it is unchanged.
        """
