"""Reads an uploaded photo or video of cards or dice."""

from collections.abc import Iterable
from typing import Any

from edge.arrays import Picture
from edge.capture.source import Frame
from edge.config import Config
from edge.errors import InputError
from edge.events import Cards, Event, GameName, Roll
from edge.games.catalogue import tabletop_game
from edge.web.pictures import data_url

MOST_EVENTS = 200


def read_photo(name: GameName, picture: Picture) -> dict[str, Any]:
    return read_video(name, [Frame(0, picture)])


def read_video(name: GameName, frames: Iterable[Frame]) -> dict[str, Any]:
    """What was told, and the picture of the last of it that shows anything."""
    game, told = tabletop_game(name, Config()), list[dict[str, Any]]()
    shown: tuple[Picture, dict[str, Any]] | None = None

    def note(frame: Frame, events: Iterable[Event]) -> None:
        nonlocal shown
        for event in events:
            if isinstance(event, Cards | Roll):
                told.append({"t": frame.t, event.event_type: vars(event)})
                is_bare = isinstance(event, Cards) and not event.cards
                shown = shown if is_bare else (frame.picture, told[-1])

    frame = None
    for frame in frames:
        note(frame, game.see(frame))
    if frame:
        note(frame, game.finish())
    if not shown:
        raise InputError(f"no {'dice' if name == 'dice' else 'cards'} were found")
    return {"picture": data_url(shown[0]), "shown": shown[1], "told": told[-MOST_EVENTS:]}
