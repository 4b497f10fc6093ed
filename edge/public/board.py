"""One board of a broadcast, which is always exactly one game in PGN."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import chess

from edge.public.score import Part, Score

_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
}
_OF_THE_GAME = ("Result", "FEN", "SetUp", "Variant", "GameId")


@dataclass(frozen=True)
class Board:
    key: str  # the GameId tag
    table: str | None
    number: int
    score: Score
    tags: Mapping[str, str]
    frozen_tags: Mapping[str, str]  # a server takes a game with other names for another game
    broadcast_round: str | None = None  # if it is not the one in the config

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(**{**stored, "score": Score.from_dict(stored["score"])})

    def to_dict(self) -> dict[str, Any]:
        stored = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {**stored, "score": vars(self.score)}

    @cached_property
    def view(self) -> dict[str, Any]:
        game = {**self.score.summary(), "tags": self.tags}
        return {"table": self.table, "board": self.number, "game": game}

    @cached_property
    def pgn(self) -> str:
        return self._written(self.tags)

    @cached_property
    def frozen_pgn(self) -> str:
        return self.pgn if self.frozen_tags == self.tags else self._written(self.frozen_tags)

    def _written(self, tags: Mapping[str, str]) -> str:
        """PGN cannot jump to a position, so later parts are comments after the first."""
        score, result = self.score, self.score.result or "*"
        start = next((at for at, part in enumerate(score.parts) if part.plies), -1)
        first, *later = score.parts[start:]
        head = _ROSTER | ({"Date": score.date.replace("-", ".")} if score.date else {})
        head |= {"Result": result} | {k: v for k, v in tags.items() if k not in _OF_THE_GAME}
        head["GameId"] = self.key
        if score.variant == "chess960":
            head["Variant"] = "Chess960"
        if first.fen != chess.STARTING_FEN:
            head |= {"SetUp": "1", "FEN": first.fen}
        lines = [f'[{name} "{_escaped(text)}"]' for name, text in head.items()] + [""]
        for number, ply in zip(_numbers(first), first.plies, strict=True):
            lines.append(f"{number} {ply.san}{_times(ply.left, ply.spent)}")
        for part in later:
            moves = zip(_numbers(part), part.plies, strict=True)
            played = "".join(f" {number}{ply.san}" for number, ply in moves)
            lines.append(f"{{ Play went on from {part.fen}:{played} }}")
        return "\n".join([*lines, result, ""])


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _numbers(part: Part) -> Iterator[str]:
    _, turn, *_, move = part.fen.split()
    first = 2 * int(move) + (turn == "b")
    for ply in range(first, first + len(part.plies)):
        yield f"{ply // 2}..." if ply % 2 else f"{ply // 2}."


@lru_cache(maxsize=4096)
def _times(left: float | None, spent: float | None) -> str:
    known = ((name, each) for name, each in (("clk", left), ("emt", spent)) if each is not None)
    said = " ".join(f"[%{name} {_time(seconds)}]" for name, seconds in known)
    return said and f" {{ {said} }}"


def _time(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}".removesuffix(".0")
