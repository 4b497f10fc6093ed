"""Keeps the robot's knowledge of the graveyard true, and asks a person when it has none."""

from collections import Counter

import chess

from edge.commands import SetGraveyard
from edge.questions import Question
from edge.robot.store import RobotStore
from edge.state import GameState
from firmware_bridge.robot.graveyard import Graveyard


class Sexton:
    def __init__(self, store: RobotStore, game: GameState | None) -> None:
        self._store, self._game_id = store, game.id if game else ""
        self._has_asked = self.was_reset_by_robot = False

    def update(self, game: GameState) -> None:
        """Whoever sets the pieces up by hand takes them out of their slots."""
        if game.id != self._game_id:
            if not self.was_reset_by_robot:
                self.forget({slot for slot, piece in self._store.graveyard.known.items() if piece})
            self._game_id, self._has_asked, self.was_reset_by_robot = game.id, False, False

    def note_handiwork(self, before: chess.BaseBoard, after: chess.BaseBoard) -> None:
        """A piece that a person promotes to, or puts back, may have come out of a slot."""
        added = Counter(after.piece_map().values()) - Counter(before.piece_map().values())
        self.forget({slot for slot, piece in self._store.graveyard.known.items() if piece in added})

    def forget(self, slots: set[str]) -> None:
        known = self._store.graveyard.known
        self._store.keep(Graveyard({slot: known[slot] for slot in known.keys() - slots}))

    def obey(self, command: SetGraveyard) -> None:
        piece = chess.Piece.from_symbol(command.piece) if command.piece else None
        old = self._store.graveyard
        self._store.keep(old.confirm(command.slot, piece) if command.slot else Graveyard.empty())

    def question(self, game: GameState | None) -> Question | None:
        if self._has_asked or not (game and game.is_blank and self._store.graveyard.unknown):
            return None
        return Question("Are the slots beside the board all empty?", self._agree, self._let_be)

    def _agree(self) -> None:
        self.obey(SetGraveyard())

    def _let_be(self) -> None:
        self._has_asked = True
