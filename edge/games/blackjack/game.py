"""Blackjack on a live table: the cards, and what the round remembers of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from edge.events import Cards, Event
from edge.games.blackjack.hands import Hand, hands_in, judged, value_of
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.cards.game import CardsGame, cards_event
from edge.games.cards.reader import SeenCard
from edge.state import State


class BlackjackGame(CardsGame):
    def __init__(self, rules: BlackjackSettings) -> None:
        super().__init__()
        self._rules, self._round = rules, 0
        self._hands: list[Hand] = []
        self._split: set[str] = set()
        self._judgement = judged([], [], rules)

    def resume(self, state: State) -> list[Event]:
        if isinstance(last := state.shown, Cards) and last.round:
            self._round = last.round - bool(last.cards and not self._cards)
        return super().resume(state)

    def _told(self, before: Sequence[SeenCard], cards: Sequence[SeenCard]) -> list[Event]:
        event = cards_event(before, cards)
        dealer, hands = hands_in(cards, self._rules)
        if len(event.taken) == len(before):  # the table was cleared, if only between two looks
            self._round, self._split = self._round + bool(cards), set()
        else:
            self._note_splits(hands)
        judgement = judged(dealer, hands, self._rules, self._split)
        is_new = bool(event.dealt or event.taken) or _gist(judgement) != _gist(self._judgement)
        self._hands, self._judgement = hands, judgement
        return [replace(event, round=self._round, **judgement)] * is_new

    def _note_splits(self, hands: Sequence[Hand]) -> None:
        for pair in self._hands:
            if len(pair) == 2 and value_of(pair[0]) == value_of(pair[1]):
                names = {card.card for card in pair}
                if _holders(hands, names) > _holders(self._hands, names):
                    self._split |= names


def _holders(hands: Sequence[Hand], names: set[str]) -> int:
    return sum(any(card.card in names for card in hand) for hand in hands)


def _gist(judgement: dict[str, Any]) -> object:
    """Without the order of the cards in a hand."""
    hands = (judgement["dealer"], *judgement["hands"])
    return [(sorted(hand["cards"]), hand["sure"]) for hand in hands]
