"""Turns one placement into another. A move, a take-back and a reset are all just that."""

import math
from collections.abc import Iterable, Iterator

import chess

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Geometry
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.layout import SQUARES, Layout
from firmware_bridge.robot.routes import Spot
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Ask, Carry, Step

Pieces = dict[Spot, chess.Piece]


class Planner:
    """Raises RobotError if the board does not suit the machine. Planning changes nothing."""

    def __init__(self, settings: RobotSettings, geometry: Geometry) -> None:
        self._layout = Layout(settings, geometry)
        self.slots = {name: self._layout.point(spot) for spot, name in self._layout.slots.items()}

    def move(self, board: chess.Board, move: chess.Move, graveyard: Graveyard) -> list[Step]:
        if not board.is_legal(move):
            raise RobotError(f"{move.uci()} is not legal in {board.fen()}", "choose another move")
        after = board.copy(stack=False)
        after.push(move)
        return self.arrange(board, after, graveyard)

    def arrange(
        self, board: chess.BaseBoard, goal: chess.BaseBoard, graveyard: Graveyard
    ) -> list[Step]:
        draft = _Draft(self._layout, _pieces(board), _pieces(goal), graveyard)
        while draft.advance():
            pass
        return draft.steps


class _Draft:
    """A plan so far, and where it leaves the pieces."""

    def __init__(self, layout: Layout, board: Pieces, goal: Pieces, graveyard: Graveyard) -> None:
        self._layout, self._goal = layout, goal
        known = graveyard.known
        self._slots = [spot for spot, name in layout.slots.items() if name in known]
        self._unknown = layout.slots.keys() - self._slots
        buried = {spot: piece for spot in self._slots if (piece := known[layout.slots[spot]])}
        self._standing = board | buried
        self.steps: list[Step] = []

    def advance(self) -> bool:
        standing, goal = self._standing, self._goal
        misplaced = {s: p for s, p in standing.items() if s in SQUARES and goal.get(s) != p}
        wanted = {spot: piece for spot, piece in goal.items() if standing.get(spot) != piece}
        if not misplaced and not wanted:
            return False
        moves = _pair(misplaced, wanted)
        surplus = sorted(misplaced.keys() - moves, key=lambda spot: (spot not in goal, spot))
        lacking = [spot for spot in wanted if spot not in moves.values()]

        if self._carry_any(self._useful_carries(surplus, moves, lacking)):
            return True
        if surplus:
            self._ask(surplus, [], "the robot has no graveyard slot that it knows to be free")
        elif not moves:
            self._ask([], lacking, "the robot has no such piece within reach")
        elif not self._carry_any(self._ways_out_of_a_cycle(moves)):
            self._ask(misplaced, wanted, "the robot finds no way through")
        return True

    def _useful_carries(
        self, surplus: list[Spot], moves: dict[Spot, Spot], lacking: list[Spot]
    ) -> Iterator[tuple[Spot, Spot]]:
        for spot in surplus:
            yield from ((spot, slot) for slot in self._slots_holding(None, spot))
        yield from moves.items()
        for spot in lacking:
            yield from ((slot, spot) for slot in self._slots_holding(self._goal[spot], spot))

    def _slots_holding(self, piece: chess.Piece | None, near: Spot) -> list[Spot]:
        """The nearer side first. Its back row is filled first and emptied last."""

        def effort(slot: Spot) -> tuple[bool, bool, float]:
            far_side = (slot[0] < 0) != (near[0] < 4)
            return far_side, self._layout.is_back_row(slot) == bool(piece), math.dist(slot, near)

        return sorted((s for s in self._slots if self._standing.get(s) == piece), key=effort)

    def _ways_out_of_a_cycle(self, moves: dict[Spot, Spot]) -> Iterator[tuple[Spot, Spot]]:
        """Pieces that want each other's squares, as in some Chess960 castling: one waits nearby."""
        for start in reversed(moves):
            if start in self._goal:
                by_distance = sorted((math.dist(start, spot), spot) for spot in SQUARES)
                yield from ((start, spot) for _, spot in by_distance if spot not in self._goal)

    def _carry_any(self, choices: Iterable[tuple[Spot, Spot]]) -> bool:
        layout, standing = self._layout, self._standing
        for start, end in choices:
            if end in standing:
                continue
            routes = layout.routes(start, end, set(standing), self._unknown)
            for route in routes:
                piece = standing[route[-1]] = standing.pop(route[0])
                places = layout.name(route[0]), layout.name(route[-1])
                path = tuple(map(layout.point, route))
                interim = route is not routes[-1]
                self.steps.append(Carry(piece, *places, path, layout.travel_z, interim))
            if routes:
                return True
        return False

    def _ask(self, remove: Iterable[Spot], put: Iterable[Spot], reason: str) -> None:
        removed = tuple((SQUARES[spot], self._standing.pop(spot)) for spot in remove)
        added = {spot: self._goal[spot] for spot in put}
        self._standing |= added
        self.steps.append(Ask(removed, tuple((SQUARES[s], p) for s, p in added.items()), reason))


def _pieces(board: chess.BaseBoard) -> Pieces:
    return {
        (chess.square_file(square), chess.square_rank(square)): piece
        for square, piece in board.piece_map().items()
    }


def _pair(misplaced: Pieces, wanted: Pieces) -> dict[Spot, Spot]:
    """Which piece goes where, nearest first. A king leads, as it does in castling."""
    candidates = sorted(
        (piece.piece_type != chess.KING, math.dist(start, end), start, end)
        for start, piece in misplaced.items()
        for end in wanted
        if wanted[end] == piece
    )
    moves: dict[Spot, Spot] = {}
    for _, _, start, end in candidates:
        if start not in moves and end not in moves.values():
            moves[start] = end
    return moves
