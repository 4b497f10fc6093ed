"""The [blackjack] table. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Annotated, Literal

from edge import values


@dataclass(frozen=True)
class BlackjackSettings:
    decks: Annotated[int, values.between(1, 8)] = 6
    hits_soft_17: bool = False
    double_after_split: bool = True
    surrender: bool = True
    peeks: bool = True  # a dealer's blackjack is shown before anyone plays
    dealer_side: Literal["top", "bottom", "left", "right"] = "top"
    dealer_share: Annotated[float, values.between(0.1, 0.9)] = 0.45  # of the picture
