"""What a plan is made of."""

from dataclasses import dataclass

import chess

from firmware_bridge.robot.geometry import Point


@dataclass(frozen=True)
class Carry:
    """Places are squares ("e4"), graveyard slots ("L3") or "aside", which is beside the board."""

    piece: chess.Piece
    origin: str
    target: str
    path: tuple[Point, ...]  # of the piece's base, with both ends
    travel_z: float  # at which a gripper and its piece clear all others
    interim: bool = False  # some piece stands aside, and a later step puts it back

    def __str__(self) -> str:
        return f"Carry the {piece_name(self.piece)} from {self.origin} to {self.target}"


@dataclass(frozen=True)
class Ask:
    """Work for a person. Later steps take it as done."""

    remove: tuple[tuple[chess.Square, chess.Piece], ...]
    put: tuple[tuple[chess.Square, chess.Piece], ...]
    reason: str

    def __str__(self) -> str:
        off = [f"the {piece_name(p)} off {chess.square_name(s)}" for s, p in self.remove]
        on = [f"a {piece_name(p)} on {chess.square_name(s)}" for s, p in self.put]
        jobs = [f"{verb} {', '.join(what)}" for verb, what in (("take", off), ("put", on)) if what]
        return f"Please {' and '.join(jobs)}: {self.reason}."


Step = Carry | Ask


def piece_name(piece: chess.Piece) -> str:
    return f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)}"
