"""The [hub] table. Imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class HubSettings:
    pairings: Path | None = None
    pgn_file: Path | None = None  # games.pgn in the data folder, unless given
    wait_for_arbiter: bool = False  # whether even the first round has to be opened
