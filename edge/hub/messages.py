"""What tables publish, checked. Only what the hub needs must be there. Raises ValueError."""

import re
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, NamedTuple, cast, get_args

import chess

from edge import events, values
from edge.commands import Result, Tag, one_line
from edge.shapes import build, json_object

MAX_BYTES = 100_000
MAX_TAGS = 40

_FOLLOWED = (
    *(events.GameStarted, events.GameResumed, events.GameEnded, events.PositionSet, events.Tags),
    *(events.Move, events.Correction, events.Takeback, events.ClockTime),
    *(events.IllegalPosition, events.Status, events.Prompt, events.PromptClosed),
)
_UNUSED = {"san": "", "confidence": 1.0, "order_unknown": False, "start": "standard"}
_UNUSED |= {"squares": (), "placement": ""}
_OPTIONAL = {"fen": "", "variant": "standard", "reason": "", "message": "", "choices": ()}
_DATE = r"[0-9]{4}[-.][0-9]{2}[-.][0-9]{2}"
_STATES = get_args(events.Status.__annotations__["state"])


class Head(NamedTuple):
    seq: int | None
    t: float | None


@dataclass(frozen=True)
class GameSummary:
    game_id: Tag
    moves: str  # one text is checked many times faster than a list
    start_fen: str = chess.STARTING_FEN
    variant: Literal["standard", "chess960"] = "standard"
    part: int = 1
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
    if (body := json_object(payload)) is None:
        raise ValueError("it is no JSON object")
    return body


def event_in(payload: bytes, table: str) -> tuple[Head, events.Event | None]:
    """With no event if it is of no use to the hub."""
    body = object_in(payload)
    head, kind = _head(body, table), events.KINDS.get(body["event_type"])
    if kind not in _FOLLOWED or (kind is events.Status and body.get("state") not in _STATES):
        return head, None
    match event := _built(kind, _OPTIONAL | body | _UNUSED):
        case events.GameEnded() if event.result not in get_args(Result):
            raise ValueError("that is no result")
        case events.ClockTime():
            values.between(0, 1e7)(event.seconds)
        case events.GameStarted() if not re.fullmatch(_DATE, event.date or ""):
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


def _head(body: dict[str, Any], table: str) -> Head:
    seq, t = head = Head(body.get("seq"), body.get("t"))
    if body.get("table", table) != table:
        raise ValueError("it names another table")
    if type(body.get("event_type")) is not str or body.get("schema", 1) != events.SCHEMA:
        raise ValueError(f"it is no event of schema {events.SCHEMA}")
    if not (seq is None or type(seq) is int):
        raise ValueError("seq must be a whole number")
    if not (t is None or (type(t) in (int, float) and 0 <= t <= 1e11)):
        raise ValueError("t must be a number of seconds")
    values.tag(str(body.get("game_id")))
    return head


def _built[T](kind: type[T], body: dict[str, Any]) -> T:
    """A move as a table sends it needs none of `build`'s care, which costs more than the move."""
    known, types = _known(kind, body), _types(cast(Any, kind))
    if known.keys() == types.keys() and all(type(known[key]) is types[key] for key in known):
        return kind(**known)
    return build(kind, known)


@cache
def _types(kind: Any) -> dict[str, Any]:
    return {each.name: each.type for each in fields(kind)}


def _known(kind: Any, body: dict[str, Any]) -> dict[str, Any]:
    """A newer table may say more."""
    return {name: body[name] for name in _types(kind) if name in body}


def _tags(tags: dict[str, str]) -> dict[str, str]:
    if len(tags) > MAX_TAGS or not all(re.fullmatch(r"[A-Z][A-Za-z0-9_]{0,40}", k) for k in tags):
        raise ValueError("those are no PGN tags")
    return {name: one_line(text[:255]) for name, text in tags.items()}
