"""The live game's close looks: at the pieces when their kinds matter, and to learn the set."""

from dataclasses import dataclass, replace

import chess

from edge.arrays import Mask
from edge.capture.photos import from_jpeg, jpeg
from edge.capture.source import Frame
from edge.games.chess.decoding import board_of
from edge.games.chess.evidence import by_square
from edge.games.chess.examiner import Examiner
from edge.games.chess.learning import Shelf
from edge.games.chess.lessons import teachable
from edge.games.chess.positions import Position
from edge.games.chess.reader import Reader
from edge.games.chess.reading import EMPTY, Reading, Sight
from edge.games.chess.scorer import Scorer
from edge.games.chess.starts import STANDARD
from edge.vision.grid import Grid

LONG_GAP = 7  # squares that were filled or emptied unseen
MOST_HIDDEN = 2
LESSON_PLIES, LAST_LESSON = 12, 60


@dataclass(frozen=True, eq=False)
class _Snapshot:
    scorer: Scorer
    position: Position
    grid: Grid
    jpeg: bytes  # it may wait for minutes, and a whole frame is megabytes


class Student:
    def __init__(self, reader: Reader, shelf: Shelf) -> None:
        self.examiner, self._shelf = Examiner(reader, mirrors=False), shelf
        self._news: Shelf | None = None
        self._snapshot: _Snapshot | None = None
        self._last: _Snapshot | None = None

    def take_news(self) -> Shelf | None:
        """The shelf, if something was learned since the last call."""
        news, self._news = self._news, None
        return news

    def sharpened(self, sight: Sight, grid: Grid, frame: Frame, scorer: Scorer | None) -> Sight:
        """With better kinds in its reading, if something hangs on them."""
        reading = sight.reading
        is_clear = reading and (reading.hidden > 0.5).sum() <= MOST_HIDDEN
        if not (reading and is_clear):
            return sight
        if not _kinds_matter(reading, scorer):
            self.examiner.rest()
            return sight
        study = self._shelf.adapted(self.examiner.study(grid, frame.picture))
        return replace(sight, reading=study.kinds_for(reading))

    def watch(self, sight: Sight, grid: Grid, frame: Frame, scorer: Scorer) -> None:
        """A position is learned once a later move bears it out, and while no move is being made."""
        waiting = self._snapshot
        if waiting and not (waiting.scorer is scorer and _is_trusted(scorer, waiting.position)):
            self._snapshot = None
        elif waiting and not sight.moving.any():
            if scorer.record.confirmed.depth > waiting.position.depth:
                self._learn(waiting)
        elif not waiting and sight.reading and self._is_due(scorer):
            is_clear = not sight.moving.any() and sight.reading.hidden.max() < 0.3
            if is_clear and scorer.tracker.best.position is scorer.record.told:
                self._snapshot = _Snapshot(
                    scorer, scorer.record.told, grid, jpeg(frame.picture, 97)
                )

    def _is_due(self, scorer: Scorer) -> bool:
        told, last = scorer.record.told, self._last
        due = last.position.depth + LESSON_PLIES if last and last.scorer is scorer else 0
        return scorer.has_begun and due <= told.depth <= LAST_LESSON and _is_trusted(scorer, told)

    def _learn(self, snapshot: _Snapshot) -> None:
        study = self.examiner.study(snapshot.grid, from_jpeg(snapshot.jpeg))
        self.examiner.rest()
        self._snapshot, self._last = None, snapshot
        as_read = snapshot.scorer.tracker.best.facing.as_read(snapshot.position.contents)
        if (contents := teachable(study, board_of(as_read))) is not None:
            self._news = self._shelf = self._shelf.taught(study, contents)


def _is_trusted(scorer: Scorer, position: Position) -> bool:
    """No kind in it was ever read by camera."""
    told = scorer.record.told
    was_broken = told.breaks or scorer.record.part > 1  # a restart or a mend keeps only the part
    was_read = scorer.start.kind == "camera" or was_broken or position.board.promoted
    return told.follows(position) and not was_read


def _kinds_matter(reading: Reading, scorer: Scorer | None) -> bool:
    """Before a game's first move, at a promotion, and after a long gap."""
    if not (scorer and scorer.has_begun):
        return True
    best = scorer.tracker.best
    oriented = scorer.orientation.apply(reading)
    is_empty: Mask = by_square(oriented.chances)[best.facing.squares, EMPTY] > 0.5
    board, move = best.position.board, best.position.move
    about_to_promote = board.pawns & (
        board.occupied_co[chess.WHITE] & chess.BB_RANK_7
        | board.occupied_co[chess.BLACK] & chess.BB_RANK_2
    )
    return bool(
        (move and move.promotion)
        or is_empty[list(chess.SquareSet(about_to_promote))].any()
        or (is_empty != (best.position.contents == EMPTY)).sum() >= LONG_GAP
        or (board.chess960 and (is_empty == (STANDARD == EMPTY)).all())
    )
