"""Yes-or-no questions that stay open for as long as they matter."""

from collections.abc import Callable
from dataclasses import dataclass, field

from edge.commands import Answer, Command
from edge.events import YES, YES_OR_NO, Event, Prompt, PromptClosed
from edge.log import EventLog

Reaction = Callable[[], list[Event] | None]


@dataclass(frozen=True)
class Question:
    message: str
    on_yes: Reaction = field(compare=False)
    on_no: Reaction = field(default=lambda: None, compare=False)
    about: object = None  # tells apart questions with the same words
    ply: int | None = None  # of the move in question


class Asker:
    """Keeps at most one prompt open. A question is put again only after it has lapsed."""

    def __init__(self, name: str, log: EventLog) -> None:
        self._name, self._log = name, log
        self._question: Question | None = None
        self._open_id = ""

    def pose(self, question: Question | None) -> None:
        """For every tick."""
        is_new, self._question = question != self._question, question
        if not is_new:
            return
        if self._open_id:
            self._log.tell(PromptClosed(self._open_id))
        self._open_id = f"{self._name}-{self._log.state.seq}" if question else ""
        if question:
            self._log.tell(Prompt(self._open_id, question.message, YES_OR_NO, ply=question.ply))

    def obey(self, command: Command) -> list[Event] | None:
        if not (isinstance(command, Answer) and command.id == self._open_id and self._question):
            return None
        told = self._question.on_yes() if command.choice == YES else self._question.on_no()
        self._open_id = ""
        return told or []
