"""Writes PGN from moves whose SAN is remembered, since a live game is written at each move."""

from collections.abc import Iterable
from functools import lru_cache

import chess
import chess.pgn

REMEMBERED_PLIES = 1500


@lru_cache(REMEMBERED_PLIES)
def played(fen: str, uci: str, chess960: bool) -> tuple[str, str]:
    """The move's SAN, and the position after it."""
    board = chess.Board(fen, chess960=chess960)
    return board.san_and_push(chess.Move.from_uci(uci)), board.fen()


@lru_cache(REMEMBERED_PLIES)
def time_notes(clock: float | None, seconds: float | None) -> tuple[str, ...]:
    node = chess.pgn.Game()
    node.set_clock(clock)
    node.set_emt(seconds)
    return tuple(node.comments)


class Writer(chess.pgn.StringExporter):
    def write_move(self, ply: int, san: str) -> None:
        """As `visit_move`, with no board. White's first move is ply 0."""
        if ply % 2 == 0 or self.force_movenumber:
            self.write_token(f"{ply // 2 + 1}{'...' if ply % 2 else '.'} ")
        self.write_token(f"{san} ")
        self.force_movenumber = False

    def write_notes(self, *notes: str) -> None:
        if notes:
            self.visit_comment(list(notes))

    def write_variation(self, note: str, ply: int, sans: Iterable[str]) -> None:
        self.begin_variation()
        self.write_notes(note)
        for number, san in enumerate(sans, ply):
            self.write_move(number, san)
        self.end_variation()
