"""What `tablesight read` says and draws of a photo. Only the chosen game's module is imported."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, cast

from edge.arrays import Picture
from edge.config import Config

_MODULES = {"blackjack": "cards", "tiny-towns": "towns"}


@dataclass(frozen=True)
class Reading:
    fields: dict[str, Any]
    text: str
    unsure: list[str]
    drawn: Callable[[], Picture]


Reader = Callable[[Picture], Reading]


def reader_for(config: Config) -> Reader:
    module = import_module(f"{__name__}.{_MODULES.get(config.game, config.game)}")
    return cast(Reader, module.reader(config))
