"""The known sets as they are stored. Those of other models are learned again."""

import logging
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from edge.arrays import Floats
from edge.games.chess.examiner import Examiner
from edge.games.chess.learning import KnownSet, Shelf
from edge.games.chess.lesson_files import Lesson, lessons_in
from edge.games.chess.reader import Reader
from edge.games.chess.reading import SYMBOLS
from edge.games.chess.study import Verdicts
from edge.storage import DataDir, load, save
from edge.vision.model import MODELS

_WIDTHS = (3, 104, 6, 144)  # of the logits and traits of sides, and of kinds
_PALETTE = 13

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Set:
    symbols: str
    numbers: str  # half floats in Base64: the palette, then a row for each symbol
    is_users: bool

    def __post_init__(self) -> None:
        self.known()

    @staticmethod
    def of(known: KnownSet) -> "_Set":
        rows = np.hstack([*vars(known.sides).values(), *vars(known.kinds).values()])
        numbers = np.append(known.palette, rows).astype("<f2").tobytes()
        symbols = "".join(SYMBOLS[each] for each in known.symbols)
        return _Set(symbols, b64encode(numbers).decode(), known.is_users)

    def known(self) -> KnownSet:
        numbers: Floats = np.frombuffer(b64decode(self.numbers), "<f2").astype(np.float32)
        rows = numbers[_PALETTE:].reshape(len(self.symbols), sum(_WIDTHS))
        parts = np.hsplit(np.nan_to_num(rows), np.cumsum(_WIDTHS[:-1]))
        symbols = np.array([SYMBOLS.index(each) for each in self.symbols], int)
        sides, kinds = Verdicts(*parts[:2]), Verdicts(*parts[2:])
        return KnownSet(numbers[:_PALETTE], symbols, sides, kinds, self.is_users)


@dataclass(frozen=True)
class _Stored:
    models: int  # a checksum of the nets whose outputs these are
    sets: tuple[_Set, ...]
    format: Literal[1] = 1


@cache
def _models() -> int:
    names = ("chess_reader", "piece_kinds")
    return zlib.crc32(b"".join((MODELS / f"{name}.tflite").read_bytes() for name in names))


def _usable(path: Path) -> _Stored | None:
    stored = load(_Stored, path)
    if stored and stored.models != _models():
        _log.info("%s is not used: other models made it, so the lessons are gone over again", path)
        return None
    return stored


def save_shelf(shelf: Shelf, path: Path) -> None:
    if path.exists() and not _usable(path):  # another release may read it
        path.replace(path.with_suffix(".old.json"))
    save(_Stored(_models(), tuple(map(_Set.of, shelf.sets))), path)


def load_shelf(folder: DataDir, may_write: bool = False) -> Shelf:
    if stored := _usable(folder.sets):
        return Shelf(tuple(each.known() for each in stored.sets))
    shelf = _relearned(list(lessons_in(folder.lessons)))
    if shelf.sets and may_write:
        with suppress(OSError):  # it only saves time at the next start
            save_shelf(shelf, folder.sets)
    return shelf


def _relearned(lessons: list[Lesson]) -> Shelf:
    shelf = Shelf()
    if lessons:
        examiner = Examiner(Reader(), mirrors=True)
        for each in lessons:
            study = examiner.study(each.grid, each.picture)
            shelf = shelf.taught(study, each.contents, by_user=True)
    return shelf
