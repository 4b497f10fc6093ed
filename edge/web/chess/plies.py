"""A game's moves as the page shows them: each with its position, time and notes."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import chess
import chess.pgn

from edge import events
from edge.events import Entry
from edge.games.chess.pgn import Part, Ply, Scoresheet

Confidences = Mapping[str, float]  # by the position after the move

_COMMAND = re.compile(r"\[%[^]]*\]")


class Sheet(Scoresheet):
    """With the confidence of each move that the camera saw."""

    def __init__(self) -> None:
        super().__init__()
        self.confidences: dict[str, float] = {}

    def add(self, entry: Entry) -> None:
        super().add(entry)
        match event := entry.event:
            case events.GameStarted():
                self.confidences = {}
            case events.Move():
                self.confidences[event.fen] = event.confidence


def plies_of(
    part: Part, plies: Sequence[Ply], confidences: Confidences
) -> Iterator[dict[str, Any]]:
    for ply, san, fen, seconds in part.steps(plies):
        yield _ply(ply.uci, san, fen, seconds, " ".join(ply.notes), confidences)


def replay_of(pgn: str, confidences: Confidences | None = None) -> dict[str, Any]:
    """The parts of one game."""
    stream, parts, tags = io.StringIO(pgn), [], {}
    while game := chess.pgn.read_game(stream):
        board, tags, plies = game.board(), dict(game.headers), []
        for node in game.mainline():
            san, note = board.san_and_push(node.move), _COMMAND.sub("", " ".join(node.comments))
            plies.append(
                _ply(node.move.uci(), san, board.fen(), node.emt(), note.strip(), confidences or {})
            )
        parts.append({"start_fen": game.board().fen(), "plies": plies})
    return {"tags": tags, "parts": parts, "pgn": pgn}


def _ply(
    uci: str, san: str, fen: str, seconds: float | None, note: str, confidences: Confidences
) -> dict[str, Any]:
    confidence = confidences.get(fen)
    return dict(uci=uci, san=san, fen=fen, seconds=seconds, note=note, confidence=confidence)  # noqa: C408
