"""The one vocabulary: everything that a game tells the links."""

import json
from dataclasses import asdict, dataclass
from typing import ClassVar, Literal

SCHEMA = 1


@dataclass(frozen=True)
class Event:
    event_type: ClassVar[str]


@dataclass(frozen=True)
class Status(Event):
    event_type = "status"
    state: Literal["no_board", "waiting", "recording", "unsure", "warning"]
    message: str


@dataclass(frozen=True)
class GameEvent(Event):
    game_id: str


@dataclass(frozen=True)
class GameStarted(GameEvent):
    event_type = "game_started"
    fen: str
    variant: Literal["standard", "chess960"]
    start: Literal["standard", "given", "camera"]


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
class Prompt(GameEvent):
    event_type = "prompt"
    id: str
    message: str
    choices: tuple[str, ...]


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

    def to_json(self) -> str:
        head = {"event_type": self.event.event_type, "schema": SCHEMA, "table": self.table}
        return json.dumps({**head, "seq": self.seq, "t": round(self.t, 3), **asdict(self.event)})
