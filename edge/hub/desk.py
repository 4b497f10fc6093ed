"""What the arbiter sees and does."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, Protocol


class Desk(Protocol):
    """None of it is delayed, so it is not for the public. Thread-safe, and cheap to poll.

    No call waits. A Future gives a sentence for the arbiter, or fails with CommandError.
    """

    @property
    def version(self) -> int:
        """Changes whenever `round` or `tables` does."""

    def round(self) -> dict[str, Any]:
        """`name`, `is_open`, `is_directed` (by an arbiter), and `problems`, in sentences."""

    def tables(self) -> list[dict[str, Any]]:
        """By board number, and not to be changed. Each is ready for JSON:

        `table`: its name, or None for a pairing that no table has taken.
        `board`: its number, or None. `white`, `black`: from the pairings, or None.
        `online`: true or false. `needs_arbiter`: sentences that say why; empty if it does not.
        `prompts` and `game`: as in a table's summary; `game` may be None.
        `in_round`: false if that game is a warm-up. `result`: as it is published, or None.
        """

    def open_round(self, name: str | None = None) -> Future[str]:
        """Reads the pairings again. With no name, it is the next round."""

    def close_round(self) -> Future[str]: ...

    def enter_result(self, table: str, result: str) -> Future[str]:
        """`table` is a name or a board number. It need not be online, or even exist."""

    def command(self, table: str, name: str, arguments: Mapping[str, object]) -> Future[str]:
        """Any of a table's commands. It fails if the table does not answer in time."""

    def order(self, line: str) -> Future[str]:
        """Any order in words, as typed after `tablesight hub`."""
