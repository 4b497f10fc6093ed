"""The tables and the round, kept in step with the store and with what the public gets."""

import json
import logging
from collections.abc import Iterable
from threading import RLock

from edge import values
from edge.hub.delay import Delay
from edge.hub.game import Game
from edge.hub.round import GameKey, Round
from edge.hub.store import Store, packed, unpacked
from edge.hub.table import Table
from edge.public.board import Board
from edge.public.score import Score

MAX_TABLES = 2000

_log = logging.getLogger(__name__)


class Hall:
    """Hold `lock` to touch its tables or its round."""

    def __init__(self, store: Store, delay: Delay) -> None:
        self._store, self._delay = store, delay
        self.lock, self.version = RLock(), 0
        self.problems: dict[str, str] = {}  # by what each is about
        self.tables = {name: Table(name) for name, _ in store.all("table")}
        stored = store.one("round")
        self.round = Round.from_dict(stored) if stored else Round("1", (), False, has_begun=False)
        self._states: dict[str, bytes] = {}
        self._changed: dict[GameKey, Game] = {}  # in the order of their changes
        self._keys: list[str] | None = None
        self._is_round_changed = self._is_news = True
        games = [(json.loads(key)[0], unpacked(value)) for key, value in store.all("game")]
        for name, (order, seq, score) in sorted(games, key=lambda each: each[1][0]):
            game = Game(Score.from_dict(score), seq, order)
            game.stored = game.score
            self.tables[name].games[game.score.id] = self._changed[name, game.score.id] = game

    def take_event(self, name: str, payload: bytes) -> None:
        """A move is stored on return, so the broker may then forget it."""
        with self.lock:
            if (table := self._table(name)) and (game := table.take_event(payload)):
                self._changed[name, game.score.id] = game
                if game.is_urgent and not self._store.trouble:
                    self._keep((name, game.score.id), game)
                    self._store.flush()

    def take_state(self, name: str, payload: bytes) -> None:
        """It waits for the next tick: by then, the events that it overtook have mostly come."""
        with self.lock:
            if payload and self._table(name):
                self._states[name] = payload

    def take_availability(self, name: str, payload: bytes) -> None:
        with self.lock:
            if payload and (table := self._table(name)):
                table.is_online = payload == b"online"

    def report(self, about: str, trouble: str, fine: str = "") -> None:
        with self.lock:
            if self.problems.get(about) != trouble and (trouble or fine):
                _log.log(logging.WARNING if trouble else logging.INFO, "%s", trouble or fine)
            self._is_news |= self.problems.get(about, "") != trouble
            self.problems[about] = trouble

    def rearrange(self, round_: Round) -> None:
        """After any change to the round."""
        self.round, self._is_round_changed = round_, True
        self._changed |= self._games()
        self.tick()

    def forget(self, table: Table) -> None:
        for game_id in table.games:
            self._drop((table.name, game_id))
        self._store.put("table", None, table.name)
        self._states.pop(table.name, None)
        del self.tables[table.name]
        self._is_news = True

    def tick(self) -> None:
        with self.lock:
            while self._states:
                self._mend(*self._states.popitem())
            for key, game in self._changed.items():
                self._keep(key, game)
            self._admit()
            if self._is_round_changed or self._changed:
                self._publish()
            self._delay.release()
            self._store.flush()
            self.report("store", self._store.trouble)
            self.version += self._is_news
            self._is_news = False

    def scores(self) -> dict[GameKey, Score]:
        return {key: game.score for key, game in self._games().items()}

    def numbers(self) -> list[int]:
        return sorted({*self.round.paired, *self.round.numbers.values(), *self.round.results})

    def boards(self, numbers: Iterable[int]) -> list[Board]:
        games, boards = self.round.games, []
        for number in numbers:
            name, game_id = games.get(number, (None, ""))
            score = self.tables[name].games[game_id].score if name else Score("")
            boards.append(self.round.board(number, name, score))
        return boards

    def _games(self) -> dict[GameKey, Game]:
        return {(t.name, id_): game for t in self.tables.values() for id_, game in t.games.items()}

    def _table(self, name: str) -> Table | None:
        if name not in self.tables:
            try:
                values.name(name)
            except ValueError:
                return None
            if len(self.tables) >= MAX_TABLES:
                self.report("tables", f"Tables beyond the first {MAX_TABLES} are left out.")
                return None
            self.tables[name] = Table(name)
            self._store.put("table", b"", name)
        self._is_news = True
        return self.tables[name]

    def _mend(self, name: str, payload: bytes) -> None:
        table, round_ = self.tables[name], self.round
        known = set(table.games)
        if game := table.take_state(payload):
            # It may be last week's, and must not appear under today's names.
            is_old = game.score.id not in known and game.score.result is not None
            if is_old and (round_.pairings or round_.is_directed):
                round_.warm_ups.add((name, game.score.id))
                self._is_round_changed = True
            self._changed[name, game.score.id] = game

    def _keep(self, key: GameKey, game: Game) -> None:
        if game.is_urgent or game.score is not game.stored:
            record = packed([game.order, game.seq, vars(game.score)])
            self._store.put("game", record, json.dumps(key))
        game.is_urgent, game.stored = False, game.score

    def _drop(self, key: GameKey) -> None:
        self._store.put("game", None, json.dumps(key))
        self._changed.pop(key, None)
        self.round.warm_ups.discard(key)

    def _admit(self) -> None:
        round_ = self.round
        before = dict(round_.numbers), len(round_.warm_ups)
        outside = [key for key in self._changed if key not in round_.numbers]
        scores = self.scores() if outside else {}
        for key in outside:
            if scores[key].is_blank:
                round_.warm_ups.discard(key)
            elif round_.is_open and key not in round_.warm_ups:
                round_.admit(key, scores, list(self.tables))
        for name in {name for name, _ in outside}:
            for game_id in self.tables[name].forget_old_games(round_.numbers):
                self._drop((name, game_id))
        if before != (round_.numbers, len(round_.warm_ups)):
            self._store.put("round", packed(round_.to_dict()))

    def _publish(self) -> None:
        round_, numbers = self.round, self.numbers()
        keys = list(map(round_.key, numbers))
        if self._is_round_changed:
            self._store.put("round", packed(round_.to_dict()))
        else:
            numbers = [round_.numbers[key] for key in self._changed if key in round_.numbers]
        if numbers or keys != self._keys:
            self._delay.hold(self.boards(numbers), None if keys == self._keys else keys)
        self._keys, self._changed, self._is_round_changed, self._is_news = keys, {}, False, True
