"""One game on Lichess, as a fold of its stream."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import chess

from edge import events, values
from edge.commands import one_line
from edge.games.chess.positions import variant_of
from edge.match.contest import LINK, Contest
from edge.state import GameState

Json = Mapping[str, Any]

VARIANTS = "standard", "chess960", "fromPosition"
_NO_CLOCK = 2**31 - 1
_REASONS = {
    "mate": "checkmate",
    "resign": "resignation",
    "stalemate": "stalemate",
    "draw": "a draw",
    "outoftime": "time ran out",
    "timeout": "a player left",
    "aborted": "the game was aborted",
    "noStart": "the game was not started in time",
}
_DRAWN = "draw", "stalemate", "outoftime", "timeout", "insufficientMaterialClaim"


@dataclass(frozen=True)
class Online:
    contest: Contest
    is_correspondence: bool
    state: Json  # the latest gameState
    heard_at: float = 0.0
    may_claim_at: float = float("inf")  # the opponent has left

    @classmethod
    def of(cls, full: Json, link: str, colour: chess.Color, asks_first: bool) -> Self:
        """With no move yet. Raises ValueError if it is no game for a chess board."""
        if (variant := full["variant"]["key"]) not in VARIANTS:
            raise ValueError(f"{one_line(variant)} is not played at this table")
        fen = full.get("initialFen", "startpos")
        board = chess.Board() if fen == "startpos" else values.fen(fen)
        board.chess960 |= variant == "chess960"
        started = events.GameStarted(link, board.fen(), variant_of(board), "given")
        truth = GameState(started, board.fen(), tags={LINK: link, **_tags(full)})
        is_slow = full.get("speed") == "correspondence"
        return cls(Contest(truth, colour, True, asks_first or is_slow), is_slow, {})

    @property
    def opponent(self) -> str:
        return self.contest.truth.tags["Black" if self.contest.colour else "White"]

    @property
    def side(self) -> str:
        return chess.COLOR_NAMES[self.contest.colour].title()

    @property
    def greeting(self) -> str:
        """Guidance goes by colours, so it cannot lead to a Chess960 start."""
        words, board = f"You play {self.side} against {self.opponent}.", self.contest.truth.board
        if not (board.chess960 and board.fullmove_number == 1):
            return words
        rank = map(board.root().piece_type_at, chess.SquareSet(chess.BB_RANK_1))
        order = ", ".join(chess.piece_name(kind) for kind in rank if kind)
        return f"{words} Set up Chess960. From the a-file: {order}."

    @property
    def seconds_left(self) -> float:
        """To the player at the table, while that clock runs."""
        truth, colour = self.contest.truth, self.contest.colour
        seconds = self._clock(self.state, colour)
        if seconds is None or truth.ended or len(truth.moves) < 2 or truth.board.turn != colour:
            return float("inf")
        return seconds - (time.monotonic() - self.heard_at)

    def is_offered(self, what: str) -> bool:
        """A `draw` or a `takeback`, by the opponent."""
        return bool(self.state.get(f"{'b' if self.contest.colour else 'w'}{what}"))

    def after(self, message: Json) -> Self:
        match message.get("type"):
            case "gameFull":
                return self._with_state(message["state"])
            case "gameState":
                return self._with_state(message)
            case "opponentGone":
                wait = message.get("claimWinInSeconds") if message["gone"] else None
                at = float("inf") if wait is None else time.monotonic() + wait
                return replace(self, may_claim_at=at)
        return self

    def set_back(self) -> Self:
        return replace(self, contest=replace(self.contest, setbacks=self.contest.setbacks + 1))

    def _with_state(self, state: Json) -> Self:
        before = self.contest.truth
        board = before.board_at(0)
        for uci in state["moves"].split():  # castling comes in either form
            board.push_uci(uci)
        moves = tuple(move.uci() for move in board.move_stack)
        clocks = {ply: left for ply, left in self.contest.clocks.items() if ply <= len(moves)}
        if len(moves) > len(before.moves) and (left := self._clock(state, not board.turn)):
            clocks[len(moves)] = left
        truth = replace(before, moves=moves, ended=_ending(before.id, state))
        contest = replace(self.contest, truth=truth, clocks=clocks)
        online = replace(self, contest=contest, state=state, heard_at=time.monotonic())
        return online if moves[: len(before.moves)] == before.moves else online.set_back()

    def _clock(self, state: Json, colour: chess.Color) -> float | None:
        left = state.get("wtime" if colour else "btime", _NO_CLOCK)
        return None if self.is_correspondence or left == _NO_CLOCK else left / 1000


def _tags(full: Json) -> dict[str, str]:
    tags = {"Event": f"{'Rated' if full.get('rated') else 'Casual'} game on Lichess"}
    for side in ("White", "Black"):
        player = full[side.lower()]
        name = player.get("name") or player.get("id") or f"Lichess AI level {player.get('aiLevel')}"
        tags[side] = one_line(name)[:255]
        if "rating" in player:
            tags[f"{side}Elo"] = str(int(player["rating"]))
    if clock := full.get("clock"):
        tags["TimeControl"] = f"{clock['initial'] // 1000}+{clock['increment'] // 1000}"
    return tags


def _ending(link: str, state: Json) -> events.GameEnded | None:
    if (status := state["status"]) in ("created", "started"):
        return None
    undecided = "1/2-1/2" if status in _DRAWN else "*"
    result = {"white": "1-0", "black": "0-1"}.get(state.get("winner", ""), undecided)
    return events.GameEnded(link, result, _REASONS.get(status, "Lichess ended the game"))
