"""Reads an uploaded photo or video of Tiny Towns. The page then has the table score it."""

from collections.abc import Iterable, Mapping
from typing import Any

from edge.arrays import Picture
from edge.capture.source import Frame
from edge.errors import InputError
from edge.games.tiny_towns.decoding import towns_in
from edge.games.tiny_towns.game import TownsGame
from edge.games.tiny_towns.layout import Layout, scored
from edge.games.tiny_towns.reader import TownReader
from edge.games.tiny_towns.settings import TownSettings
from edge.web.pictures import data_url


def read_photo(picture: Picture) -> dict[str, Any]:
    return _result(picture, towns_in(TownReader(), picture))


def read_video(frames: Iterable[Frame]) -> dict[str, Any]:
    """The towns as they stand at the last frame that shows any."""
    game, last = TownsGame(TownSettings()), None
    for frame in frames:
        game.see(frame)
        last = frame if game.places or not last else last
    game.finish()
    layouts = {number: board.layout for number, board in sorted(game.lookout.boards.items())}
    return _result(last.picture if last else None, layouts)


def _result(picture: Picture | None, layouts: Mapping[int, Layout]) -> dict[str, Any]:
    if picture is None or not layouts:
        raise InputError("no towns were found")
    towns = [vars(town) for town in scored(layouts, TownSettings())]
    return {"picture": data_url(picture), "towns": towns}
