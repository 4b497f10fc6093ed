"""Keeps the score of one game: tells what the tracker trusts, and sees the game end."""

from collections.abc import Iterator

import chess
import numpy as np

from edge import events
from edge.arrays import Mask
from edge.events import Event
from edge.games.chess.evidence import CLEAR, by_square, visibility
from edge.games.chess.orientation import match
from edge.games.chess.positions import Position
from edge.games.chess.reading import EMPTY, Reading
from edge.games.chess.record import Record
from edge.games.chess.starts import STANDARD, Start
from edge.games.chess.tracker import Tracker

SWEPT_SHARE, SWEPT_S = 0.7, 2.0
ALLOW, REFUSE = "allow", "refuse"


class Scorer:
    def __init__(self, game_id: str, start: Start, first: Reading, tournament: bool) -> None:
        """In a `tournament`, a take-back waits for the arbiter."""
        self.start, self._orientation, self._tournament = start, start.orientation, tournament
        self.tracker = Tracker(start.lines, start.orientation.apply(first))
        self.record = Record(game_id, start)
        self.is_over = False
        self._sure = start.root  # undoing a move up to here is a take-back, not a correction
        self._played: Position | None = None  # the end, if all since is putting the pieces away
        self._swept_t = np.inf
        self._prompts = 0
        self._question: str | None = None
        self._allowed = False

    @property
    def has_begun(self) -> bool:
        return self.record.part > 0

    @property
    def furthest(self) -> Position:
        """Where play stood before any take-backs or putting away."""
        return self._played or self.record.told

    def observe(self, t: float, reading: Reading, moving: Mask, jumped: bool) -> None:
        if jumped:
            best = self.tracker.best
            orientation, _ = match(reading, best.facing.as_read(best.position.contents))
            self._orientation = orientation
        reading, moving = self._orientation.apply(reading), self._oriented(moving)
        self.tracker.observe(t, reading, moving, self.record.told)
        self._swept_t = min(self._swept_t, t) if self._looks_swept(reading) else np.inf

    def decide(self, t: float, moving: Mask, final: bool = False) -> Iterator[Event]:
        moving = self._oriented(moving)
        if self.start.is_ready and not self.has_begun:
            yield self.record.begin(self.start.root)
        target = self.tracker.worth_telling(t, moving, self.record.told, final)
        if target is not self.record.told and self._is_play(target, final):
            yield from self._tell(target)
        told = self.record.told
        if self.tracker.best.position is told:
            self._question = None
        if told is not self._sure and self.tracker.is_sure(told, moving):
            self._sure = told
        for position in reversed(self.record.unconfirmed):
            if self.tracker.is_confirmed(t, position, moving):
                yield self.record.confirm(position)
                if position.board.is_checkmate() or position.board.is_stalemate():
                    yield from self.end("")
                    return
                break
        if told.broken and told.broken.kind == "result" and self._sure is told:
            yield from self.end("the kings were placed in the centre")
        elif t - self._swept_t >= SWEPT_S and self.record.plies:
            yield from self.end("the board was cleared", put_away=True)

    def answer(self, choice: str) -> None:
        if self._question:
            self._allowed = choice == ALLOW

    def end(self, reason: str, put_away: bool = False) -> Iterator[Event]:
        """A result on the board takes the place of the reason."""
        self.is_over = True
        if not self.has_begun:
            return
        if put_away and self._played:
            yield from self.record.revise(self._played, taken_back=False)
        told, result = self.record.told, "*"
        if told.broken and told.broken.kind == "result":
            result = told.broken.detail
        elif told.is_recordable and not any(told.board.legal_moves):
            result = told.board.result()
            reason = "checkmate" if told.board.is_check() else "stalemate"
        yield events.GameEnded(self.record.game_id, result, reason)

    def _is_play(self, target: Position, final: bool) -> bool:
        """Setting the pieces up, before a game or after one, makes no moves."""
        steps = target.since(target.fork_with(self.record.told).depth)
        moves = [step for step in steps if step.is_recordable and not _is_homeward(step)]
        if not self.has_begun:
            return len(moves) >= (1 if final or self.start.kind != "standard" else 2)
        resumes = any(
            step.is_recordable and not step.before.is_recordable and step.depth > 1
            for step in steps
            if step.before
        )
        return bool(moves) or not resumes

    def _tell(self, target: Position) -> Iterator[Event]:
        record, best = self.record, self.tracker.best
        told = record.told
        if not target.follows(told):
            undone = told.ancestor(target.fork_with(told).depth + 1)
            taken_back = bool(best.undone and best.undone.follows(undone)) and (
                self._sure.follows(undone) and undone.is_recordable
            )
            if taken_back and self._tournament and not self._allowed:
                yield from self._ask_arbiter()
                return
            if taken_back:
                self._played, self._allowed, self._question = self._played or told, False, None
            yield from record.revise(target, taken_back)
        steps = target.since(record.told.depth)
        yield from record.extend(target, self.tracker.lead, best.unordered)
        for step in steps:
            if not step.is_recordable:
                self._played = self._played or step.before
            elif not _is_homeward(step):
                self._played = None

    def _ask_arbiter(self) -> Iterator[Event]:
        if not self._question:
            self._prompts += 1
            self._question = f"{self.record.game_id}-{self._prompts}"
            message = "A move was taken back. Should the record follow?"
            yield events.Prompt(self.record.game_id, self._question, message, (ALLOW, REFUSE))

    def _oriented(self, cells: Mask) -> Mask:
        return np.rot90(cells, self._orientation.quarters)

    def _looks_swept(self, reading: Reading) -> bool:
        squares = self.tracker.best.facing.squares
        empty = ((by_square(reading.sides)[:, EMPTY] > 0.8) & (visibility(reading) > CLEAR))[
            squares
        ]
        board = self.furthest.board
        gone = empty[list(chess.SquareSet(board.occupied))]
        # Pieces that stand elsewhere were moved, not swept off.
        few_left = 64 - empty.sum() <= max(len(gone) * (1 - SWEPT_SHARE), 1)
        return bool(len(gone) and gone.mean() >= SWEPT_SHARE and few_left)


def _is_homeward(step: Position) -> bool:
    """Whether a piece went to one of the squares on which its kind starts."""
    return bool(step.move and STANDARD[step.move.to_square] == step.contents[step.move.to_square])
