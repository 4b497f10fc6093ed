"""What tables publish, checked. Only what the hub needs must be there. Raises ValueError."""

import json
import re
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, Literal, TypeVar, get_args

import chess

from edge import events, values
from edge.commands import Result, Tag, one_line
from edge.shapes import build

T = TypeVar("T")

MAX_BYTES = 100_000
MAX_TAGS = 40

_FOLLOWED = (
    *(events.GameStarted, events.GameResumed, events.GameEnded, events.PositionSet, events.Tags),
    *(events.Move, events.Confirmed, events.Correction, events.Takeback, events.ClockTime),
    *(events.IllegalPosition, events.Status, events.Prompt, events.PromptClosed),
)
_UNUSED = {"san": "", "confidence": 1, "start": "standard", "squares": (), "placement": ""}
_OPTIONAL = {"fen": "", "variant": "standard", "reason": "", "message": "", "choices": ()}
_STATES = get_args(events.Status.__annotations__["state"])


@dataclass(frozen=True)
class Head:
    event_type: str
    schema: Literal[1] = 1
    seq: int | None = None
    t: Annotated[float, values.between(0, 1e11)] | None = None
    game_id: Tag | None = None


@dataclass(frozen=True)
class GameSummary:
    game_id: Tag
    moves: str  # one text is checked many times faster than a list
    start_fen: str = chess.STARTING_FEN
    variant: Literal["standard", "chess960"] = "standard"
    part: int = 1
    confirmed: int = 0
    tags: dict[str, str] = field(default_factory=dict)
    result: Result | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Summary:
    seq: int
    status: str = "waiting"
    message: str = ""
    problems: tuple[str, ...] = ()
    prompts: tuple[events.Prompt, ...] = ()
    game: GameSummary | None = None


def object_in(payload: bytes) -> dict[str, Any]:
    if len(payload) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 1000} kB")
    try:
        body = json.loads(payload)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise ValueError("it is no JSON object")
    return body


def event_in(payload: bytes, table: str) -> tuple[Head, events.Event | None]:
    """With no event if it is of no use to the hub."""
    body = object_in(payload)
    head = _built(Head, body)
    if body.get("table", table) != table:
        raise ValueError("it names another table")
    kind = events.KINDS.get(head.event_type)
    if kind not in _FOLLOWED or (kind is events.Status and body.get("state") not in _STATES):
        return head, None
    match event := _built(kind, _OPTIONAL | body | _UNUSED):
        case events.GameEnded() if event.result not in get_args(Result):
            raise ValueError("that is no result")
        case events.ClockTime():
            values.between(0, 1e7)(event.seconds)
        case events.GameStarted() if not re.fullmatch(r"\d{4}\W\d\d\W\d\d", event.date or ""):
            return head, replace(event, date=None)
        case events.Tags():
            return head, replace(event, tags=_tags(event.tags))
    return head, event


def summary_in(body: dict[str, Any]) -> Summary:
    if isinstance(game := body.get("game"), dict):
        moves = " ".join(map(str, game["moves"])) if type(game.get("moves")) is list else None
        body["game"] = _known(GameSummary, {**game, "moves": moves})
    if isinstance(prompts := body.get("prompts"), list):
        body["prompts"] = [_known(events.Prompt, p) for p in prompts if isinstance(p, dict)]
    summary = _built(Summary, body)
    if not summary.game:
        return summary
    return replace(summary, game=replace(summary.game, tags=_tags(summary.game.tags)))


def _built(kind: type[T], body: dict[str, Any]) -> T:
    return build(kind, _known(kind, body))


def _known(kind: Any, body: dict[str, Any]) -> dict[str, Any]:
    """A newer table may say more."""
    return {each.name: body[each.name] for each in fields(kind) if each.name in body}


def _tags(tags: dict[str, str]) -> dict[str, str]:
    if len(tags) > MAX_TAGS or not all(re.fullmatch(r"[A-Z][A-Za-z0-9_]{0,40}", k) for k in tags):
        raise ValueError("those are no PGN tags")
    return {name: one_line(text[:255]) for name, text in tags.items()}
