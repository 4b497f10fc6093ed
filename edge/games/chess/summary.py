"""A game as plain data, for MQTT and the web page."""

from functools import lru_cache
from typing import Any

import chess

from edge.state import GameState


def san_of(game: GameState) -> tuple[str, ...]:
    return _san(game.start_fen, game.board.chess960, game.moves)


def game_summary(game: GameState) -> dict[str, Any]:
    san = san_of(game)
    return {
        "game_id": game.id,
        "variant": game.started.variant,
        "part": game.part,
        "start_fen": game.start_fen,
        "moves": game.moves,
        "san": san,
        "last_move": san[-1] if san else None,
        "confirmed": game.confirmed,
        "fen": game.board.fen(),
        "turn": chess.COLOR_NAMES[game.board.turn],
        "expected": game.expected and {"uci": game.expected.uci, "san": game.expected.san},
        "tags": game.tags,
        "result": game.ended and game.ended.result,
        "reason": game.ended and game.ended.reason,
    }


@lru_cache(maxsize=2)
def _san(fen: str, chess960: bool, moves: tuple[str, ...]) -> tuple[str, ...]:
    board = chess.Board(fen, chess960=chess960)
    return tuple(board.san_and_push(chess.Move.from_uci(uci)) for uci in moves)
