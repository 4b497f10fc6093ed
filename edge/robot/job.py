"""What the robot has set out to do, and what the camera should see afterwards."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass

import chess

from edge.state import GameState
from firmware_bridge.robot.steps import Ask, Carry, Step


@dataclass
class Job:
    outcome: Future[Ask | None] | Future[None]
    game: GameState  # as it was at the start
    result: chess.BaseBoard | None = None  # none for homing
    steps: Sequence[Step] = ()
    is_over: bool = False  # for the machine

    @property
    def places(self) -> set[str]:
        carries = (step for step in self.steps if isinstance(step, Carry))
        return {place for step in carries for place in (step.origin, step.target)}

    def is_overtaken_by(self, game: GameState) -> bool:
        """A piece that is dropped on the way can make another legal move, which does not count."""
        due, sure = self.game.expected, game.moves[: game.confirmed]
        return game.id != self.game.id or bool(due and sure[due.ply - 1 : due.ply] == (due.uci,))


def placement_after(board: chess.BaseBoard, steps: list[Step]) -> chess.BaseBoard:
    """Once the robot has done its part, and a person what was first asked."""
    pieces = {chess.square_name(square): piece for square, piece in board.piece_map().items()}
    for step in steps:
        if isinstance(step, Carry):
            pieces.pop(step.origin, None)
            pieces[step.target] = step.piece
        if isinstance(step, Ask):
            for square, _ in step.remove:
                del pieces[chess.square_name(square)]
            pieces |= {chess.square_name(square): piece for square, piece in step.put}
            break
    after = chess.BaseBoard.empty()
    after.set_piece_map({at: pieces[n] for at, n in enumerate(chess.SQUARE_NAMES) if n in pieces})
    return after
