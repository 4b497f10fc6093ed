"""The one vocabulary: everything that a game tells the links."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, dataclass_transform

SCHEMA = 1
YES, NO = YES_OR_NO = "yes", "no"

Json = dict[str, Any]
GameName = Literal["chess", "cards", "blackjack", "dice", "tiny-towns"]

KINDS: dict[str, type["Event"]] = {}


@dataclass_transform(frozen_default=True)
class Event:
    """Every subclass is a frozen dataclass."""

    event_type: ClassVar[str]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        if "event_type" in vars(cls):
            KINDS[cls.event_type] = cls


class Status(Event):
    event_type = "status"
    state: Literal["no_camera", "no_board", "waiting", "recording", "unsure", "warning", "ok"]
    message: str
    about: str | None = None  # the disk or a link, if it is not about the table


class Commanded(Event):
    event_type = "command"
    name: str
    arguments: dict[str, Any]


class Prompt(Event):
    event_type = "prompt"
    id: str
    message: str
    choices: tuple[str, ...]
    game_id: str | None = None
    ply: int | None = None  # of the move in question


class PromptClosed(Event):
    event_type = "prompt_closed"
    id: str


class Gesture(Event):
    event_type = "gesture"
    lifted: Literal["one_king", "both_kings"]


class GameChosen(Event):
    event_type = "game_chosen"
    game: GameName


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


class Roll(Event):
    event_type = "roll"
    dice: tuple[Json, ...]
    total: int


class RollsCleared(Event):
    event_type = "rolls_cleared"


class Town(Event):
    event_type = "town"
    id: int
    score: int | None  # unknown while a fact is missing
    player: str | None
    grid: tuple[list[str | None], ...]
    subtotal: int
    breakdown: dict[str, int | None]
    missing: tuple[dict[str, str], ...]
    facts: Json
    unfed: tuple[str, ...]
    uncertain: tuple[str, ...]
    mended: dict[str, str]  # with the piece that the camera sees there
    corners: tuple[list[float], ...]
    changed: tuple[str, ...] = ()


class TownRemoved(Event):
    event_type = "town_removed"
    id: int


class TownsCleared(Event):
    event_type = "towns_cleared"


class TownSetup(Event):
    event_type = "town_setup"
    settings: Json
    configured: Json  # what the config and the flags said at the time


class GameEvent(Event):
    game_id: str


class GameStarted(GameEvent):
    event_type = "game_started"
    fen: str
    variant: Literal["standard", "chess960"]
    start: Literal["standard", "given", "camera"]
    date: str | None = None


class GameResumed(GameEvent):
    event_type = "game_resumed"
    moves: tuple[str, ...]
    fen: str


class Tags(GameEvent):
    event_type = "tags"
    tags: dict[str, str]


class Move(GameEvent):
    event_type = "move"
    ply: int
    uci: str
    san: str
    fen: str
    confidence: float
    order_unknown: bool = False


class Confirmed(GameEvent):
    event_type = "confirmed"
    ply: int


class ExpectedMove(GameEvent):
    event_type = "expected_move"
    ply: int
    uci: str
    san: str


class ExpectedMoveWithdrawn(GameEvent):
    event_type = "expected_move_withdrawn"


class ClockTime(GameEvent):
    event_type = "clock"
    ply: int
    seconds: float  # left to the player who made that move


class Revision(GameEvent):
    moves: tuple[str, ...]
    fen: str


class Correction(Revision):
    event_type = "correction"


class Takeback(Revision):
    event_type = "takeback"


class IllegalPosition(GameEvent):
    event_type = "illegal_position"
    reason: str
    squares: tuple[str, ...]
    placement: str


class PositionSet(GameEvent):
    event_type = "position_set"
    fen: str
    reason: str
    part: int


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
        """An optional field that has no value is left out."""
        kind, fields = type(self.event), vars(self.event).items()
        head = {"event_type": kind.event_type, "schema": SCHEMA, "table": self.table}
        body = {key: each for key, each in fields if each is not None or not hasattr(kind, key)}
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
