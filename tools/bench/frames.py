"""What one frame can cost the loop. These run in this process, on one thread."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, cycle, islice, takewhile
from statistics import median

from edge import pipeline
from edge.arrays import Picture
from edge.capture.photos import load_photo
from edge.capture.recording import open_recording
from edge.capture.source import Frame
from edge.config import Config
from edge.games.catalogue import tabletop_game
from edge.games.chess.examiner import Examiner
from edge.games.chess.game import ChessGame
from edge.games.chess.reader import Reader
from edge.log import EventLog
from edge.vision.finder import Finder
from tools.bench import stock
from tools.bench.figures import Figure, Figures
from tools.bench.footage import Clip
from tools.bench.meter import Meter
from tools.bench.recordings import BLITZ, GAME, OTHER_SIZES, TABLES

REPEATS = 9
STILL_S = 12
GAPS = 2, 3, 4, 5, 6, 8, 12  # plies


def still_table(meter: Meter, clip: Clip) -> Figures:
    """The clip's first second, before any hand comes, over and over."""
    name, fps = clip.game, clip.fps
    game = ChessGame() if name == "chess" else tabletop_game(name, Config())
    pictures = [frame.picture for frame in islice(open_recording(clip.path), fps)]
    seconds = [
        [Frame(second + at / fps, picture) for at, picture in enumerate(pictures)]
        for second in range(STILL_S)
    ]
    log = EventLog("bench")
    units = meter.units(partial(pipeline.play, frames, game, log) for frames in seconds)[2:]
    yield Figure(f"a still table, {name}: a frame", sum(units) / len(units) / fps, "units", 0.06)


def looks(meter: Meter, picture: Picture) -> Figures:
    finder, reader, size = Finder(), Reader(), f"{len(picture)}p"
    grid = finder.find_all(picture)[0]
    # Each gets a copy, since what is made from a picture is kept with it.
    finds = meter.units(partial(finder.find_all, picture.copy()) for _ in range(REPEATS))
    reads = meter.units(partial(reader.read, grid, picture.copy(), 0) for _ in range(REPEATS))
    yield Figure(f"{size}: finding the board", median(finds), "units", 9)
    yield Figure(f"{size}: one reading", median(reads), "units", 2)
    study = Examiner(reader, mirrors=False).study
    studies = meter.units(partial(study, grid, picture.copy()) for _ in range(REPEATS))
    yield Figure(f"{size}: a close look at 32 pieces", median(studies), "units")


def _dearest(meter: Meter, frames: Sequence[Frame]) -> float:
    """After the board is found. Each frame's cost is the lesser of two tries."""
    first, second = (
        meter.units(partial(game.see, Frame(each.t, each.picture.copy())) for each in frames)
        for game in (ChessGame(), ChessGame())
    )
    return max(min(pair) for pair in zip(first[1:], second[1:], strict=True))


def gaps(meter: Meter) -> Figures:
    """The long game, with plies missing between its stills."""
    files = sorted(stock.stills(stock.LONG_GAME).iterdir())
    steps = (step for gap in cycle(GAPS) for step in (1, gap))
    plies = takewhile(lambda ply: ply < len(files), accumulate(steps, initial=0))
    frames = [Frame(t, load_photo(files[ply])) for t, ply in enumerate(plies)]
    yield Figure(
        "the dearest frame, after gaps of 2 to 12 plies", _dearest(meter, frames), "units", 25
    )


def frames(meter: Meter) -> Figures:
    for clip in (GAME, *TABLES.values()):
        yield from still_table(meter, clip)
    for clip in sorted((BLITZ, *OTHER_SIZES), key=lambda clip: clip.size):
        yield from looks(meter, stock.first_picture(clip))
    yield from gaps(meter)
    yield Figure("one unit", meter.unit_ms, "ms")
