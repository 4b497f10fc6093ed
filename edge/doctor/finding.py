"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Literal["ok", "note", "fail"]
    message: str  # unless all is well, it names the fix

    def __str__(self) -> str:
        return f"{self.verdict:4}  {self.check:11}  {self.message}"
