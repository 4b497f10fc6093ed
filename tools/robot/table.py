"""Pieces on a table, in mm, and what a moving head does to them. It shares no planning code."""

import cmath
import math
import random
import threading
from dataclasses import dataclass

import chess

from firmware_bridge.robot.geometry import Point

LIMITS = ((-900.0, 0.0), (-650.0, 0.0), (-220.0, 0.0))
KING_HEIGHT = 95.0
_HEIGHTS = dict(zip(chess.PIECE_TYPES, (50.0, 60.0, 70.0, 55.0, 85.0, KING_HEIGHT), strict=True))
_JAWS = 0.45  # the open gripper's radius, in squares


@dataclass(frozen=True)
class Build:
    magnet: bool = False
    square: float = 55
    base: float = 0.75 * 55
    off_centre: float = 5  # a person puts every piece this far out, in any direction
    drag: float = 2
    turn: float = 0.03  # radians
    slope: float = 0.01


@dataclass(eq=False)
class Man:
    piece: chess.Piece
    at: complex


class Table:
    """Files and ranks count from a1. A person may act from any thread."""

    def __init__(self, build: Build, board: chess.BaseBoard, seed: int = 0) -> None:
        self.build, self._random = build, random.Random(seed)
        self._file = cmath.rect(build.square, build.turn)
        self._a1 = complex(-450, -325) - self._file * (3.5 + 3.5j)
        self._lock = threading.RLock()
        self._standing: list[Man] = []
        self._held: Man | None = None
        self._held_at = 0.0  # above its base
        self.head = Point(-30, -30, -10)
        self.problems: list[str] = []
        self.fallen: list[chess.Piece] = []
        self.drop_next = False  # the next piece falls over as it sets off, and rolls away
        self.arrange(board)

    def point(self, file: float, rank: float) -> Point:
        at = self._a1 + self._file * complex(file, rank)
        return Point(at.real, at.imag, self._surface(at))

    def locate(self, point: Point) -> tuple[float, float]:
        at = (complex(point.x, point.y) - self._a1) / self._file
        return at.real, at.imag

    @property
    def carried(self) -> chess.Piece | None:
        return held.piece if (held := self._held) else None

    def pieces(self) -> dict[tuple[int, int], chess.Piece]:
        """By nearest file and rank, also beside the board, without a piece being carried."""
        with self._lock:
            return {self._cell(man): man.piece for man in self._standing}

    def placement(self) -> chess.BaseBoard:
        board = chess.BaseBoard.empty()
        for (file, rank), piece in self.pieces().items():
            if 0 <= file < 8 and 0 <= rank < 8:
                board.set_piece_at(chess.square(file, rank), piece)
        return board

    def put(self, file: int, rank: int, piece: chess.Piece | None) -> None:
        """A person takes away whatever stands there, and puts the piece down."""
        with self._lock:
            self._standing = [man for man in self._standing if self._cell(man) != (file, rank)]
            if piece:
                error = cmath.rect(self.build.off_centre, self._random.uniform(0, math.tau))
                self._standing.append(
                    Man(piece, self._a1 + self._file * (file + rank * 1j) + error)
                )

    def arrange(self, board: chess.BaseBoard) -> None:
        """A person makes the board look so, and touches only the squares that differ."""
        with self._lock:
            now = self.placement()
            for square in chess.SQUARES:
                if (piece := board.piece_at(square)) != now.piece_at(square):
                    self.put(chess.square_file(square), chess.square_rank(square), piece)

    def move_head(self, target: Point) -> None:
        with self._lock:
            start, self.head = self.head, target
            if not all(low <= v <= high for v, (low, high) in zip(target, LIMITS, strict=True)):
                self.problems.append(f"left the limits at {target}")
            a, b = complex(start.x, start.y), complex(target.x, target.y)
            if self._held and self.drop_next and a != b:
                self.fallen.append(self._held.piece)
                self._held, self.drop_next = None, False
            if not self.build.magnet:
                self._sweep_gripper(a, b, min(start.z, target.z))
            elif self._held:
                self._drag(self._held, a, b)

    def grip(self) -> None:
        with self._lock:
            if self._held:
                return
            head = complex(self.head.x, self.head.y)
            near = [man for man in self._standing if abs(man.at - head) < self.build.base / 2]
            self._held_at = self.head.z - self._surface(head)
            if len(near) != 1:
                self.problems.append(f"gripped {len(near)} pieces at {self.head}")
            elif (
                self.build.magnet or 0.3 < self._held_at / _HEIGHTS[near[0].piece.piece_type] < 0.8
            ):
                self._held = near[0]
                self._standing.remove(self._held)
                self._slide(self._held, head)  # jaws centre it, and a magnet pulls it in
            else:
                self.problems.append(f"gripped {near[0].piece} at {self._held_at:.0f} mm")

    def release(self) -> None:
        with self._lock:
            man, self._held = self._held, None
            if not man:
                return
            if not self.build.magnet and self.head.z - self._held_at > self._surface(man.at) + 1:
                self.fallen.append(man.piece)
                self.problems.append(f"let {man.piece} fall at {self.head}")
                return
            self._standing.append(man)
            if abs(man.at - self._a1 - self._file * complex(*self._cell(man))) > 1:
                self.problems.append(f"left {man.piece} off centre at {self.head}")

    def _drag(self, man: Man, a: complex, b: complex) -> None:
        """As on a short leash: the piece swings in behind the magnet within a few lengths."""
        drag, length = self.build.drag, abs(b - a)
        for gone in [*(step * drag for step in (1, 2, 4) if step * drag < length), length]:
            magnet = a + (b - a) * gone / length if length else b
            if (slack := abs(magnet - man.at)) > drag:
                self._slide(man, magnet + (man.at - magnet) * drag / slack)

    def _slide(self, man: Man, end: complex) -> None:
        for other in self._near(man.at, end, self.build.base):
            self.problems.append(f"{man.piece} hit {other.piece} at {self._cell(other)}")
        man.at = end

    def _sweep_gripper(self, a: complex, b: complex, z: float) -> None:
        lowest = z - self._held_at if self._held else z
        if lowest < max(self._surface(a), self._surface(b)) - 1:
            self.problems.append(f"pressed into the table at {self.head}")
        for man in self._near(a, b, _JAWS * self.build.square + self.build.base / 2):
            is_between_jaws = not self._held and a == b and abs(man.at - a) < self.build.base / 2
            top = self._surface(man.at) + _HEIGHTS[man.piece.piece_type]
            if lowest < top and not is_between_jaws:
                self.problems.append(f"the gripper hit {man.piece} at {self._cell(man)}")
        if self._held:
            self._held.at = b

    def _near(self, a: complex, b: complex, distance: float) -> list[Man]:
        length, middle = abs(b - a), (a + b) / 2
        backwards, half = (length / (b - a) if length else 1), length / 2
        reach = half + distance
        return [
            man
            for man in self._standing
            if abs(man.at - middle) < reach
            and math.hypot(max(0, abs((p := (man.at - middle) * backwards).real) - half), p.imag)
            < distance
        ]

    def _cell(self, man: Man) -> tuple[int, int]:
        at = (man.at - self._a1) / self._file
        return round(at.real), round(at.imag)

    def _surface(self, at: complex) -> float:
        return -190 + (0 if self.build.magnet else self.build.slope * (at.real + 450))
