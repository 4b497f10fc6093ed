"""The tree of positions that a game may have passed through."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal
from weakref import WeakValueDictionary

import chess
import numpy as np

from edge.arrays import Floats, Ints
from edge.games.chess.reading import EMPTY, KINGS, PAWNS, code_of, contents_of

MOVE_COST = 3.0  # nats: about the log of the number of legal moves
# Rooks and bishops are rare promotions, and look more like queens than knights do.
PROMOTION_COSTS = {
    None: 0.0,
    chess.QUEEN: 0.0,
    chess.KNIGHT: 1.7,
    chess.ROOK: 2.4,
    chess.BISHOP: 2.6,
}

MOST_SQUARES = 4  # that a move touches
NO_SQUARE = 64
_PADDING = (NO_SQUARE, EMPTY) * 2
_SPECIAL = (*PAWNS, *KINGS)  # the pieces whose moves may do more than go from here to there


def faults(board: chess.Board) -> chess.Status:
    """What keeps a game from going on from here. That no game could reach it is no fault."""
    return board.status() & ~(chess.STATUS_TOO_MUCH_MATERIAL | chess.STATUS_IMPOSSIBLE_CHECK)


def variant_of(board: chess.Board) -> Literal["standard", "chess960"]:
    return "chess960" if board.chess960 else "standard"


def ending(board: chess.Board) -> tuple[str, str] | None:
    """The result and its reason, if no move is left."""
    if any(board.legal_moves):
        return None
    return board.result(), "checkmate" if board.is_check() else "stalemate"


@dataclass(frozen=True, eq=False)
class Options:
    """Moves as arrays, so that all are scored at once. Rows are padded with NO_SQUARE."""

    moves: list[chess.Move]
    squares: Ints
    contents: Ints  # of those squares, after the move
    costs: Floats


@dataclass(frozen=True)
class Break:
    """A step that is no legal move."""

    kind: Literal["illegal", "half_signal", "reread", "retyped", "result"]
    detail: str  # for a person; of a result, the result


class Position:
    """The same steps from the same root always give the same object. Its board never changes."""

    def __init__(
        self,
        board: chess.Board | None,
        before: "Position | None" = None,
        step: chess.Move | Break | None = None,
    ) -> None:
        """After a move the board may be left out, and is made if it is ever needed."""
        self._board, self.before = board, before
        self.move = step if isinstance(step, chess.Move) else None
        self.broken = step if isinstance(step, Break) else None
        self.depth: int = before.depth + 1 if before else 0
        # How many runs of legal moves have been broken off on the way here.
        self.breaks: int = (
            before.breaks + (before.is_in_order and not self.is_recordable) if before else 0
        )
        self._after: WeakValueDictionary[chess.Move | str, Position] = WeakValueDictionary()

    @cached_property
    def board(self) -> chess.Board:
        if self._board is not None:
            return self._board
        assert self.before and self.move
        board = self.before.board.copy(stack=False)
        board.push(self.move)
        return board

    @cached_property
    def contents(self) -> Ints:
        """The index in SYMBOLS of each square, a1 first."""
        if not (self.before and self.move):
            return contents_of(self.board)
        contents = self.before.contents.copy()
        for square, content in self.before.changes(self.move).items():
            contents[square] = content
        return contents

    @cached_property
    def key(self) -> tuple[bytes, bool, int]:
        """Equal for positions from which play goes on alike."""
        if self.before and self.move:
            earlier, trip = self.before.board, 1 << self.move.from_square | 1 << self.move.to_square
            if not trip & (earlier.castling_rights | earlier.kings):
                return self.contents.tobytes(), not earlier.turn, earlier.clean_castling_rights()
        return self.contents.tobytes(), self.board.turn, self.board.castling_rights

    @cached_property
    def is_lawful(self) -> bool:
        return self.is_recordable or not faults(self.board)

    @cached_property
    def ending(self) -> tuple[str, str] | None:
        return ending(self.board) if self.is_recordable else None

    @property
    def is_recordable(self) -> bool:
        """Whether a legal move from a lawful position led here."""
        return bool(self.before and self.move and self.before.is_lawful)

    @property
    def is_in_order(self) -> bool:
        return self.is_recordable or not self.before

    @property
    def resumes(self) -> bool:
        """Whether this is the first legal move after a break."""
        return bool(self.is_recordable and self.before and not self.before.is_in_order)

    @cached_property
    def may_start_castling(self) -> bool:
        """Whether a rook, or in Chess960 a king, has gone where castling would have put it."""
        move, before = self.move, self.before
        if not (move and before) or before.board.is_castling(move):
            return False
        castlings = map(before.changes, before.board.generate_castling_moves())
        piece = self.contents[move.to_square]
        return any(
            move.from_square in each and each.get(move.to_square) == piece for each in castlings
        )

    @cached_property
    def touched(self) -> Ints:
        """The squares that differ from the position before."""
        return np.flatnonzero(self.contents != (self.before or self).contents)

    @cached_property
    def options(self) -> Options:
        kings = self.board.kings  # one may have been left in check
        moves = list(self.board.generate_legal_moves(to_mask=chess.BB_ALL & ~kings))
        contents, costs = self.contents.tolist(), []
        rows: list[tuple[int, ...]] = []
        for move in moves:
            origin, target = move.from_square, move.to_square
            is_plain = contents[origin] not in _SPECIAL or not self._is_special(move)
            if is_plain:
                rows.append((origin, EMPTY, target, contents[origin], *_PADDING))
            else:
                rows.append((*chain(*self.changes(move).items()), *_PADDING)[: 2 * MOST_SQUARES])
            costs.append(
                0 if is_plain else PROMOTION_COSTS[move.promotion] + self.board.is_en_passant(move)
            )
        changes = np.array(rows, np.uint8).reshape(-1, MOST_SQUARES, 2)
        return Options(moves, changes[..., 0], changes[..., 1], MOVE_COST + np.array(costs))

    def _is_special(self, move: chess.Move) -> bool:
        return bool(
            move.promotion or self.board.is_castling(move) or self.board.is_en_passant(move)
        )

    def changes(self, move: chess.Move) -> dict[chess.Square, int]:
        """What a move leaves on each square that it touches."""
        board, mover = self.board, int(self.contents[move.from_square])
        if mover in _SPECIAL and self._is_special(move):
            after = board.copy(stack=False)
            after.push(move)
            differing = (board.occupied_co[board.turn] ^ after.occupied_co[board.turn]) | (
                board.occupied ^ after.occupied | board.kings ^ after.kings
            )
            return {at: code_of(after.piece_at(at)) for at in chess.scan_forward(differing)}
        return {move.from_square: EMPTY, move.to_square: mover}

    def after(self, move: chess.Move) -> "Position":
        if not (position := self._after.get(move)):
            _ = self.contents  # each needs the one before, and hundreds at once overflow the stack
            position = self._after[move] = Position(None, self, move)
        return position

    def broken_to(self, board: chess.Board, how: Break) -> "Position":
        board.castling_rights = board.clean_castling_rights()
        board.ep_square = None
        return self._after.setdefault(board.epd(), Position(board, self, how))

    @property
    def ucis(self) -> tuple[str, ...]:
        """The moves on the way here."""
        return tuple(step.move.uci() for step in self.since(0) if step.move)

    def ancestor(self, depth: int) -> "Position":
        position = self
        while position.before and position.depth > depth:
            position = position.before
        return position

    def follows(self, other: "Position") -> bool:
        """Whether the other is this position or on the way to it."""
        return self.ancestor(other.depth) is other

    def fork_with(self, other: "Position") -> "Position":
        """The last position on the way to both."""
        mine, theirs = self.ancestor(other.depth), other.ancestor(self.depth)
        while mine is not theirs and mine.before and theirs.before:
            mine, theirs = mine.before, theirs.before
        return mine

    def since(self, depth: int) -> list["Position"]:
        """The positions after that depth on the way here, ending with this one."""
        path, position = [], self
        while position.before and position.depth > depth:
            path.append(position)
            position = position.before
        return path[::-1]


# Positions that might explain a reading, each with the cost of getting there.
Explanations = Iterator[tuple[Position, float]]
