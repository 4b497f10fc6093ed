"""A table's released games as numbered boards."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import RLock
from typing import Literal

from edge import events, storage
from edge.events import Cards, Entry, Event, GameChosen, GameEvent, GameName, Roll
from edge.games.tiny_towns.cards import LEGEND
from edge.games.tiny_towns.ranking import ranked
from edge.log import EventLog
from edge.public.board import Board
from edge.public.score import Score
from edge.public.showcase import Showcase
from edge.state import State

SHOWN = 20
REMEMBERED = 500

_OF_TOWNS = events.Town, events.TownRemoved, events.TownsCleared

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ledger:
    """What the log cannot tell about the latest games."""

    numbers: dict[str, int] = field(default_factory=dict)
    imported: tuple[str, ...] = ()
    format: Literal[1] = 1


class Games:
    def __init__(self, log: EventLog, seq: int, path: Path | None, playing: GameName) -> None:
        """Events up to `seq` are released already. With no `path`, the ledger is not kept."""
        self._log, self._seq, self._path = log, seq, path
        self.ledger = (path and storage.load(Ledger, path)) or Ledger()
        self.showcase = Showcase()
        self._latest = Score("")
        self._lock = RLock()
        self._towns = State(towns=_released_towns(log, seq))
        self._preview(GameChosen(playing))

    def show_earlier(self) -> None:
        self.showcase.show(filter(None, map(self.board, self._shown())))

    def take(self, batch: list[Entry]) -> None:
        changed: dict[str, Score] = {}
        with self._lock:
            for entry in batch:
                if isinstance(event := entry.event, GameEvent):
                    score = self._score(event.game_id).after(event, entry.t)
                    self._latest = changed[score.id] = score
                    if not score.is_blank and score.id not in self.ledger.numbers:
                        self._number(score.id)
                elif isinstance(event, _OF_TOWNS):
                    self._towns = self._towns.after(entry)
                self._preview(event)
                self._seq = entry.seq
        self.showcase.show(filter(None, map(self._board, changed.values())), self._shown())

    def board(self, game_id: str) -> Board | None:
        """None if it was only set up, or has been deleted."""
        with self._lock:
            return self._board(self._score(game_id))

    def note_import(self, game_id: str) -> None:
        with self._lock:
            self._keep(
                replace(self.ledger, imported=(*self.ledger.imported, game_id)[-REMEMBERED:])
            )

    def _preview(self, event: Event) -> None:
        """The wall also shows cards, dice, towns, and a board that waits for its first move."""
        view, score = {"table": self._log.table, "board": None, "game": None}, self._latest
        match event:
            case _ if isinstance(event, _OF_TOWNS) or event == GameChosen("tiny-towns"):
                towns = {"towns": ranked(self._towns.towns.values()), "legend": LEGEND}
                self.showcase.preview({**view, "playing": "tiny-towns", **towns})
            case GameChosen():
                view |= {"playing": event.game}
                self.showcase.preview(None if event.game == "chess" else view)
            case Cards():
                self.showcase.preview({**view, "playing": "cards", "cards": vars(event)})
            case Roll():
                self.showcase.preview({**view, "playing": "dice", "roll": vars(event)})
            case GameEvent():
                is_waiting = score.id not in self.ledger.numbers and not score.result
                self.showcase.preview({**view, "game": score.summary()} if is_waiting else None)

    def _shown(self) -> list[str]:
        return list(self.ledger.numbers)[-SHOWN:]

    def _score(self, game_id: str) -> Score:
        if game_id == self._latest.id:
            return self._latest
        score = Score(game_id)
        for entry in self._log.game(game_id):
            if entry.seq <= self._seq:
                score = score.after(entry.event, entry.t)
        return score

    def _board(self, score: Score) -> Board | None:
        number, table = self.ledger.numbers.get(score.id), self._log.table
        if not number or score.first_tags is None:
            return None

        def tags(given: Mapping[str, str]) -> dict[str, str]:
            # The site keeps games apart even if their numbers start again, or tables share a round.
            place = f"{given.get('Round', '?').strip('?') or 1}.{number}"
            return {"Site": f"{table}, {score.id}", **given, "Round": place}

        return Board(score.id, table, number, score, tags(score.tags), tags(score.first_tags))

    def _number(self, game_id: str) -> None:
        numbers = dict(list(self.ledger.numbers.items())[-REMEMBERED:])
        numbers[game_id] = max(numbers.values(), default=0) + 1
        self._keep(replace(self.ledger, numbers=numbers))

    def _keep(self, ledger: Ledger) -> None:
        self.ledger = ledger
        try:
            if self._path:
                storage.save(ledger, self._path)
        except OSError as error:
            _log.warning("cannot save %s: %s", self._path, error.strerror)


def _released_towns(log: EventLog, seq: int) -> dict[int, events.Town]:
    """Those that an earlier run left, less any whose latest event is still held back."""
    towns = dict(log.state.towns)
    while towns and (held := log.after(seq)):
        seq = held[-1].seq
        for entry in held:
            if isinstance(entry.event, events.Town):
                towns.pop(entry.event.id, None)
    return towns
