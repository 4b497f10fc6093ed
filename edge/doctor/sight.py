"""Checks the models and the camera."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from statistics import median

import numpy as np

from edge.arrays import Picture
from edge.capture.sample import sample
from edge.capture.settings import is_live, shown
from edge.config import Config
from edge.doctor import tabletop, towns
from edge.doctor.finding import Finding
from edge.errors import InputError
from edge.events import GameName
from edge.games.chess.advice import advice
from edge.games.chess.eye import no_board_hint
from edge.games.chess.reader import Reader
from edge.journal import Journal
from edge.storage import DataDir
from edge.vision.finder import Finder, whole_picture

SLOW_MS = 250  # a reading slower than this cannot tell a move within 0.3 s

Look = Callable[[Picture], Finding]


def check_sight(config: Config) -> Iterator[Finding]:
    game = tabletop.game_at(config)
    picture = np.random.default_rng(0).integers(256, size=(480, 640, 3), dtype=np.uint8)
    try:
        timing, look = _chess(picture) if game == "chess" else _tabletop(game, config, picture)
    except (ImportError, ValueError, RuntimeError) as error:
        yield Finding("models", "fail", f"They do not load ({error}). Run the installer again.")
        return
    yield timing
    folder = DataDir(config.folder)
    if is_live(config.source) and folder.is_claimed():
        yield _as_the_daemon_sees_it(folder)
    else:
        yield from _camera(config, look)


def _chess(picture: Picture) -> tuple[Finding, Look]:
    finder, reader = Finder(), Reader()
    grid, view = whole_picture(picture), picture[:192, :192].copy()
    reading = _milliseconds(lambda: reader.read(grid, picture, 0))
    finding = _milliseconds(lambda: finder.model(view, view))
    times = f"A reading takes {reading:.0f} ms, and a pass of the finder {finding:.0f} ms."
    if reading > SLOW_MS:
        slow = f"{times} Moves will lag; use a 64-bit system and cooling."
        return Finding("models", "note", slow), partial(_board, finder)
    return Finding("models", "ok", times), partial(_board, finder)


def _tabletop(game: GameName, config: Config, noise: Picture) -> tuple[Finding, Look]:
    if game == "tiny-towns":
        return _timed(towns.reader_for(config), towns.verdict, noise)
    return _timed(tabletop.reader_for(game).read, partial(tabletop.verdict, game), noise)


def _timed[T](
    read: Callable[[Picture], T], verdict: Callable[[Picture, T], tuple[bool, str]], noise: Picture
) -> tuple[Finding, Look]:
    def look(picture: Picture) -> Finding:
        is_well, words = verdict(picture, read(picture))
        return Finding("table", "ok" if is_well else "note", words)

    reading = _milliseconds(lambda: read(noise))
    return Finding("models", "ok", f"A look at a bare table takes {reading:.0f} ms."), look


def _camera(config: Config, look: Look) -> Iterator[Finding]:
    try:
        frames = sample(config.source, config.camera)
    except InputError as error:
        yield Finding("camera", "fail", str(error))
        return
    (width, height), picture = frames[-1].size, frames[-1].picture
    yield Finding("camera", "ok", f"{shown(config.source)} gives {width}x{height}.")
    yield look(picture)


def _board(finder: Finder, picture: Picture) -> Finding:
    if not (boards := finder.find_all(picture)):
        return Finding("board", "note", f"None is in view. {no_board_hint(picture)}")
    if lines := advice(boards[0], picture):
        return Finding("board", "note", " ".join(lines))
    return Finding("board", "ok", "In view, and well lit.")


def _as_the_daemon_sees_it(folder: DataDir) -> Finding:
    """Only one process can hold a camera."""
    status = None
    with suppress(InputError):  # the journal's own check names that
        status = Journal(folder.journal, only_reads=True).latest_status()
    message = f"The running daemon says: {status.message if status else 'nothing yet.'}"
    return Finding("camera", "fail" if status and status.state == "no_camera" else "ok", message)


def _milliseconds(job: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        job()
        return (time.perf_counter() - start) * 1000

    return median(once() for _ in range(7))
