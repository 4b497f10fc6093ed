"""A round: which game stands on which board."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from edge.hub.pairings import Pairing, number_in
from edge.public.board import Board
from edge.public.score import Score

MAX_GAMES_A_TABLE = 50
WARM_UP_PLIES = 20

GameKey = tuple[str, str]  # the table, and its id for the game


@dataclass
class Round:
    name: str
    pairings: tuple[Pairing, ...] = ()
    is_open: bool = True
    is_directed: bool = False  # by an arbiter: one game a table, and only tables that are paired
    has_begun: bool = True
    broadcast_round: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    seats: dict[str, int] = field(default_factory=dict)  # those that the arbiter gave
    numbers: dict[GameKey, int] = field(default_factory=dict)
    results: dict[int, str] = field(default_factory=dict)  # those that the arbiter entered
    warm_ups: set[GameKey] = field(default_factory=set)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        stored["pairings"] = tuple(Pairing(**each) for each in stored["pairings"])
        stored["numbers"] = {tuple(key): number for key, number in stored["numbers"]}
        stored["results"] = dict(stored["results"])
        return cls(**{**stored, "warm_ups": set(map(tuple, stored["warm_ups"]))})

    def to_dict(self) -> dict[str, Any]:
        return asdict(replace(self, pairings=(), numbers={}, warm_ups=set())) | {
            "pairings": list(map(vars, self.pairings)),
            "numbers": list(self.numbers.items()),
            "results": list(self.results.items()),
            "warm_ups": list(self.warm_ups),
        }

    @cached_property
    def paired(self) -> dict[int, Pairing]:
        return {pairing.board: pairing for pairing in self.pairings}

    @property
    def games(self) -> dict[int, GameKey]:
        return {number: key for key, number in self.numbers.items()}

    def home(self, table: str) -> int | None:
        """The board that is meant for this table."""
        if table in self.seats:
            return self.seats[table]
        number = number_in(table)
        meant = self._meant_for.get(table) or self._meant_for.get(number)
        home = meant or (None if number in self.paired else number)
        return None if home in self.seats.values() else home

    def admit(self, key: GameKey, scores: Mapping[GameKey, Score], tables: list[str]) -> None:
        """Gives a board to a game that has its first move, if it belongs to the round."""
        home, games = self.home(key[0]), self.games
        if (
            home in games
            and games[home][0] == key[0]
            and self._gives_way(home, scores[games[home]])
        ):
            self.warm_ups.add(games[home])
            del self.numbers[games.pop(home)]
        played = sum(table == key[0] for table, _ in self.numbers)
        is_stranger = bool(self.pairings) and home not in self.paired
        if played >= MAX_GAMES_A_TABLE or (self.is_directed and (played or is_stranger)):
            return
        if home and home not in games and home not in self.results:
            self.numbers[key] = home
        elif not (self.is_directed and home in self.results):
            self.numbers[key] = self.spare_number(tables)

    def spare_number(self, tables: list[str], held: Iterable[int] = ()) -> int:
        taken = [
            *self.paired,
            *self.numbers.values(),
            *self.results,
            *map(self.home, tables),
            *held,
        ]
        return max(filter(None, taken), default=0) + 1

    def put(self, key: GameKey, number: int) -> None:
        """In place of whatever game stands there."""
        if before := self.games.get(number):
            del self.numbers[before]
            self.warm_ups.add(before)
        self.numbers[key] = number
        self.warm_ups.discard(key)

    def key(self, number: int) -> str:
        return f"{self.id}-{number}"

    def board(self, number: int, table: str | None, score: Score) -> Board:
        pairing = self.paired.get(number)
        named = {k: v for k, v in pairing.tags.items() if v != "?"} if pairing else {}
        named["Round"] = f"{self.name}.{number}"
        tags, first_tags = {**score.tags, **named}, {**(score.first_tags or {}), **named}
        if result := self.results.get(number):
            score = replace(score, result=result, reason="the arbiter entered the result")
        # A paired board is pushed before its game begins, so the table adds nothing to it there.
        frozen = named if pairing else first_tags
        return Board(self.key(number), table, number, score, tags, frozen, self.broadcast_round)

    def _gives_way(self, number: int, score: Score) -> bool:
        """To its table's next game. A longer one may be real, and only lack its result."""
        plies = sum(part.skipped + len(part.plies) for part in score.parts)
        has_result = number in self.results or score.result not in (None, "*")
        is_warm_up = number in self.paired and plies < WARM_UP_PLIES and not has_result
        return score.is_blank or (is_warm_up and not self.is_directed)

    @cached_property
    def _meant_for(self) -> dict[str | int | None, int]:
        """By a table's name, or by the number that ends it."""
        meant: dict[str | int | None, int] = {}
        sites = [pairing.tags.get("Site") for pairing in self.pairings]
        are_tables = len(set(sites)) == len(sites)
        for pairing, site in zip(self.pairings, sites, strict=True):
            table = pairing.table or str(pairing.board)
            meant[int(table) if table.isdecimal() else table] = pairing.board
            if site and are_tables:
                meant.setdefault(site, pairing.board)
        return meant
