"""What `tablesight read` says and draws of a photo, for each game."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import chess

from edge.arrays import Picture
from edge.cli.settings import rules_in
from edge.errors import UsageError
from edge.events import Roll
from edge.games.blackjack.hands import hands_in, judged
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.cards.game import cards_event
from edge.games.cards.reader import CardReader, SeenCard
from edge.games.chess.annotate import annotated
from edge.games.chess.photo import PhotoReader
from edge.games.dice.reader import DiceReader, SeenDie
from edge.games.words import cards_line, roll_line
from edge.vision.captions import captioned


@dataclass(frozen=True)
class Reading:
    fields: dict[str, Any]
    line: str
    unsure: list[str]
    drawn: Callable[[], Picture]


def _chess(reader: PhotoReader, picture: Picture) -> Reading:
    photo = reader.read(picture)
    unsure = [chess.square_name(square) for square in photo.uncertain]
    drawn = partial(annotated, photo, photo.uncertain)
    return Reading(photo.to_json(), photo.board.board_fen(), unsure, drawn)


def _drawing(picture: Picture, things: Sequence[SeenCard | SeenDie]) -> Callable[[], Picture]:
    return partial(captioned, picture, [(str(each), each.box, each.sure) for each in things])


def cards_reading(reader: CardReader, picture: Picture) -> Reading:
    return _cards(picture, reader.read(picture))


def _cards(picture: Picture, cards: Sequence[SeenCard]) -> Reading:
    return Reading(
        {"cards": [card.to_json() for card in cards]},
        cards_line(cards_event((), cards)),
        [card.card for card in cards if not card.sure],
        _drawing(picture, cards),
    )


def blackjack_reading(reader: CardReader, rules: BlackjackSettings, picture: Picture) -> Reading:
    cards = reader.read(picture)
    judgement = judged(*hands_in(cards, rules), rules)
    plain = _cards(picture, cards)
    line = cards_line(replace(cards_event((), cards), **judgement))
    return replace(plain, fields=plain.fields | judgement, line=line)


def dice_reading(reader: DiceReader, picture: Picture) -> Reading:
    dice = reader.read(picture)
    roll = Roll(tuple(die.to_json() for die in dice), sum(die.value or 0 for die in dice))
    return Reading(
        vars(roll),
        roll_line(roll),
        [str(die).rstrip("?") for die in dice if not die.sure],
        _drawing(picture, dice),
    )


def reader_for(options: Namespace) -> Callable[[Picture], Reading]:
    if options.corners and options.game not in (None, "chess"):
        raise UsageError(f"--corners marks a chess board, and has no use for {options.game}")
    if options.game == "blackjack":
        return partial(blackjack_reading, CardReader(), rules_in(options))
    if options.game == "cards":
        return partial(cards_reading, CardReader())
    if options.game == "dice":
        return partial(dice_reading, DiceReader())
    return partial(_chess, PhotoReader(options.corners))
