"""The one vocabulary: everything that a game tells the links."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

SCHEMA = 1
YES, NO = YES_OR_NO = "yes", "no"

Json = dict[str, Any]
GameName = Literal["chess", "cards", "blackjack", "dice"]

KINDS: dict[str, type["Event"]] = {}


@dataclass(frozen=True)
class Event:
    event_type: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "event_type" in vars(cls):
            KINDS[cls.event_type] = cls


@dataclass(frozen=True)
class Status(Event):
    event_type = "status"
    state: Literal["no_camera", "no_board", "waiting", "recording", "unsure", "warning", "ok"]
    message: str
    about: str | None = None  # the disk or a link, if it is not about the table


@dataclass(frozen=True)
class Commanded(Event):
    event_type = "command"
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Prompt(Event):
    event_type = "prompt"
    id: str
    message: str
    choices: tuple[str, ...]
    game_id: str | None = None
    ply: int | None = None  # of the move in question


@dataclass(frozen=True)
class PromptClosed(Event):
    event_type = "prompt_closed"
    id: str


@dataclass(frozen=True)
class Gesture(Event):
    event_type = "gesture"
    lifted: Literal["one_king", "both_kings"]


@dataclass(frozen=True)
class GameChosen(Event):
    event_type = "game_chosen"
    game: GameName


@dataclass(frozen=True)
class Cards(Event):
    event_type = "cards"
    cards: tuple[Json, ...]
    dealt: tuple[str, ...]
    taken: tuple[str, ...]
    # Of blackjack only.
    round: int | None = None
    dealer: Json | None = None
    hands: tuple[Json, ...] | None = None
    advice: tuple[Json | None, ...] | None = None


@dataclass(frozen=True)
class Roll(Event):
    event_type = "roll"
    dice: tuple[Json, ...]
    total: int


@dataclass(frozen=True)
class RollsCleared(Event):
    event_type = "rolls_cleared"


@dataclass(frozen=True)
class GameEvent(Event):
    game_id: str


@dataclass(frozen=True)
class GameStarted(GameEvent):
    event_type = "game_started"
    fen: str
    variant: Literal["standard", "chess960"]
    start: Literal["standard", "given", "camera"]
    date: str | None = None


@dataclass(frozen=True)
class GameResumed(GameEvent):
    event_type = "game_resumed"
    moves: tuple[str, ...]
    fen: str


@dataclass(frozen=True)
class Tags(GameEvent):
    event_type = "tags"
    tags: dict[str, str]


@dataclass(frozen=True)
class Move(GameEvent):
    event_type = "move"
    ply: int
    uci: str
    san: str
    fen: str
    confidence: float
    order_unknown: bool = False


@dataclass(frozen=True)
class Confirmed(GameEvent):
    event_type = "confirmed"
    ply: int


@dataclass(frozen=True)
class ExpectedMove(GameEvent):
    event_type = "expected_move"
    ply: int
    uci: str
    san: str


@dataclass(frozen=True)
class ExpectedMoveWithdrawn(GameEvent):
    event_type = "expected_move_withdrawn"


@dataclass(frozen=True)
class ClockTime(GameEvent):
    event_type = "clock"
    ply: int
    seconds: float  # left to the player who made that move


@dataclass(frozen=True)
class Revision(GameEvent):
    moves: tuple[str, ...]
    fen: str


@dataclass(frozen=True)
class Correction(Revision):
    event_type = "correction"


@dataclass(frozen=True)
class Takeback(Revision):
    event_type = "takeback"


@dataclass(frozen=True)
class IllegalPosition(GameEvent):
    event_type = "illegal_position"
    reason: str
    squares: tuple[str, ...]
    placement: str


@dataclass(frozen=True)
class PositionSet(GameEvent):
    event_type = "position_set"
    fen: str
    reason: str
    part: int


@dataclass(frozen=True)
class GameEnded(GameEvent):
    event_type = "game_ended"
    result: str
    reason: str


@dataclass(frozen=True)
class Entry:
    """An event with its place in a table's log."""

    table: str
    seq: int
    t: float
    event: Event

    @property
    def game_id(self) -> str | None:
        return getattr(self.event, "game_id", None)

    def to_dict(self) -> dict[str, Any]:
        head = {"event_type": self.event.event_type, "schema": SCHEMA, "table": self.table}
        body = {key: value for key, value in vars(self.event).items() if value is not None}
        return {**head, "seq": self.seq, "t": round(self.t, 3), **body}

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    @staticmethod
    def from_json(text: str) -> "Entry":
        """Only for what `to_json` wrote: nothing is checked."""
        body = json.loads(text)
        kind, _, *head = map(body.pop, ("event_type", "schema", "table", "seq", "t"))
        fields = {key: tuple(each) if type(each) is list else each for key, each in body.items()}
        table, seq, t = head
        return Entry(table, seq, t, KINDS[kind](**fields))
