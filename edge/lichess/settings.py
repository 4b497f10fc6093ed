"""The [lichess] table. Imports nothing heavy."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import urlsplit

from edge import values
from edge.shapes import secret


def _address(text: str) -> None:
    url = urlsplit(text)
    if url.scheme not in ("http", "https") or not url.hostname or url.username or url.query:
        raise ValueError("give an address such as https://lichess.org")


def _round_id(text: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9]{8}", text):
        raise ValueError("give the round's id: the last 8 letters and digits of its address")


@dataclass(frozen=True)
class LichessSettings:
    url: Annotated[str, _address] = "https://lichess.org"
    token: str = secret("LICHESS_TOKEN")
    broadcast_round: Annotated[str, _round_id] | None = None
    import_games: bool = False

    against: Literal["anyone", "ai"] = "anyone"
    minutes: Annotated[int, values.between(1, 180)] = 15
    increment: Annotated[int, values.between(0, 60)] = 10
    days: Literal[1, 2, 3, 5, 7, 10, 14] | None = None  # a move; in place of a clock
    rated: bool = False
    ask_first: bool = False
