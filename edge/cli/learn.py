"""`tablesight learn`: adapts the reading to this set and camera, from a known position."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import chess

from edge import values
from edge.arrays import Ints, Picture
from edge.capture.photos import load_photo_quietly
from edge.capture.sample import sample
from edge.cli.settings import settings
from edge.config import Config
from edge.errors import InputError
from edge.games.chess.calibration import Calibration
from edge.games.chess.learning import Shelf, misread
from edge.games.chess.lesson_files import Lesson, add_lessons, keep_lessons
from edge.games.chess.lessons import UNKNOWN, teachable
from edge.games.chess.photo import PhotoReader
from edge.games.chess.reading import EMPTY
from edge.games.chess.shelf_file import load_shelf, save_shelf
from edge.games.chess.study import Study
from edge.storage import DataDir, load


def main(options: Namespace) -> int:
    config = settings(options)
    folder = DataDir(config.folder)
    folder.claim()
    notes = ["Every earlier set is forgotten."] if options.forget else []
    if options.forget and not (options.pictures or options.source):
        keep_lessons(0, folder.lessons)
        folder.sets.unlink(missing_ok=True)
        print(*notes)
        return 0
    board = values.fen(options.fen) if options.fen else chess.Board()
    shelf = Shelf() if options.forget else load_shelf(folder)
    # The config's corners are those of the table's camera, and a photo may be from any other.
    reader = PhotoReader(options.corners if options.pictures else config.corners)
    saved = None if options.pictures or config.corners else load(Calibration, folder.calibration)
    lessons = []
    for name, picture in _pictures(options.pictures, config):
        try:
            grid = reader.find(picture, saved)
            study = reader.examiner.study(grid, picture)
            contents = _contents(study, board)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        shelf, note = _taught(shelf, study, contents)
        notes.append(f"{name}: {note}")
        lessons.append(Lesson(picture, grid, contents).trimmed())
    add_lessons(lessons, folder.lessons)
    if options.forget:
        keep_lessons(len(lessons), folder.lessons)
    save_shelf(shelf, folder.sets)
    print(*notes, f"Saved in {folder.sets}", sep="\n")
    return 0


def _pictures(paths: list[Path], config: Config) -> Iterator[tuple[str, Picture]]:
    for path in paths:
        yield str(path), load_photo_quietly(path)
    if not paths:
        yield "the camera", sample(config.source, config.camera)[0].picture


def _contents(study: Study, board: chess.Board) -> Ints:
    if (contents := teachable(study, board)) is None:
        position = "start" if board.board_fen() == chess.STARTING_BOARD_FEN else "given"
        raise InputError(
            f"this is not the {position} position. Set the pieces up, or say with --fen what it is"
        )
    if (study.glance.hidden[contents != EMPTY] > 0.5).sum() > 2:
        raise InputError("some pieces are hidden. Take hands away, and show the whole board")
    return contents


def _taught(shelf: Shelf, study: Study, contents: Ints) -> tuple[Shelf, str]:
    which = "more of a known set" if shelf.recognise(study) else "a new set"
    shelf = shelf.taught(study, contents, by_user=True)
    before, after = misread(study, contents), misread(shelf.adapted(study), contents)
    note = f"learned {which}. Squares that looked like something else: {before}, now {after}."
    if left_out := int((contents == UNKNOWN).sum()):
        note += f" {left_out} left out: check that each piece is on its own square."
    return shelf, note
