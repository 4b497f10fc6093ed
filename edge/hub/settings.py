"""The [hub] table. Imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class HubSettings:
    pairings: Path | None = None
