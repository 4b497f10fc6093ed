"""In a tournament, a take-back waits for the arbiter."""

from collections.abc import Iterator

from edge.events import Prompt

ALLOW, REFUSE = "allow", "refuse"


class Arbiter:
    def __init__(self, game_id: str, is_present: bool) -> None:
        self._game_id, self._is_present = game_id, is_present
        self._questions = 0
        self._is_asked = self._has_allowed = False

    def allows_takeback(self) -> bool:
        return self._has_allowed or not self._is_present

    def ask(self) -> Iterator[Prompt]:
        """Once for each take-back."""
        if not self._is_asked:
            self._questions += 1
            self._is_asked = True
            message = "A move was taken back. Should the record follow?"
            yield Prompt(
                self._game_id, f"{self._game_id}-{self._questions}", message, (ALLOW, REFUSE)
            )

    def answer(self, choice: str) -> None:
        self._has_allowed = self._is_asked and choice == ALLOW

    def withdraw(self) -> None:
        """The record and the board agree again."""
        self._is_asked = self._has_allowed = False
