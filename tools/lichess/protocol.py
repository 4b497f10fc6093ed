"""Requests, answers and streams, as the parts of the server see them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

Json = dict[str, Any]
OK = {"ok": True}


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    form: dict[str, str]
    text: str
    content_type: str
    t: float
    status: int | None = None  # None for as long as it is not answered


class RefusalError(Exception):
    """`is_violation` if a client that follows the documents would never have asked."""

    def __init__(self, text: str, status: int = 400, is_violation: bool = False) -> None:
        super().__init__(text)
        self.status, self.is_violation = status, is_violation


def require(is_so: object, text: str) -> None:
    if not is_so:
        raise RefusalError(text, is_violation=True)


def number(form: dict[str, str], key: str, least: float, most: float, whole: bool = True) -> float:
    text = form.get(key, "")
    is_number = (text if whole else text.replace(".", "", 1)).isdecimal()
    require(is_number and least <= float(text) <= most, f"{key} must be from {least} to {most}")
    return float(text)


def new_id() -> str:
    return secrets.token_hex(4)


@dataclass(eq=False)
class Feed:
    """One open ndjson stream."""

    keep_alive_s: float
    lines: SimpleQueue[Json | None] = field(default_factory=SimpleQueue)
    is_open: bool = True
    is_dropped: bool = False  # cut, with no last chunk
    is_silent: bool = False  # not even keep-alives

    def send(self, line: Json) -> None:
        if self.is_open and not self.is_silent:
            self.lines.put(line)

    def end(self) -> None:
        self.is_open = False
        self.lines.put(None)


Answer = Json | str | Feed | tuple[int, Json]
# The method and the path's pattern, the scope that it needs, and what answers it.
Route = tuple[str, str | None, Callable[..., Answer]]
