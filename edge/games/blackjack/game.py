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
        self._pairs: dict[frozenset[str], int] = {}  # and in how many hands such cards then lay
        self._split: set[str] = set()
        self._judgement = judged([], [], rules)

    def resume(self, state: State) -> list[Event]:
        if isinstance(last := state.shown, Cards) and last.round:
            self._round = last.round - bool(last.cards)
        return super().resume(state)

    def _told(self, before: Sequence[SeenCard], cards: Sequence[SeenCard]) -> list[Event]:
        event = cards_event(before, cards)
        dealer, hands = hands_in(cards, self._rules)
        if len(event.taken) == len(before):  # the table was cleared, if only between two looks
            self._round, self._split = self._round + bool(cards), set()
            self._pairs = {}
        self._note_splits(hands)
        judgement = judged(dealer, hands, self._rules, self._split)
        is_new = bool(event.dealt or event.taken) or _gist(judgement) != _gist(self._judgement)
        self._judgement = judgement
        return [replace(event, round=self._round, **judgement)] * is_new

    def _note_splits(self, hands: Sequence[Hand]) -> None:
        """One of a pair may be out of sight for a while on its way."""
        for names, holders in self._pairs.items():
            if _holders(hands, names) > holders:
                self._split |= names
        for hand in hands:
            names = frozenset(card.card for card in hand)
            self._pairs = {pair: n for pair, n in self._pairs.items() if not pair < names}
            if len(hand) == 2 and value_of(hand[0]) == value_of(hand[1]):
                self._pairs[names] = _holders(hands, names)


def _holders(hands: Sequence[Hand], names: frozenset[str]) -> int:
    return sum(any(card.card in names for card in hand) for hand in hands)


def _gist(judgement: dict[str, Any]) -> object:
    """Without the order of the cards in a hand."""
    hands = (judgement["dealer"], *judgement["hands"])
    return [(sorted(hand["cards"]), hand["sure"]) for hand in hands]
