"""How things stand: a fold of the events. Links that act on the world act on this."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

import chess

from edge import events
from edge.events import Entry, Event, Status


@dataclass(frozen=True)
class GameState:
    """`start_fen`, `moves` and `confirmed` are those of the latest part."""

    started: events.GameStarted
    start_fen: str
    part: int = 1
    moves: tuple[str, ...] = ()
    confirmed: int = 0
    tags: Mapping[str, str] = field(default_factory=dict)
    expected: events.ExpectedMove | None = None  # until it is made and confirmed
    ended: events.GameEnded | None = None

    @property
    def id(self) -> str:
        return self.started.game_id

    @property
    def is_blank(self) -> bool:
        return self.part == 1 and not self.moves

    @cached_property
    def board(self) -> chess.Board:
        """Shared between threads, so copy it before any call that pushes a move."""
        return self.board_at(len(self.moves))

    def board_at(self, ply: int) -> chess.Board:
        board = chess.Board(self.start_fen, chess960=self.started.variant == "chess960")
        for uci in self.moves[:ply]:
            board.push(chess.Move.from_uci(uci))
        return board

    def after(self, event: Event) -> "GameState":
        match event:
            case events.Move():
                return replace(self, moves=(*self.moves, event.uci))
            case events.Confirmed():
                due = self.expected
                is_made = due and self.moves[: event.ply][due.ply - 1 : due.ply] == (due.uci,)
                return replace(self, confirmed=event.ply, expected=None if is_made else due)
            case events.ExpectedMove():
                return replace(self, expected=event)
            case events.ExpectedMoveWithdrawn():
                return replace(self, expected=None)
            case events.Revision():
                kept, due = shared_length(self.moves, event.moves), self.expected
                due = due if due and kept >= due.ply - 1 else None
                confirmed = min(self.confirmed, kept)
                return replace(self, moves=event.moves, confirmed=confirmed, expected=due)
            case events.PositionSet():
                return GameState(self.started, event.fen, event.part, tags=self.tags)
            case events.Tags():
                return replace(self, tags={**self.tags, **event.tags})
            case events.GameEnded():
                return replace(self, ended=event, expected=None)
            case events.GameResumed():
                return replace(self, ended=None)
        return self


@dataclass(frozen=True)
class State:
    seq: int = 0
    game: GameState | None = None  # the latest, finished or not
    status: Status = Status("no_camera", "Starting.")  # noqa: RUF009
    parts: Mapping[str, Status] = field(default_factory=dict)  # by what each is about
    prompts: tuple[events.Prompt, ...] = ()  # those that are open, oldest first
    shown: events.Cards | events.Roll | None = None
    rolls: Mapping[tuple[str, int], int] = field(default_factory=dict)  # by kind and value
    towns: Mapping[int, events.Town] = field(default_factory=dict)
    town_setup: events.TownSetup | None = None

    @property
    def playing(self) -> GameState | None:
        return self.game if self.game and not self.game.ended else None

    @property
    def problems(self) -> list[str]:
        return [status.message for status in self.parts.values() if status.state != "ok"]

    def after(self, entry: Entry) -> "State":
        state = replace(self, seq=entry.seq)
        match event := entry.event:
            case Status(about=str(about)):
                return replace(state, parts={**self.parts, about: event})
            case Status() if event.state != "warning":
                return replace(state, status=event)
            case events.Prompt():
                return replace(state, prompts=(*self.prompts, event))
            case events.PromptClosed():
                prompts = tuple(each for each in self.prompts if each.id != event.id)
                return replace(state, prompts=prompts)
            case events.Cards():
                return replace(state, shown=event)
            case events.Roll():
                return replace(state, shown=event, rolls=Counter(self.rolls) + _thrown(event))
            case events.RollsCleared():
                return replace(state, rolls={})
            case events.Town():
                return replace(state, towns=dict(sorted({**self.towns, event.id: event}.items())))
            case events.TownRemoved():
                towns = {key: town for key, town in self.towns.items() if key != event.id}
                return replace(state, towns=towns)
            case events.TownsCleared():
                return replace(state, towns={})
            case events.TownSetup():
                return replace(state, town_setup=event)
            case events.GameChosen():
                return replace(state, shown=None)
            case events.GameStarted():
                return replace(state, game=GameState(event, event.fen))
            case events.GameEvent() if self.game and event.game_id == self.game.id:
                return replace(state, game=self.game.after(event))
        return state


def _thrown(roll: events.Roll) -> Counter[tuple[str, int]]:
    dice = (die for die in roll.dice if die["value"] is not None and not die["kept"])
    return Counter(("d100" if die["percentile"] else die["type"], die["value"]) for die in dice)


def shared_length(mine: Iterable[str], theirs: Iterable[str]) -> int:
    pairs = zip(mine, theirs, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
