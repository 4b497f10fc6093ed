"""Films a script on a rendered table, with arms in three dimensions."""

from collections.abc import Iterator, Sequence

import chess
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from tools.render import chess_scene as scene
from tools.render import mesh
from tools.render.camera import Camera
from tools.render.chessmen import random_set
from tools.render.hands import random_arm
from tools.render.script import Change, Script, centre_of
from tools.render.stage import Stage

GRIP_HEIGHT = 0.8


def arm_turn(side: chess.Color, tip: Floats) -> float:
    """The direction from the fingertips to the shoulder."""
    shoulder = np.array([7.5, -11] if side == chess.WHITE else [0.5, 19])
    x, y = shoulder - tip[:2]
    return float(np.arctan2(y, x))


class Studio:
    """One table, set and camera."""

    def __init__(self, rng: Generator, stage: Stage, camera: Camera) -> None:
        self.camera, self._rng, self._stage = camera, rng, stage
        self._table, self._chessmen = scene.random_table(rng, turned_boards=0), random_set(rng)
        self._standing: dict[chess.Square, scene.Standing] = {}
        self._taken: list[scene.Standing] = []

    def arrange(self, change: Change) -> None:
        """Only the pieces that the change touches shift."""
        before, pieces = self._standing, change.after.piece_map()
        self._standing = {
            square: before[square]
            if square in before and before[square].piece == piece and square != change.target
            else scene.stand(self._rng, piece, square, untidy=0.08)
            for square, piece in pieces.items()
        }
        victim = before.get(change.target) if change.target is not None else None
        if victim and len(pieces) < len(before):
            row, column = divmod(len(self._taken), 9)
            at = np.array(
                [-self._table.board.border - 0.7 - row, column, -self._table.board.thickness]
            )
            self._taken.append(scene.Standing(victim.piece, at, victim.turn))

    def still(
        self, arms: Sequence[Floats] = (), held: tuple[chess.Square, Floats] | None = None
    ) -> Picture:
        standing = dict(self._standing)
        if held and held[0] in standing:
            square, at = held
            standing[square] = scene.Standing(standing[square].piece, at, standing[square].turn)
        return self.draw([*standing.values(), *self._taken], arms)

    def draw(self, pieces: Sequence[scene.Standing], arms: Sequence[Floats] = ()) -> Picture:
        return scene.draw(self._stage, self.camera, self._table, self._chessmen, pieces, arms)[0]

    def film(self, script: Script, fps: float) -> Iterator[Picture]:
        arms = {side: random_arm(self._rng, robots=0) for side in chess.COLORS}
        changes, resting = list(script.changes), None
        for t in np.arange(0, script.t, 1 / fps):
            while changes and changes[0].t <= t:
                self.arrange(changes.pop(0))
                resting = None
            tips = {
                side: tip for side, hand in script.hands.items() if (tip := hand.at(t)) is not None
            }
            if not tips:
                resting = self.still() if resting is None else resting
                yield resting
                continue
            held = None
            if changes and changes[0].lifted_t <= t and changes[0].origin is not None:
                held = changes[0].origin, tips.get(changes[0].side, centre_of(changes[0].origin))
            grip = np.array([0, 0, GRIP_HEIGHT])
            reaching = [
                mesh.placed(arms[side], tip + grip, arm_turn(side, tip))
                for side, tip in tips.items()
            ]
            yield self.still(reaching, held)
