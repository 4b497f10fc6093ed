"""What is known to stand in the slots beside the board."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import chess

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.steps import Carry

# Left and right as White sees them. 1 to 8 are next to the board, by rank; 9 to 16 lie behind.
SLOTS = tuple(f"{side}{number}" for side in "LR" for number in range(1, 17))


@dataclass(frozen=True)
class Graveyard:
    """A slot holds a piece or None. One that is not listed is unknown, and is kept clear of."""

    known: Mapping[str, chess.Piece | None] = field(default_factory=dict)

    @classmethod
    def empty(cls) -> Self:
        """For when a person says that every slot is empty."""
        return cls(dict.fromkeys(SLOTS))

    @classmethod
    def from_data(cls, data: object) -> Self:
        symbols = ["", *"PNBRQKpnbrqk"]
        if not isinstance(data, dict) or any(
            slot not in SLOTS or symbol not in symbols for slot, symbol in data.items()
        ):
            raise RobotError("The graveyard's record is damaged", "say again what the slots hold")
        return cls({slot: chess.Piece.from_symbol(s) if s else None for slot, s in data.items()})

    def to_data(self) -> dict[str, str]:
        return {slot: piece.symbol() if piece else "" for slot, piece in self.known.items()}

    @property
    def unknown(self) -> list[str]:
        return [slot for slot in SLOTS if slot not in self.known]

    def confirm(self, slot: str, piece: chess.Piece | None) -> "Graveyard":
        if slot not in SLOTS:
            raise RobotError(f"There is no slot {slot}", "use L1 to L16 or R1 to R16")
        return Graveyard({**self.known, slot: piece})

    def during(self, step: Carry) -> "Graveyard":
        touched = step.origin, step.target
        return Graveyard({slot: p for slot, p in self.known.items() if slot not in touched})

    def after(self, step: Carry) -> "Graveyard":
        changes = {step.origin: None, step.target: step.piece}
        return Graveyard({**self.known, **{s: p for s, p in changes.items() if s in SLOTS}})
