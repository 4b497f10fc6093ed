"""Chooses the positions that a DGT client is shown. They are never raw readings."""

from collections.abc import Iterator

import chess

from edge.games.chess.game import ChessGame
from edge.games.chess.positions import ending
from edge.games.chess.view import View
from edge.state import GameState, shared_length
from firmware_bridge.dgt import result_position

SET_UP_S = 2.5
# An engine makes no reply until it has the move, and a reply is what settles a doubtful one.
DOUBTFUL_S, UNFINISHED_S = 5.0, 15.0
REARRANGED = 5  # squares; fewer may be a move under way


class Positions:
    def __init__(self, table: ChessGame) -> None:
        self._table = table
        self._part: tuple[str, int] | None = None
        self._moves: tuple[str, ...] = ()
        self._ended: object = None
        self._judged: tuple[View, GameState | None] | None = None
        self._set_up: chess.BaseBoard | None = None

    def due(self, game: GameState | None) -> Iterator[chess.BaseBoard]:
        """For every tick: whatever is new."""
        for position in self._of_record(game) if game else ():
            self._set_up = None
            yield position
        view = self._table.calm_view(SET_UP_S)
        if view and (view, game) != self._judged and not view.unsure.any():
            self._judged = view, game
            if _is_set_up(view, game):
                self._set_up = view.board
                yield view.board
            elif self._set_up and game and view.shows(game.board):
                self._set_up = None
                yield game.board_at(len(self._moves))

    def _of_record(self, game: GameState) -> Iterator[chess.BaseBoard]:
        kept = shared_length(self._moves, game.moves)
        if (game.id, game.part) != self._part:
            # Only the present counts for a client that is joined in mid-game.
            kept = 0 if self._part else game.confirmed
            self._part, self._ended = (game.id, game.part), None
            yield game.board_at(kept)
        elif kept < len(self._moves) or (self._ended and not game.ended):
            yield game.board_at(kept)
        is_due = len(game.moves) > kept and (game.ended or self._has_stood(game.board))
        self._moves = game.moves[: len(game.moves) if is_due else max(kept, game.confirmed)]
        yield from map(game.board_at, range(kept + 1, len(self._moves) + 1))
        is_new = game.ended and game.ended is not self._ended
        if game.ended and is_new and game.ended.result != "*" and not ending(game.board):
            yield result_position(game.board, game.ended.result)
        self._ended = game.ended

    def _has_stood(self, board: chess.Board) -> bool:
        view = self._table.calm_view(UNFINISHED_S if self._table.is_move_unfinished else DOUBTFUL_S)
        return bool(view and view.shows(board))


def _is_set_up(view: View, game: GameState | None) -> bool:
    """During a game, only spare pieces and exchanged kings are. Before one, so is a new layout."""
    if not game:
        return True
    seen, played = view.board, game.board
    if game.ended:
        return not view.shows(played) and seen.kings & chess.BB_CENTER != seen.kings
    if game.is_blank and len(view.differences(played)) >= REARRANGED:
        return True
    has_spares = seen.occupied != played.occupied or (game.is_blank and seen.kings != played.kings)
    return has_spares and not played.occupied & chess.SquareSet(view.differences(played)).mask
