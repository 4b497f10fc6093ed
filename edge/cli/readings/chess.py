"""A photo of a chess board."""

import logging
from functools import partial

import chess

from edge.arrays import Picture
from edge.cli.readings import Reader, Reading
from edge.config import Config
from edge.games.chess.annotate import annotated
from edge.games.chess.photo import PhotoReader
from edge.games.chess.shelf_file import load_shelf
from edge.storage import DataDir

_log = logging.getLogger(__name__)


def reader(config: Config) -> Reader:
    return partial(_chess, PhotoReader(config.corners, load_shelf(DataDir(config.folder))))


def _chess(reader: PhotoReader, picture: Picture) -> Reading:
    photo = reader.read(picture)
    if photo.is_other_set:
        _log.info("this set or light is not one that was learned, so it is read as new")
    unsure = [chess.square_name(square) for square in photo.uncertain]
    drawn = partial(annotated, photo, photo.uncertain)
    return Reading(photo.to_json(), photo.board.board_fen(), unsure, drawn)
