"""Checks the values of flags, settings and commands. Each error says what would be right."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

if TYPE_CHECKING:
    import chess

    from edge.arrays import Floats


class Broker(NamedTuple):
    host: str
    port: int
    is_tls: bool


def fen(text: str) -> "chess.Board":
    import chess

    from edge.games.chess.positions import faults

    try:
        board = chess.Board(text)
    except ValueError as error:
        raise ValueError(f"bad FEN: {error}") from error
    if len(text.split()) < 3:  # as `read` prints it: assume the rights that the places allow
        board.castling_rights = chess.BB_CORNERS
        board.castling_rights = board.clean_castling_rights()
    elif board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS:
        board = chess.Board(text, chess960=True)
    if names := [str(fault.name).lower().replace("_", " ") for fault in faults(board)]:
        may_be_blacks_turn = len(text.split()) == 1 and board.was_into_check()
        hint = '; add " b" if Black is to move' if may_be_blacks_turn else ""
        raise ValueError(f"bad FEN: not a possible position ({', '.join(names)}){hint}")
    return board


def corners(numbers: Sequence[float | str]) -> "Floats":
    """From a1, h1, h8, a8 to the order of an oriented grid."""
    import numpy as np

    from edge.vision.grid import Grid

    try:
        points = np.array(numbers, float).reshape(4, 2)[::-1]
    except ValueError as error:
        raise ValueError("bad corners: give eight numbers, x,y of a1, h1, h8, a8") from error
    if not (np.abs(points - 0.5) <= 1).all():
        raise ValueError("bad corners: give fractions of the picture, such as 0.25")
    if not Grid(points * 1000).is_plausible:
        raise ValueError("bad corners: a1, h1, h8, a8 must go anticlockwise round a board")
    return points


def outline(numbers: Sequence[float | str]) -> "Floats":
    """As `corners`, or clockwise from the top left, as a town's corners are printed."""
    import numpy as np

    with suppress(ValueError):
        return corners(np.reshape(numbers, (4, 2))[::-1].ravel().tolist())
    return corners(numbers)


def between(least: float, most: float) -> Callable[[float], None]:
    def check(number: float) -> None:
        if not least <= number <= most:
            raise ValueError(f"give a number from {least} to {most}, not {number:g}")

    return check


def fps(rate: float) -> None:
    if not 0.001 <= rate <= 1000:
        raise ValueError("give frames a second from 0.001 to 1000")


def broker(text: str) -> Broker:
    wrong = ValueError("give the broker as mqtt://HOST:PORT or mqtts://HOST:PORT, with no password")
    try:
        url = urlsplit(text)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError as error:
        raise wrong from error
    is_bare = host and port != 0 and "@" not in url.netloc and not url.path.strip("/")
    if url.scheme not in ("mqtt", "mqtts") or not is_bare:
        raise wrong
    is_tls = url.scheme == "mqtts"
    return Broker(host, port or (8883 if is_tls else 1883), is_tls)


def name(text: str) -> None:
    """Of a table, which must be safe in topics and file names."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text):
        raise ValueError("a name is 1 to 64 letters, digits, '-' or '_'")


def topic(text: str) -> None:
    for level in text.split("/"):
        name(level)


def piece(text: str) -> None:
    if not re.fullmatch("[PNBRQKpnbrqk]", text):
        raise ValueError("give a piece as its letter in FEN, such as Q for the white queen")


def tag(text: str) -> None:
    if len(text) > 255:
        raise ValueError("a PGN tag holds at most 255 characters")
