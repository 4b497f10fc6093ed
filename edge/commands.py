"""What comes back from people and links, and the one queue that takes it to the frame loop."""

import json
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from queue import Full, Queue
from typing import Annotated, ClassVar, Literal
from unicodedata import category

from edge import values
from edge.errors import CommandError
from edge.events import Commanded, GameName
from edge.shapes import build, nearest

MAX_WAITING = 32
MAX_BYTES = 16_000

KINDS: dict[str, type["Command"]] = {}

Fen = Annotated[str, values.fen]
Tag = Annotated[str, values.tag]
Colour = Literal["white", "black", "random"]
Result = Literal["1-0", "0-1", "1/2-1/2", "*"]


@dataclass(frozen=True, kw_only=True)
class Command:
    name: ClassVar[str]
    game_id: str | None = None  # if given, it is refused once another game has begun

    def __init_subclass__(cls) -> None:
        KINDS[cls.name] = cls

    def as_event(self) -> Commanded:
        given = {key: value for key, value in vars(self).items() if value is not None}
        return Commanded(self.name, given)


@dataclass(frozen=True)
class NewGame(Command):
    name = "new_game"
    fen: Fen | None = None
    from_board: bool = False


@dataclass(frozen=True)
class SetPosition(Command):
    name = "set_position"
    fen: Fen


@dataclass(frozen=True)
class Correct(Command):
    """Either all the moves, or one move in place of a ply."""

    name = "correct"
    moves: tuple[str, ...] | None = None
    ply: int | None = None
    move: str | None = None

    def __post_init__(self) -> None:
        if (self.moves is None) == (self.move is None):
            raise ValueError("give either moves, or move and perhaps its ply")


@dataclass(frozen=True)
class TakeBack(Command):
    name = "take_back"
    plies: int = 1


@dataclass(frozen=True)
class SetResult(Command):
    name = "result"
    result: Result
    reason: Tag = "the result was entered"


@dataclass(frozen=True)
class SetPlayers(Command):
    name = "players"
    white: Tag | None = None
    black: Tag | None = None
    event: Tag | None = None
    site: Tag | None = None
    round: Tag | None = None

    @property
    def tags(self) -> dict[str, str]:
        given = self.as_event().arguments.items()
        return {key.title(): one_line(text) for key, text in given if key != "game_id"}


@dataclass(frozen=True)
class SetCorners(Command):
    name = "set_corners"
    corners: Annotated[tuple[float, ...], values.corners]


@dataclass(frozen=True)
class Answer(Command):
    """With no id, it answers the newest prompt."""

    name = "answer"
    choice: str
    id: str | None = None


@dataclass(frozen=True)
class Play(Command):
    name = "play"
    colour: Colour | None = None
    against: Literal["anyone", "ai"] | None = None
    join: str | None = None  # the id of an online game that is open


@dataclass(frozen=True)
class OpponentMove(Command):
    name = "opponent_move"
    move: str
    ply: int | None = None


@dataclass(frozen=True)
class Resign(Command):
    name = "resign"


@dataclass(frozen=True)
class OfferDraw(Command):
    name = "offer_draw"


@dataclass(frozen=True)
class AskTakeBack(Command):
    name = "ask_take_back"


@dataclass(frozen=True)
class Go(Command):
    name = "go"


@dataclass(frozen=True)
class Stop(Command):
    name = "stop"


@dataclass(frozen=True)
class ResetBoard(Command):
    name = "reset_board"


@dataclass(frozen=True)
class SetGraveyard(Command):
    """What one slot holds. With no slot, they are all empty."""

    name = "graveyard"
    slot: str | None = None
    piece: Annotated[str, values.piece] | None = None

    def __post_init__(self) -> None:
        if self.piece and not self.slot:
            raise ValueError("slot is missing")


@dataclass(frozen=True)
class ChooseGame(Command):
    name = "choose_game"
    game: GameName


def one_line(text: str) -> str:
    """Fit for a PGN tag, which holds no line break or other control character."""
    return " ".join("".join(" " if category(c) in ("Cc", "Cs") else c for c in text).split()) or "?"


def arguments_in(payload: bytes | bytearray) -> dict[str, object]:
    if len(payload) > MAX_BYTES:
        raise CommandError(f"a command holds at most {MAX_BYTES} bytes")
    try:
        arguments = json.loads(payload or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise CommandError("give the arguments as one JSON object, or nothing")
    return arguments


def parse(name: str, arguments: object) -> Command:
    if name not in KINDS:
        raise CommandError(f"there is no command {name[:40]!r}; {nearest(name[:40], KINDS)}")
    try:
        return build(KINDS[name], arguments)
    except ValueError as error:
        raise CommandError(str(error)[:400]) from error


class Inbox:
    def __init__(self) -> None:
        self._waiting: Queue[tuple[Command, Future[None]]] = Queue(MAX_WAITING)

    def submit(self, command: Command) -> Future[None]:
        """The outcome is known once its events are in the log. It fails with CommandError."""
        outcome: Future[None] = Future()
        try:
            self._waiting.put_nowait((command, outcome))
        except Full:
            outcome.set_exception(CommandError(f"{MAX_WAITING} commands are waiting; slow down"))
        return outcome

    def take(self) -> Iterator[tuple[Command, Future[None]]]:
        for _ in range(self._waiting.qsize()):
            command, outcome = self._waiting.get_nowait()
            if outcome.set_running_or_notify_cancel():
                yield command, outcome
