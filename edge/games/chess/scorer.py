"""Keeps the score of one game: tells what the tracker trusts, and sees the game end."""

from collections.abc import Iterator
from dataclasses import replace

import chess
import numpy as np

from edge import events
from edge.arrays import Mask
from edge.commands import Answer
from edge.events import YES, Event
from edge.games.chess.arbiter import Arbiter
from edge.games.chess.doubt import Doubt
from edge.games.chess.evidence import Witness, by_square, visibility
from edge.games.chess.memory import Memory, Rival
from edge.games.chess.orientation import Orientation, match, quarters_to_a8
from edge.games.chess.positions import Position
from edge.games.chess.reading import EMPTY, Reading, Sight
from edge.games.chess.record import Record
from edge.games.chess.search import Line
from edge.games.chess.starts import Start
from edge.games.chess.tidying import CLEARED, PUT_AWAY, Tidying, is_play, may_resume
from edge.games.chess.tracker import Tracker
from edge.state import GameState

KINGS_SIGNAL = "the kings were placed in the centre"

SWEPT_SHARE, SWEPT_S = 0.7, 2.0
MOST_REMEMBERED = 8
KINGS_TRIP_S = 4.0  # a king's move to the centre this soon before the signal was part of it


class Scorer:
    def __init__(self, game_id: str, start: Start, tournament: bool) -> None:
        self.start, self.tracker, self.orientation = start, Tracker(start.lines), start.orientation
        self.record, self.arbiter = Record(game_id, start), Arbiter(game_id, tournament)
        self._doubt = Doubt(game_id)
        self.is_over = False
        self._sure = start.root  # undoing a move up to here is a take-back, not a correction
        self._tidying = Tidying()
        self._found: Position | None = None  # how the board stood when it was first seen
        self._shown_as_found = np.ones(64, bool)
        self._swept_t = np.inf
        self._remembered: Orientation | None = None  # how the board lay in an earlier run

    @staticmethod
    def taking_up(game: GameState, tournament: bool, memory: Memory | None) -> "Scorer":
        """A game that has been told already. Its board is yet to be placed."""
        told = root = Position(game.board_at(0))
        for move in game.board.move_stack:
            told = told.after(move)
        lines = memory.lines(told) if memory else [Line.at(told)]
        scorer = Scorer(
            game.id, Start(game.started.start, Orientation(), root, lines, 0, True), tournament
        )
        scorer.record.take_up(told, game.part, game.confirmed)
        scorer._sure = scorer.record.confirmed
        if memory:
            scorer.tracker.witness = Witness.from_text(memory.witness)
            scorer.tracker.usual_misfit = memory.usual_misfit
            scorer.orientation = scorer._remembered = memory.orientation
        return scorer

    @property
    def is_placed(self) -> bool:
        """Whether the game has begun, and has been seen on the board."""
        return self.has_begun and self._found is not None

    @property
    def quarters(self) -> int:
        return quarters_to_a8(self.orientation, self.tracker.best.facing)

    def memory(self) -> Memory:
        record, lines = self.record, self.tracker.lines
        own = next((line for line in lines if line.position is record.last), self.tracker.best)
        # A line through a break would have to be found again.
        others = [line for line in lines[:MOST_REMEMBERED] if record.holds(line.position)]
        own = replace(own, position=record.last)
        rivals = tuple(Rival.of(line, record.first) for line in [own, *others])
        turn = replace(self.orientation, quarters=(self.orientation.quarters - self.quarters) % 4)
        witness, usual = self.tracker.witness.to_text(), self.tracker.usual_misfit
        return Memory(record.game_id, record.last.board.fen(), turn, rivals, witness, usual)

    def mended(self, game: GameState) -> "Scorer":
        """What this set always misreads must not undo what a person has put right."""
        scorer = Scorer.taking_up(game, self.arbiter.is_present, None)
        line = Line.at(scorer.record.told, facing=self.tracker.best.facing)
        scorer.tracker, scorer.orientation = Tracker([line], self.tracker.witness), self.orientation
        scorer.tracker.usual_misfit = self.tracker.usual_misfit
        return scorer

    @property
    def has_begun(self) -> bool:
        return self.record.part > 0

    @property
    def is_blank(self) -> bool:
        return self.record.part == 1 and not self.record.plies

    @property
    def furthest(self) -> Position:
        """Where play stood before any take-backs or putting away."""
        return self._tidying.end or self.record.told

    def match(self, reading: Reading) -> tuple[Orientation, float]:
        return match(reading, self.tracker.contents_as_read, self._remembered)

    def observe(self, t: float, reading: Reading, moving: Mask, jumped: bool) -> None:
        if jumped:
            self.orientation, _ = self.match(reading)
        self._remembered = None
        reading, moving = self.orientation.apply(reading), self._oriented(moving)
        self.tracker.observe(t, reading, moving, self.record.told)
        if not self._found:
            self._found, self._shown_as_found = self.tracker.best.position, self.tracker.seen
        elif self.tracker.best.position is self._found:
            self._shown_as_found = self._shown_as_found | self.tracker.seen
        self._swept_t = min(self._swept_t, t) if self._looks_swept(reading) else np.inf

    def decide(self, t: float, sight: Sight, final: bool = False) -> Iterator[Event]:
        record = self.record
        if self.tracker.is_waiting_for_hand:
            self.tracker.tick(t, self._oriented(sight.moving), self._oriented(sight.reached_into))
        if self.start.is_ready and not self.has_begun:
            yield record.begin(self.start.root)
        target = self.tracker.worth_telling(t, record.told, final)
        if target is not record.told and self._is_play(target, final):
            yield from self._tell(t, target)
        told = record.told
        if self.tracker.fits_badly or self.tracker.best.position.breaks > told.breaks:
            self._tidying.disturbed(t, told)
        if self.tracker.best.position is told:
            yield from self.arbiter.withdraw()
        if told is not self._sure and self.tracker.is_sure(told):
            self._sure = told
        confirmable = (
            each for each in record.unconfirmed[::-1] if self.tracker.is_confirmed(t, each)
        )
        if position := next(confirmable, None):
            yield record.confirm(position)
        # A rival move may lead, and yet by too little ever to revise the record.
        best = self.tracker.best.position
        is_in_question = best is told or bool(best.move and best.before is told.before)
        is_let_go = is_in_question and not self.tracker.is_waiting_for_hand
        is_open = told is record.last and told is not record.confirmed
        is_open &= not (told.move and told.move.uci() == self.tracker.expected)
        yield from self._doubt.consider(t, told if is_let_go and is_open else None, record.plies)
        if record.confirmed is told and told.ending:
            yield from self.end("")
        elif told.broken and told.broken.kind == "result" and self._sure is told:
            yield from self.end(KINGS_SIGNAL)
        elif t - self._swept_t >= SWEPT_S and record.plies:
            yield from self.end(CLEARED)

    def answer(self, answer: Answer) -> list[Event] | None:
        if position := self._doubt.takes(answer):
            if answer.choice == YES:
                return [self.vouch(position)]
            self.tracker.rule(position, was_played=False)
            return []
        return [] if self.arbiter.takes(answer) else None

    def vouch(self, position: Position) -> Event:
        self.tracker.rule(position, was_played=True)
        self._sure = position
        return self.record.confirm(position)

    def withdraw_questions(self) -> list[Event]:
        return [*self.arbiter.withdraw(), *self._doubt.drop()]

    def end(self, reason: str) -> Iterator[Event]:
        """A result on the board takes the place of the reason."""
        self.is_over = True
        yield from self.withdraw_questions()
        if not self.has_begun:
            return
        if reason in PUT_AWAY and self._tidying.end:
            yield from self.record.restore(self._tidying.end)
        told, result = self.record.told, "*"
        if told.broken and told.broken.kind == "result":
            result = told.broken.detail
        elif told.ending:
            result, reason = told.ending
        yield events.GameEnded(self.record.game_id, result, reason)

    def _is_play(self, target: Position, final: bool) -> bool:
        """Setting the pieces up, before a game or after one, makes no moves."""
        if self.has_begun:
            return may_resume(target.since(target.fork_with(self.record.last).depth), final)
        # Pieces that stood off their squares from the first may just not be set up yet.
        later = target.since(target.fork_with(self._found or target).depth)
        fresh = (step for step in later if self._shown_as_found[step.touched].all())
        needed = 2 if self.start.kind == "standard" else 1
        return any(map(is_play, fresh)) and sum(map(is_play, target.since(0))) >= needed

    def _tell(self, t: float, target: Position) -> Iterator[Event]:
        record, best = self.record, self.tracker.best
        told = record.told
        if not target.follows(told):
            undone = told.ancestor(target.fork_with(told).depth + 1)
            was_played = undone.is_recordable and self._sure.follows(undone)
            taken_back = was_played and bool(best.undone and best.undone.follows(undone))
            if taken_back and not self.arbiter.allows_takeback():
                yield from self.arbiter.ask()
                return
            if taken_back:
                self._tidying.taken_back(t, told)
            yield from record.revise(target, taken_back)
        steps = target.since(record.told.depth)
        if target.broken and target.broken.kind == "result":
            yield from self._drop_kings_trip(t)
        yield from record.extend(target, self.tracker.lead, best.unordered)
        for step in steps:
            self._tidying.stepped(t, step)

    def _drop_kings_trip(self, t: float) -> Iterator[Event]:
        told = self.record.told
        to_centre = told.move and 1 << told.move.to_square & told.board.kings & chess.BB_CENTER
        if to_centre and told.before and t - self._tidying.moved_t < KINGS_TRIP_S:
            yield from self.record.revise(told.before, taken_back=False)
            self.record.told = told

    def _oriented(self, cells: Mask) -> Mask:
        return np.rot90(cells, self.orientation.quarters)

    def _looks_swept(self, reading: Reading) -> bool:
        empty = (by_square(reading.sides)[:, EMPTY] > 0.8) & (visibility(reading) > 0)
        pieces = self.furthest.board.occupied.bit_count()
        return bool(64 - empty.sum() <= max(pieces * (1 - SWEPT_SHARE), 1) < pieces)
