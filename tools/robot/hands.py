"""Is a hand told from a gripper's arm? `python -m tools.robot.hands` renders both."""

import argparse
import math
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import chess
import numpy as np

from edge.arrays import Mask
from edge.capture.source import Frame
from edge.games.chess.game import ChessGame
from edge.robot.cover import Cover
from firmware_bridge.robot.driver import Leg
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.motions import Move, carry_motions, park_motions
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.steps import Carry
from tools.evaluate.composed import random_studio
from tools.evaluate.tables import print_table
from tools.render.chess_scene import random_move
from tools.robot.rig import settings_for, teach
from tools.robot.scene import RobotScene
from tools.robot.table import Build, Table

STEP_S, STEP_MM = 0.25, 25.0  # four times the default travel speed


@dataclass(frozen=True)
class Look:
    leg: Leg
    hidden: Mask
    with_hand: Mask | None  # had a hand reached in at this moment


def _legs(table: Table, rng: np.random.Generator) -> Iterator[Leg]:
    """Moves the head a little at a time, through one move of either side."""
    board, settings = chess.Board(), settings_for(table.build)
    board.turn = bool(rng.integers(2))
    move = random_move(rng, board)
    (step,) = Planner(settings, teach(table)).move(board, move, Graveyard.empty())
    assert isinstance(step, Carry)
    above = step.path[-1]._replace(z=step.travel_z)
    for motion in (*carry_motions(settings, table.head, step), *park_motions(settings, above)):
        if not isinstance(motion, Move):
            table.grip() if motion == "grip" else table.release()
            continue
        leg = Leg(table.head, motion.target)
        count = math.ceil(math.dist(*leg) / STEP_MM)
        for index in range(count):
            table.move_head(leg.start.towards(leg.end, (index + 1) / count))
            yield leg


def looks(seed: int) -> Iterator[Look]:
    rng = np.random.default_rng([seed, 50])
    table, game = Table(Build(), chess.BaseBoard()), ChessGame()
    scene, t = RobotScene(random_studio(rng), table, seed), 0.0

    def hidden() -> Mask:
        nonlocal t
        game.see(Frame(t := t + 1, scene.picture()))
        assert game.onlooker.view
        return game.onlooker.view.hidden

    hidden()
    game.eye.is_alert = True
    for index, leg in enumerate(_legs(table, rng)):
        with_hand = None
        if index % 6 == 5:
            scene.hand = chess.square(int(rng.integers(8)), int(rng.integers(2, 7)))
            with_hand, scene.hand = hidden(), None
        yield Look(leg, hidden(), with_hand)


def judge(seen: list[Look]) -> Counter[str]:
    """After a false hold, the person says go."""
    cover, counts = Cover(teach(Table(Build(), chess.BaseBoard())), True), Counter[str]()
    for index, look in enumerate(seen):
        t = index * STEP_S
        if look.with_hand is not None:
            is_seen = deepcopy(cover).has_hand(t, look.with_hand, look.leg, is_moving=True)
            counts.update({"hands": 1, "hands seen": int(is_seen)})
        if cover.has_hand(t, look.hidden, look.leg, is_moving=True):
            cover.accept(t, look.hidden)
            counts["moves held for no hand"] = 1
    return counts + Counter(moves=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(1000, 1030), metavar="N")
    counts = (judge(list(looks(seed))) for seed in range(*parser.parse_args().seeds))
    print_table({"gripper": sum(counts, Counter({"moves held for no hand": 0}))})


if __name__ == "__main__":
    main()
