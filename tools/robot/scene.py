"""What a camera sees of a simulated robot's table."""

import chess
import numpy as np

from edge.arrays import Floats, Picture
from tools.render import mesh
from tools.render.chess_scene import Standing
from tools.render.film import GRIP_HEIGHT, Studio, arm_turn
from tools.render.hands import random_arm
from tools.render.script import centre_of
from tools.robot.table import Table

_BASE = np.array([4, 22])  # the arm stands behind Black
_IN_VIEW = 6.5  # squares from the middle of the board


class RobotScene:
    def __init__(self, studio: Studio, table: Table, seed: int = 0) -> None:
        self._studio, self._table = studio, table
        rng = np.random.default_rng(seed)
        self._body, self._arm = random_arm(rng, robots=1), random_arm(rng, robots=0)
        self.hand: chess.Square | None = None  # a person's, from White's side
        self._drawn: tuple[object, Picture] | None = None

    def picture(self) -> Picture:
        table = self._table
        head, pieces, carried = self._head(), table.pieces(), table.carried
        is_seen = carried or (not table.build.magnet and np.abs(head[:2] - 4).max() < _IN_VIEW)
        state = pieces, carried, self.hand, tuple(head) if is_seen else None
        if self._drawn and self._drawn[0] == state:
            return self._drawn[1]
        standing = [
            Standing(piece, np.array([file + 0.5, rank + 0.5, 0]), file + 2 * rank)
            for (file, rank), piece in pieces.items()
        ]
        arms = []
        if carried:
            lifted = 0 if table.build.magnet else max(head[2] - 0.55, 0)
            standing.append(Standing(carried, np.array([*head[:2], lifted]), 0))
        if is_seen and not table.build.magnet:
            x, y = _BASE - head[:2]
            arms.append(mesh.placed(self._body, head, float(np.arctan2(y, x))))
        if self.hand is not None:
            tip = centre_of(self.hand) + np.array([0, 0, GRIP_HEIGHT])
            arms.append(mesh.placed(self._arm, tip, arm_turn(chess.WHITE, tip)))
        self._drawn = state, self._studio.draw(standing, arms)
        return self._drawn[1]

    def _head(self) -> Floats:
        head = self._table.head
        file, rank = self._table.locate(head)
        height = (head.z - self._table.point(file, rank).z) / self._table.build.square
        return np.array([file + 0.5, rank + 0.5, height])
