"""Play with no screen: lifting both kings is yes, or opens a menu, and lifting one is no."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future

from edge.capture.source import Frame, Outage
from edge.commands import Answer, Command
from edge.events import NO, YES, YES_OR_NO, Event, Gesture, Prompt, Status
from edge.inbox import Inbox
from edge.log import EventLog
from edge.questions import Asker, Question
from edge.state import GameState, State

Menu = Sequence[tuple[str, Command]]

MENU_S = 20


class Gestures:
    def __init__(
        self, log: EventLog, inbox: Inbox, menus: Sequence[Callable[[GameState | None], Menu]]
    ) -> None:
        self._log, self._inbox, self._menus = log, inbox, menus
        self._asker, self._seq = Asker("menu", log), log.opened_at
        self._menu: Menu = ()
        self._asked_t = 0.0
        self._moves: tuple[str, ...] = ()
        self._heard: Prompt | None = None  # the question that was open before this tick

    def __call__(self, tick: Frame | Outage) -> None:
        state = self._log.state
        if state.seq > self._seq:
            for entry in self._log.after(self._seq):
                self._seq = entry.seq
                if isinstance(entry.event, Gesture):
                    self._heed(entry.event.lifted == "both_kings", state)
        if tick.t - self._asked_t > MENU_S or _moves_of(state) != self._moves:
            self._menu = ()
        self._asker.pose(self._question() if self._menu else None)
        self._heard = _newest_question(self._log.state)

    def obey(self, command: Command, state: State) -> list[Event] | None:
        return self._asker.obey(command)

    def _heed(self, is_yes: bool, state: State) -> None:
        if self._heard:
            self._submit(Answer(YES if is_yes else NO, self._heard.id))
        elif is_yes and not _newest_question(state):
            self._moves = _moves_of(state)
            self._show([item for menu in self._menus for item in menu(state.game)])

    def _question(self) -> Question:
        (message, command), rest = self._menu[0], self._menu[1:]

        def choose() -> None:
            self._show(())
            self._submit(command)

        return Question(message, choose, lambda: self._show(rest))

    def _show(self, menu: Menu) -> None:
        self._menu, self._asked_t = menu, self._log.t

    def _submit(self, command: Command) -> None:
        def tell_refusal(outcome: Future[None]) -> None:
            if error := outcome.exception():
                self._log.tell(Status("warning", f"That was refused: {error}."))

        self._inbox.submit(command).add_done_callback(tell_refusal)


def _newest_question(state: State) -> Prompt | None:
    return next((prompt for prompt in state.prompts[::-1] if prompt.choices == YES_OR_NO), None)


def _moves_of(state: State) -> tuple[str, ...]:
    return state.game.moves if state.game else ()
