"""What comes back from people and links."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, dataclass_transform
from unicodedata import category

from edge import values
from edge.events import Commanded, GameName
from edge.games.tiny_towns.cards import by_colour, piece_named
from edge.games.tiny_towns.settings import Facts, TownId, fact_named
from edge.games.tiny_towns.squares import square_named

KINDS: dict[str, type["Command"]] = {}

Fen = Annotated[str, values.fen]
Tag = Annotated[str, values.tag]
Colour = Literal["white", "black", "random"]
Result = Literal["1-0", "0-1", "1/2-1/2", "*"]


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True, kw_only=True)
class Command:
    """Every subclass is a frozen dataclass."""

    name: ClassVar[str]
    game_id: str | None = None  # if given, it is refused once another game has begun

    def __init_subclass__(cls) -> None:
        KINDS[cls.name] = dataclass(frozen=True)(cls)

    def as_event(self) -> Commanded:
        given = {key: value for key, value in vars(self).items() if value is not None}
        return Commanded(self.name, given)


class NewGame(Command):
    name = "new_game"
    fen: Fen | None = None
    from_board: bool = False


class SetPosition(Command):
    name = "set_position"
    fen: Fen


class Correct(Command):
    """Either all the moves, or one move in place of a ply."""

    name = "correct"
    moves: tuple[str, ...] | None = None
    ply: int | None = None
    move: str | None = None

    def __post_init__(self) -> None:
        if (self.moves is None) == (self.move is None):
            raise ValueError("give either moves, or move and perhaps its ply")


class TakeBack(Command):
    name = "take_back"
    plies: int = 1


class SetResult(Command):
    name = "result"
    result: Result
    reason: Tag = "the result was entered"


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


class SetCorners(Command):
    name = "set_corners"
    corners: Annotated[tuple[float, ...], values.corners]


class Answer(Command):
    """With no id, it answers the newest prompt."""

    name = "answer"
    choice: str
    id: str | None = None


class Play(Command):
    name = "play"
    colour: Colour | None = None
    against: Literal["anyone", "ai"] | None = None
    join: str | None = None  # the id of an online game that is open


class OpponentMove(Command):
    name = "opponent_move"
    move: str
    ply: int | None = None


class Resign(Command):
    name = "resign"


class OfferDraw(Command):
    name = "offer_draw"


class AskTakeBack(Command):
    name = "ask_take_back"


class Go(Command):
    name = "go"


class Stop(Command):
    name = "stop"


class ResetBoard(Command):
    name = "reset_board"


class SetGraveyard(Command):
    """What one slot holds. With no slot, they are all empty."""

    name = "graveyard"
    slot: str | None = None
    piece: Annotated[str, values.piece] | None = None

    def __post_init__(self) -> None:
        if self.piece and not self.slot:
            raise ValueError("slot is missing")


class ChooseGame(Command):
    name = "choose_game"
    game: GameName


class SetTownCards(Command):
    name = "town_cards"
    cards: Annotated[tuple[str, ...], by_colour]


class SetTownFacts(Command, Facts):
    name = "town_facts"
    town: TownId
    forget: tuple[Annotated[str, fact_named], ...] = ()


class MendSquare(Command):
    """With no piece, the camera's reading holds again."""

    name = "mend_square"
    town: TownId
    square: Annotated[str, square_named]
    piece: Annotated[str, piece_named] | None = None


class RemoveTown(Command):
    name = "remove_town"
    town: TownId


def one_line(text: str) -> str:
    """Fit for a PGN tag, which holds no line break or other control character."""
    return " ".join("".join(" " if category(c) in ("Cc", "Cs") else c for c in text).split()) or "?"
