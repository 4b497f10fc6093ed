"""Checks the values of flags. Each error says what was wrong and what would be right."""

import math
import re
from argparse import ArgumentTypeError
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    import chess

    from edge.arrays import Floats


def fen(text: str) -> "chess.Board":
    import chess

    from edge.games.chess.positions import faults

    try:
        board = chess.Board(text)
    except ValueError as error:
        raise ArgumentTypeError(f"bad FEN: {error}") from error
    if len(text.split()) < 3:  # as `read` prints it: assume the rights that the places allow
        board.castling_rights = chess.BB_CORNERS
        board.castling_rights = board.clean_castling_rights()
    elif board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS:
        board = chess.Board(text, chess960=True)
    if names := [str(fault.name).lower().replace("_", " ") for fault in faults(board)]:
        raise ArgumentTypeError(f"bad FEN: not a possible position ({', '.join(names)})")
    return board


def corners(text: str) -> "Floats":
    """From a1, h1, h8, a8 to the order of an oriented grid."""
    import numpy as np

    from edge.vision.grid import Grid

    try:
        points = np.array(re.split(r"[,\s]+", text.strip()), float).reshape(4, 2)[::-1]
    except ValueError as error:
        raise ArgumentTypeError("bad corners: give eight numbers, x,y of a1, h1, h8, a8") from error
    if not (np.abs(points - 0.5) <= 1).all():
        raise ArgumentTypeError("bad corners: give fractions of the picture, such as 0.25")
    if not Grid(points * 1000).is_plausible:
        raise ArgumentTypeError("bad corners: a1, h1, h8, a8 must go anticlockwise round a board")
    return points


def fps(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = math.nan
    if not 0.001 <= rate <= 1000:
        raise ArgumentTypeError(f"give frames a second from 0.001 to 1000, not {text!r}")
    return rate


def broker(text: str) -> tuple[str, int]:
    wrong = ArgumentTypeError(
        "give the broker as mqtt://HOST or mqtt://HOST:PORT, with no password"
    )
    try:
        url = urlsplit(text)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError as error:
        raise wrong from error
    if url.scheme != "mqtt" or not host or port == 0 or "@" in url.netloc or url.path.strip("/"):
        raise wrong
    return host, port or 1883


def table(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text):
        raise ArgumentTypeError("a table's name is 1 to 64 letters, digits, '-' or '_'")
    return text
