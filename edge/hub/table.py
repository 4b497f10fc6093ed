"""One table as the hub knows it."""

from collections.abc import Container, Iterator
from typing import Any

from edge import events
from edge.commands import one_line
from edge.hub import messages
from edge.hub.game import REMARKS, Game
from edge.public.score import Score

KEPT_GAMES = 4  # besides those of the round
MAX_NOTES = 8

_TROUBLED = ("no_camera", "no_board", "unsure")
_TWINS = "Two tables use this name. Give each its own."


class Table:
    def __init__(self, name: str) -> None:
        self.name, self.is_online = name, False
        self.games: dict[str, Game] = {}  # oldest first
        self.prompts: dict[str, dict[str, Any]] = {}
        self._problems: dict[str | None, str] = {}  # by what each is about
        self._notes: dict[str, str] = {}  # the hub's own
        self._movers: tuple[Game | None, Game | None] = None, None
        self._seq = -1
        self._is_in_step = False  # whether its state can hold nothing that its events did not

    @property
    def latest(self) -> Game | None:
        return next(reversed(self.games.values()), None)

    def troubles(self) -> Iterator[str]:
        asked = (prompt["message"] for prompt in self.prompts.values())
        for text in (*self._problems.values(), *asked, *self._notes.values()):
            yield one_line(text[:300])

    def take_event(self, payload: bytes) -> Game | None:
        """Returns the game that it changed."""
        self.is_online, game = True, None
        try:
            head, event = messages.event_in(payload, self.name)
            self._is_in_step &= head.seq == self._seq + 1 and not isinstance(event, events.Status)
            self._seq = head.seq or self._seq
            if not isinstance(event, events.GameEvent):
                self._hear(event)
                return None
            if isinstance(event, REMARKS) and event.game_id not in self.games:
                return None
            game = self.games.get(event.game_id) or self._new_game(event.game_id)
            if not game.take(event, head.seq, head.t):
                return None
            self._note(event, game)
        except ValueError as error:
            self._notes["dropped"], self._is_in_step = f"A message was dropped: {error}.", False
            if not (game and game.stray):
                return None
        self.games[game.score.id] = game
        return game

    def take_state(self, payload: bytes) -> Game | None:
        """Returns the game that it changed."""
        try:
            body = messages.object_in(payload)
            if self._is_in_step and body.get("seq") == self._seq:
                return None
            state = messages.summary_in(body)
            if state.seq >= self._seq:
                self._problems = {text: text for text in state.problems[:MAX_NOTES]}
                self._problems |= {None: state.message} if state.status in _TROUBLED else {}
                self.prompts = {each.id: vars(each) for each in state.prompts[-MAX_NOTES:]}
            if not state.game:
                return None
            game = self.games.get(state.game.game_id) or self._new_game(state.game.game_id)
            before = game.score
            game.mend(state.game, state.seq)
        except ValueError as error:
            self._notes["dropped"] = f"A state was dropped: {error}."
            return None
        self.games[before.id], self._is_in_step = game, state.seq == self._seq
        if game.seq == state.seq and not game.has_gap:
            self._notes.pop("dropped", None)
        return game if game.score is not before else None

    def forget_old_games(self, kept: Container[tuple[str, str]]) -> list[str]:
        old = [each for each in list(self.games)[:-KEPT_GAMES] if (self.name, each) not in kept]
        for game_id in old:
            del self.games[game_id]
        return old

    def _new_game(self, game_id: str) -> Game:
        """Until it is told otherwise, from the usual position."""
        return Game(Score(game_id), order=self.latest.order + 1 if self.latest else 0)

    def _hear(self, event: events.Event | None) -> None:
        match event:
            case events.Status(about=None, state="warning"):
                pass
            case events.Status() if event.state in (*_TROUBLED, "warning"):
                self._problems[event.about] = event.message or event.state.replace("_", " ")
            case events.Status():
                self._problems.pop(event.about, None)
            case events.Prompt():
                self.prompts[event.id] = vars(event)
            case events.PromptClosed():
                self.prompts.pop(event.id, None)
        self._problems = dict(list(self._problems.items())[-MAX_NOTES:])
        self.prompts = dict(list(self.prompts.items())[-MAX_NOTES:])

    def _note(self, event: events.GameEvent, game: Game) -> None:
        match event:
            case events.IllegalPosition():
                self._notes["illegal"] = f"Illegal position: {event.reason}."
            case events.GameStarted():
                self._notes.clear()
            case events.Move() | events.Revision() | events.PositionSet() | events.GameEnded():
                self._notes = {key: text for key, text in self._notes.items() if key == "twins"}
        if isinstance(event, events.Move) and game is not self._movers[1]:
            if game is self._movers[0]:
                self._notes["twins"] = _TWINS
            self._movers = self._movers[1], game
