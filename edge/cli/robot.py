"""`tablesight robot`: teaches the robot where the board is, or prints its motions."""

import sys
from argparse import Namespace
from contextlib import closing

import chess

from edge import values
from edge.cli.settings import settings
from edge.config import Config
from edge.errors import CommandError, InputError, UsageError
from edge.games.chess.mends import parse_move
from edge.robot.mqtt import transport_for
from edge.robot.store import RobotStore
from edge.robot.teaching import teach
from edge.storage import DataDir
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.motions import dry_run
from firmware_bridge.robot.operate import make_driver
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.steps import Carry


def main(options: Namespace) -> int:
    config = settings(options)
    folder = DataDir(config.folder)
    try:
        if options.job == "teach":
            _teach(config, folder)
        else:
            board = values.fen(options.fen or chess.STARTING_FEN)
            _print_motions(config, RobotStore(folder), board, options.moves or ["e2e4"])
    except CommandError as error:
        raise UsageError(str(error)) from error
    except RobotError as error:
        raise InputError(str(error)) from error
    return 0


def _teach(config: Config, folder: DataDir) -> None:
    folder.claim()
    with closing(make_driver(config.robot, lambda: "go", transport_for(config))) as driver:
        RobotStore(folder).teach(teach(driver, _ask))
    print(f"Saved in {folder.robot}. Check it with `tablesight robot dry-run`.")


def _ask(words: str) -> str:
    print(words, end=" ", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise InputError("teaching was broken off; nothing is saved")
    return line.strip().lower()


def _print_motions(config: Config, store: RobotStore, board: chess.Board, moves: list[str]) -> None:
    planner, graveyard = Planner(config.robot, store.geometry(config.robot)), Graveyard.empty()
    for text in moves:
        move = parse_move(board, text)
        steps = planner.move(board, move, graveyard)
        print(f"{board.san_and_push(move)}:", *dry_run(config.robot, steps), sep="\n")
        for step in steps:
            graveyard = graveyard.after(step) if isinstance(step, Carry) else graveyard
