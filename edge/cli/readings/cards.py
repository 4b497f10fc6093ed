"""A photo of cards, or of a round of blackjack."""

from dataclasses import replace
from functools import partial

from edge.arrays import Picture
from edge.cli.readings import Reader, Reading
from edge.config import Config
from edge.games.blackjack.hands import hands_in, judged
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.cards.game import cards_event
from edge.games.cards.reader import CardReader
from edge.games.words import cards_line
from edge.vision.captions import captioned


def reader(config: Config) -> Reader:
    return partial(_cards, CardReader(), config.blackjack if config.game == "blackjack" else None)


def _cards(reader: CardReader, rules: BlackjackSettings | None, picture: Picture) -> Reading:
    cards = reader.read(picture)
    judgement = judged(*hands_in(cards, rules), rules) if rules else {}
    return Reading(
        {"cards": [card.to_json() for card in cards], **judgement},
        cards_line(replace(cards_event((), cards), **judgement)),
        [card.card for card in cards if not card.sure],
        partial(captioned, picture, [(str(card), card.box, card.sure) for card in cards]),
    )
