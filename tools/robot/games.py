"""Random games, planned by the product and acted out on the simulated table."""

import random
import time
from collections import Counter
from dataclasses import dataclass, field

import chess

from firmware_bridge.robot.graveyard import SLOTS, Graveyard
from firmware_bridge.robot.motions import Move, carry_motions
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Ask, Carry, Step
from tools.robot.rig import settings_for, teach
from tools.robot.table import Build, Table

BUILDS = {
    "gripper, small bases": Build(base=0.36 * 55),
    "gripper, tournament bases": Build(),
    "magnet, small bases": Build(magnet=True, base=0.36 * 55),
    "magnet, tournament bases": Build(magnet=True),
}
_SLOT_CELLS = dict(zip(SLOTS, ((f, r) for f in (-2, -3, 9, 10) for r in range(8)), strict=True))


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    move_seconds: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def play_games(build: Build, seeds: range, settings: RobotSettings | None = None) -> Tally:
    settings, tally = settings or settings_for(build), Tally()
    planner = Planner(settings, teach(Table(build, chess.BaseBoard())))
    for seed in seeds:
        problems = _Game(build, settings, planner, seed, tally).play()
        tally.failures += [f"game {seed}: {problem}" for problem in problems[:1]]
    return tally


def act_out(table: Table, settings: RobotSettings, step: Step) -> None:
    if isinstance(step, Ask):
        for square, piece in [*((square, None) for square, _ in step.remove), *step.put]:
            table.put(chess.square_file(square), chess.square_rank(square), piece)
        return
    for motion in carry_motions(settings, table.head, step):
        if isinstance(motion, Move):
            table.move_head(motion.target)
        elif motion == "grip":
            table.grip()
        else:
            table.release()


class _Game:
    """Every fourth game is Chess960. In odd ones a person plays White, and keeps what they take."""

    def __init__(
        self, build: Build, settings: RobotSettings, planner: Planner, seed: int, tally: Tally
    ) -> None:
        self._settings, self._planner, self._tally = settings, planner, tally
        self._random, self._has_person = random.Random(seed), seed % 2 == 1
        self._board = chess.Board()
        if seed % 8 in (2, 3):
            self._board = chess.Board.from_chess960_pos(self._random.randrange(960))
        self._table, self._graveyard = Table(build, self._board, seed), Graveyard.empty()
        for slot, symbol in (("L16", "Q"), ("R16", "q")):
            self._table.put(*_SLOT_CELLS[slot], chess.Piece.from_symbol(symbol))
            self._graveyard = self._graveyard.confirm(slot, chess.Piece.from_symbol(symbol))

    def play(self) -> list[str]:
        board, counts = self._board, self._tally.counts
        for _ in range(self._random.randint(20, 200)):
            if not (moves := list(board.legal_moves)) or self._table.problems:
                break
            before = board.copy(stack=False)
            if board.move_stack and self._random.random() < 0.03:
                for _ in range(min(self._random.randint(1, 3), len(board.move_stack))):
                    board.pop()
                self._bring_about(before, board, "take-backs")
                continue
            rare = [move for move in moves if _kind(board, move) in ("castling", "en passant")]
            move = self._random.choice(rare or moves)
            kind = _kind(board, move)
            board.push(move)
            if self._has_person and before.turn == chess.WHITE:
                self._table.arrange(board)
            else:
                counts[kind] += 1
                self._tally.move_seconds.append(self._bring_about(before, board, "moves"))
        if not self._table.problems:
            self._bring_about(board, chess.Board(), "resets")
        return self._table.problems

    def _bring_about(self, before: chess.Board, goal: chess.Board, kind: str) -> float:
        start = time.process_time()
        steps = self._planner.arrange(before, goal, self._graveyard)
        seconds = time.process_time() - start
        self._tally.counts[kind] += 1
        for step in steps:
            if isinstance(step, Carry):
                act_out(self._table, self._settings, step)
                self._graveyard = self._graveyard.after(step)
                self._tally.counts[f"carries in {kind}"] += 1
            else:
                self._help(step)
        expected = {
            (chess.square_file(s), chess.square_rank(s)): p for s, p in goal.piece_map().items()
        }
        expected |= {_SLOT_CELLS[slot]: p for slot, p in self._graveyard.known.items() if p}
        if self._table.pieces() != expected:
            self._table.problems.append(f"{before.fen()} did not become {goal.fen()}")
        return seconds

    def _help(self, ask: Ask) -> None:
        """A planner that left its work to people would otherwise pass."""
        table, pieces = self._table, self._table.pieces()
        spare = [pieces[cell] for cell in _SLOT_CELLS.values() if cell in pieces]
        if any(piece in spare for _, piece in ask.put) or (ask.remove and len(spare) < len(SLOTS)):
            table.problems.append(f"asked without need: {ask}")
        if ask.remove and ask.put:
            table.problems.append(f"gave up: {ask}")
        self._tally.counts["asked to take off" if ask.remove else "asked for a piece"] += 1
        act_out(table, self._settings, ask)


def _kind(board: chess.Board, move: chess.Move) -> str:
    if board.is_castling(move):
        return "castling"
    if board.is_en_passant(move):
        return "en passant"
    return "promotions" if move.promotion else "captures" if board.is_capture(move) else "quiet"
