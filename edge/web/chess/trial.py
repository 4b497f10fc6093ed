"""Reads an uploaded photo or video of chess, with the confidences that the page's slider needs."""

from collections.abc import Iterable, Iterator
from typing import Any

import chess

from edge import events, pipeline
from edge.arrays import Picture
from edge.capture.source import Frame
from edge.errors import InputError
from edge.games.chess.calibration import corners_of
from edge.games.chess.game import ChessGame
from edge.games.chess.pgn import games_in
from edge.games.chess.photo import PhotoReader
from edge.log import EventLog
from edge.vision.grid import Grid
from edge.web.chess.plies import replay_of
from edge.web.pictures import data_url


def read_photo(picture: Picture) -> dict[str, Any]:
    photo = PhotoReader().read(picture)
    confidences = dict(zip(chess.SQUARE_NAMES, map(float, photo.confidences), strict=True))
    return {**_annotated(picture, photo.grid, photo.board), "confidences": confidences}


def read_video(frames: Iterable[Frame]) -> dict[str, Any]:
    """Its games, and the last clear view of the board."""
    game, log = ChessGame(), EventLog("upload")
    last: tuple[Picture, Grid, chess.BaseBoard] | None = None

    def watched() -> Iterator[Frame]:
        nonlocal last
        for frame in frames:
            yield frame
            if game.is_settled and (view := game.onlooker.view) and (grid := game.grid):
                last = frame.picture, grid, view.board

    pipeline.play_out(watched(), game, log)
    log.close()
    entries = list(log.follow())
    moves = (entry.event for entry in entries if isinstance(entry.event, events.Move))
    confidences = {move.fen: move.confidence for move in moves}
    games = [replay_of(each.pgn(), confidences) for each in games_in(entries) if not each.is_blank]
    if not (last or games):
        raise InputError("no board was found in the video")
    return {**(_annotated(*last) if last else {}), "games": games}


def _annotated(picture: Picture, grid: Grid, board: chess.BaseBoard) -> dict[str, Any]:
    height, width = picture.shape[:2]
    return {
        "picture": data_url(picture),
        "corners": corners_of(grid, (width, height)),
        "placement": board.board_fen(),
    }
