"""In a tournament, a take-back waits for the arbiter."""

from collections.abc import Iterator

from edge.commands import Answer
from edge.events import Event, Prompt, PromptClosed

ALLOW, REFUSE = "allow", "refuse"


class Arbiter:
    def __init__(self, game_id: str, is_present: bool) -> None:
        self._game_id, self.is_present = game_id, is_present
        self._questions = 0
        self._open: Prompt | None = None
        self._is_asked = self._has_allowed = False

    def allows_takeback(self) -> bool:
        return self._has_allowed or not self.is_present

    def ask(self) -> Iterator[Event]:
        """Once for each take-back."""
        if not self._is_asked:
            self._questions += 1
            self._is_asked = True
            name = f"{self._game_id}-{self._questions}"
            message = "A move was taken back. Should the record follow?"
            self._open = Prompt(name, message, (ALLOW, REFUSE), self._game_id)
            yield self._open

    def takes(self, answer: Answer) -> bool:
        if not self._open or answer.id != self._open.id:
            return False
        self._open, self._has_allowed = None, answer.choice == ALLOW
        return True

    def withdraw(self) -> Iterator[Event]:
        """The record and the board agree again."""
        if self._open:
            yield PromptClosed(self._open.id)
        self._open, self._is_asked, self._has_allowed = None, False, False
