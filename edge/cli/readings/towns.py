"""A photo of Tiny Towns."""

from functools import partial

from edge.arrays import Picture
from edge.cli.readings import Reader, Reading
from edge.config import Config
from edge.games.tiny_towns.annotate import annotated
from edge.games.tiny_towns.decoding import towns_in
from edge.games.tiny_towns.layout import scored
from edge.games.tiny_towns.ranking import ranked
from edge.games.tiny_towns.reader import TownReader
from edge.games.tiny_towns.words import sheets

_LIVE_ONLY = "changed", "mended"


def reader(config: Config) -> Reader:
    return partial(_towns, TownReader(), config)


def _towns(reader: TownReader, config: Config, picture: Picture) -> Reading:
    layouts = towns_in(reader, picture, config.corners)
    towns = ranked(scored(layouts, config.tiny_towns))
    fields = [{key: each for key, each in town.items() if key not in _LIVE_ONLY} for town in towns]
    unsure = [f"{square} (town {town['id']})" for town in towns for square in town["uncertain"]]
    return Reading({"towns": fields}, sheets(towns), unsure, partial(annotated, picture, towns))
