"""Cards on a live table: an event when one is dealt or taken away, and none for a passing hand."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from edge.arrays import Mask
from edge.capture.source import Frame
from edge.events import Cards, Event, Status
from edge.games.cards.reader import CardReader, SeenCard
from edge.games.watcher import Watcher
from edge.state import State
from edge.vision.tabletop import Tabletop, area, is_under

REST_S = 0.2
PATIENCE_S = 1.5  # someone may never keep still
SECOND_LOOKS = 3  # at a still table, while a card is unsure
UNTOUCHED = 0.12  # of a card's box that may have changed
SAME_PLACE = 0.6  # of two boxes' union


class CardsGame(Watcher):
    watching = Status("recording", "Watching for cards.")

    def __init__(self) -> None:
        super().__init__()
        self._reader, self._looked_t = CardReader(), -PATIENCE_S
        self._cards: list[SeenCard] = []
        self._is_unread, self._is_in_doubt, self._second_looks = True, False, 0

    def resume(self, state: State) -> list[Event]:
        """The cards that an earlier run saw are told again, if they are still there."""
        last = state.shown if isinstance(state.shown, Cards) else None
        taken = tuple(card["card"] for card in last.cards) if last else ()
        return [Cards((), (), taken)] * bool(taken)

    def _step(self, frame: Frame, table: Tabletop, is_last: bool) -> list[Event]:
        is_still = is_last or frame.t - table.moved_t >= REST_S
        waited, has_news = frame.t - self._looked_t, table.news.any()
        if has_news:
            is_due = is_still or waited >= PATIENCE_S
        elif is_still and self._second_looks and self._is_in_doubt:
            is_due = waited >= REST_S
        else:
            is_due, self._looked_t = False, frame.t  # patience runs from the next change
        if not is_due:
            return []
        self._looked_t = frame.t
        self._second_looks = SECOND_LOOKS if has_news else self._second_looks - 1
        before = self._cards
        self._look(frame, table, is_still)
        return self._told(before, self._cards)

    def _look(self, frame: Frame, table: Tabletop, is_still: bool) -> None:
        table.note_look()
        if not (self._is_unread or table.is_new_scene):
            self._cards = self._followed(self._reader.read(frame.picture), table, is_still)
        elif is_still:
            self._cards, self._is_unread = self._reader.read(frame.picture), False
            table.learn()
        self._is_in_doubt = not (is_still and all(card.sure for card in self._cards))

    def _told(self, before: Sequence[SeenCard], cards: Sequence[SeenCard]) -> list[Event]:
        event = cards_event(before, cards)
        is_new = event.dealt or event.taken or _doubts(before) != _doubts(cards)
        return [event] * bool(is_new)

    def _followed(self, seen: list[SeenCard], table: Tabletop, is_still: bool) -> list[SeenCard]:
        """A card stays what it was read as, until its own pixels change with no arm near."""
        old, kept = list(self._cards), list[SeenCard]()
        fresh = [card for card in seen if is_still or not (area([card.box]) & table.moving).any()]
        for is_same in (_is_untouched_as(table), _is_same_card):
            for card in old[:]:
                alike = (each for each in fresh if is_same(card, each))
                if again := max(alike, key=lambda each: _overlap(card, each), default=None):
                    old.remove(card)
                    fresh.remove(again)
                    is_better = again.card == card.card or (again.sure and not card.sure)
                    best = max(card, again, key=lambda each: each.confidence) if is_better else card
                    kept.append(replace(best, box=again.box))
        boxes = [card.box for card in (*self._cards, *seen)]
        arms = table.arms(boxes)
        fresh = [card for card in fresh if card.sure or _is_dealt(card, table, arms)]
        is_new_view = table.is_separate and bool(fresh)  # its ground may have shifted too
        for card in old:
            is_replaced = is_new_view or any(_overlap(card, each) > SAME_PLACE for each in fresh)
            is_hidden = is_under(card.box, arms) and not is_replaced
            kept += [card] * (is_hidden or _lies_under(card, fresh, table))
        table.learn(box for box in boxes if not is_under(box, arms))
        return sorted(kept + fresh, key=lambda card: card.box)


def cards_event(before: Sequence[SeenCard], cards: Sequence[SeenCard]) -> Cards:
    old, new = (Counter(card.card for card in each) for each in (before, cards))
    dealt, taken = tuple((new - old).elements()), tuple((old - new).elements())
    return Cards(tuple(card.to_json() for card in cards), dealt, taken)


def _doubts(cards: Sequence[SeenCard]) -> int:
    return sum(not card.sure for card in cards)


def _overlap(one: SeenCard, other: SeenCard) -> float:
    mine, theirs = area([one.box]), area([other.box])
    return float((mine & theirs).sum() / max(int((mine | theirs).sum()), 1))


def _is_same_card(old: SeenCard, new: SeenCard) -> bool:
    return old.card == new.card


def _is_untouched_as(table: Tabletop) -> Callable[[SeenCard, SeenCard], bool]:
    def is_same(old: SeenCard, new: SeenCard) -> bool:
        is_there = _overlap(old, new) > SAME_PLACE
        return is_there and (old.card == new.card or not table.changed[area([old.box])].any())

    return is_same


def _is_dealt(card: SeenCard, table: Tabletop, arms: Mask) -> bool:
    """A doubtful reading counts only where something has been put down and let go."""
    has_come = table.changed[area([card.box])].mean() > UNTOUCHED
    return bool(has_come and not is_under(card.box, arms))


def _lies_under(card: SeenCard, fresh: Sequence[SeenCard], table: Tabletop) -> bool:
    """Whether all that still shows of it is as it was."""
    whole = area([card.box])
    showing = whole & ~area(each.box for each in fresh)
    is_shown = showing.sum() > UNTOUCHED * whole.sum()
    return bool(is_shown and table.changed[showing].mean() < UNTOUCHED)
