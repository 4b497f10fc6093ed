"""Cards and rolls as a line of text."""

from collections.abc import Mapping
from typing import Any

from edge.events import Cards, Roll


def cards_line(event: Cards) -> str:
    if event.dealer is None or not event.cards:
        return " ".join(map(card_word, event.cards)) or "no cards"
    hands = zip(event.hands or (), event.advice or (), strict=True)
    players = (f"{_hand(hand)}{_verdict(hand, advice)}" for hand, advice in hands)
    return " | ".join([f"dealer {_hand(event.dealer)}", *players])


def roll_line(event: Roll) -> str:
    return f"{' '.join(map(die_word, event.dice))} = {event.total}" if event.dice else "no dice"


def _hand(hand: Mapping[str, Any]) -> str:
    total = f"{'soft ' * hand['soft']}{hand['total']}{', bust' * hand['bust']}"
    worth = "blackjack" if hand["blackjack"] else total
    return f"{' '.join(hand['cards']) or '-'} ({worth}{'?' * (not hand['sure'])})"


def _verdict(hand: Mapping[str, Any], advice: Mapping[str, Any] | None) -> str:
    if advice:
        return ": " + ", ".join(f"{choice} {worth:+.2f}" for choice, worth in advice["ev"].items())
    return f": {hand['outcome']}" if hand["outcome"] else ""


def card_word(card: Mapping[str, Any]) -> str:
    return f"{card['card']}{'?' * (not card['sure'])}"


def die_word(die: Mapping[str, Any]) -> str:
    if die["value"] is None:
        return f"{die['type']}:{'cocked' if die['cocked'] else 'unreadable'}"
    return f"{die['type']}:{die['value']:0{1 + die['percentile']}}{'?' * (not die['sure'])}"
