"""One table's games, one after another: sees each start, and says how things stand."""

from collections.abc import Callable, Iterator

import chess

from edge.commands import Answer
from edge.events import Event, GameResumed, Status
from edge.games.chess.memory import Memory
from edge.games.chess.reading import EMPTY, Reading, Sight
from edge.games.chess.scorer import Scorer
from edge.games.chess.starts import STANDARD, Start, camera_start, known_start
from edge.games.chess.tidying import SET_UP_AGAIN
from edge.state import GameState

FAR_FROM_START = 5  # squares; a game nearer than this that returns to it has had a take-back
TWO_PLIES = 4.5  # squares; the next game may begin before it is ever seen set up
MOSTLY_HIDDEN = 36  # squares; the net reads the rest badly when so much is covered
REARRANGED = 9.0  # the misfit from which a position read by camera is read again
SETTING_UP = 3  # times that pieces were added, after which this is no game in progress

RECORDING_ENDED, NEW_GAME = "the recording ended", "a new game was asked for"

WAITING = Status("waiting", "Board found. Set up the pieces to start a game.")
RECORDING = Status("recording", "Recording.")
LOST = Status("unsure", "Moves were missed. Recording goes on from the position as it looks.")
PUZZLED = Status("unsure", "The board does not look like the record. Check the last moves.")
NOT_AS_GIVEN = Status("warning", "The game starts from the home ranks, not from the given FEN.")


class Table:
    def __init__(
        self,
        name_game: Callable[[int], str],
        given: chess.Board | None = None,
        tournament: bool = False,
    ) -> None:
        """The first game may start from the `given` position."""
        self._name_game, self._given, self._tournament = name_game, given, tournament
        self.scorer: Scorer | None = None
        self._games = 0
        self._is_fresh = True  # at start-up or by command: a game may be in progress
        self._reads_board = False  # by command, even if the position is near the start
        self._earlier: Scorer | None = None  # from an earlier run, and not yet seen on the board
        self._most_pieces, self._additions = -1, -1

    @property
    def is_in_doubt(self) -> bool:
        """Whether the last reading showed no game, or not the one being followed."""
        if not (self.scorer and self.scorer.has_begun):
            return True
        tracker = self.scorer.tracker
        return tracker.fits_badly or not tracker.best.position.is_in_order

    def status(self, t: float, final: bool) -> Status:
        if not (self.scorer and self.scorer.has_begun):
            return WAITING
        broken = self.scorer.record.told.broken
        if broken and broken.kind == "reread":
            return LOST
        tracker = self.scorer.tracker
        return PUZZLED if tracker.is_puzzled(t) or (final and tracker.fits_badly) else RECORDING

    def see(self, t: float, sight: Sight, final: bool = False) -> Iterator[Event]:
        if sight.reading and (sight.reading.hidden > 0.5).sum() < MOSTLY_HIDDEN:
            yield from self._observe(t, sight.reading, sight)
        if scorer := self.scorer:
            had_begun = scorer.has_begun
            yield from scorer.decide(t, sight, final)
            if scorer.has_begun and not had_begun:
                if scorer.start.warning:
                    yield Status("warning", scorer.start.warning)
                if self._given and self._given.board_fen() != scorer.start.root.board.board_fen():
                    yield NOT_AS_GIVEN
                self._games, self._given, self._is_fresh = self._games + 1, None, False
                self._reads_board = False
            if scorer.is_over:
                self.scorer = None

    def finish(self) -> list[Event]:
        return self._end(RECORDING_ENDED)

    def resume(self, game: GameState, memory: Memory | None) -> Iterator[Event]:
        """A game that only ran out of recording goes on if the next one shows it."""
        if game.ended and (game.ended.reason != RECORDING_ENDED or game.is_blank):
            return
        memory = memory if memory and memory.game_id == game.id else None
        self._earlier = Scorer.taking_up(game, self._tournament, memory)
        if not game.ended:
            yield self._take_up(self._earlier)

    def adopt(self, game: GameState) -> list[Event]:
        """Follow the record as a person has mended it."""
        old, is_placed = self.scorer, not self._earlier
        self.scorer, self._earlier, self._is_fresh = None, None, False
        if old and old.has_begun and is_placed and not game.ended:
            self.scorer = old.mended(game)
        elif not game.ended:
            self.scorer = self._earlier = Scorer.taking_up(game, self._tournament, None)
        return old.withdraw_questions() if old else []

    def start_again(self, given: chess.Board | None, from_board: bool) -> list[Event]:
        self._given, self._is_fresh, self._earlier = given, from_board, None
        self._reads_board = from_board
        self._most_pieces = self._additions = -1
        return self._end(NEW_GAME)

    def name_game(self) -> str:
        """For a game that begins by command."""
        self._games += 1
        return self._name_game(self._games)

    def answer(self, answer: Answer) -> list[Event] | None:
        return self.scorer.answer(answer) if self.scorer else None

    def _end(self, reason: str) -> list[Event]:
        scorer, self.scorer = self.scorer, None
        return list(scorer.end(reason)) if scorer else []

    def _take_up(self, scorer: Scorer) -> Event:
        self.scorer, self._is_fresh, last = scorer, False, scorer.record.last
        return GameResumed(scorer.record.game_id, last.ucis, last.board.fen())

    def _place(self, earlier: Scorer, reading: Reading, sight: Sight) -> Iterator[Event]:
        """The first look at a board for which there is already a record."""
        earlier.orientation, differing = earlier.match(reading)
        start = known_start(reading, sight, self._given)
        is_nearer_start = start and start.differing < differing
        is_near = differing <= max(TWO_PLIES, earlier.furthest.board.occupied.bit_count() / 3)
        if not self.scorer and is_near and not is_nearer_start:
            yield self._take_up(earlier)
        elif start and is_nearer_start and start.kind == "given":
            yield from self._end(NEW_GAME)
        self._given = None if self.scorer else self._given

    def _observe(self, t: float, reading: Reading, sight: Sight) -> Iterator[Event]:
        if earlier := self._earlier:
            self._earlier = None
            yield from self._place(earlier, reading, sight)
        if start := self._new_start(reading, sight):
            yield from self._restart(start)
        if scorer := self.scorer:
            scorer.observe(t, reading, sight.moving, sight.jumped and not start)
            if scorer.start.is_guess and not scorer.has_begun and self._is_rearranged(scorer):
                self.scorer = None
        may_guess = self._may_be_mid_game(reading) and not self.scorer
        if may_guess and (guess := camera_start(reading, sight)):
            self._open(guess).observe(t, reading, sight.moving, jumped=False)

    def _restart(self, start: Start) -> Iterator[Event]:
        old = self.scorer
        if old and old.is_blank and old.furthest.key == start.root.key:
            # No move has been played, so this is still the game that was announced.
            self._open(start, old.record.game_id).record.begin(start.root)
            return
        if old:
            yield from old.end(SET_UP_AGAIN)
        self._open(start)

    def _open(self, start: Start, game_id: str = "") -> Scorer:
        game_id = game_id or self._name_game(self._games + 1)
        self.scorer = Scorer(game_id, start, self._tournament)
        return self.scorer

    def _may_be_mid_game(self, reading: Reading) -> bool:
        """Not while someone is setting the pieces up."""
        if not self._is_fresh or self._given:
            return False
        count = int((reading.chances[..., EMPTY] < 0.5).sum())
        if count > self._most_pieces and (reading.hidden > 0.5).sum() <= 2:
            self._most_pieces, self._additions = count, self._additions + 1
        return self._additions < SETTING_UP

    def _is_rearranged(self, scorer: Scorer) -> bool:
        """Until a legal move is seen, any other change is someone arranging the pieces."""
        best = scorer.tracker.best.position
        return scorer.tracker.misfit > REARRANGED or bool(best.broken and best.depth > 1)

    def _new_start(self, reading: Reading, sight: Sight) -> Start | None:
        scorer = self.scorer
        if scorer and scorer.has_begun:
            return self._rematch(scorer, reading, sight)
        start = known_start(reading, sight, self._given)
        if self._reads_board and not (start and start.is_ready):
            return None
        if not start or (not self._is_fresh and start.differing > TWO_PLIES):
            return None
        if not scorer or scorer.start.is_guess or start.is_ready:
            return start
        return start if start.differing < scorer.start.differing - 0.9 else None

    def _rematch(self, scorer: Scorer, reading: Reading, sight: Sight) -> Start | None:
        away = int(((scorer.furthest.contents == EMPTY) != (STANDARD == EMPTY)).sum())
        # A quick test spares matching the start position at every move.
        occupied = reading.chances[..., EMPTY] < 0.3
        strays = min(occupied[2:6].sum(), occupied[:, 2:6].sum())
        if strays > (2 if away >= 2 * FAR_FROM_START else 0):
            return None
        start = known_start(reading, sight, None)
        if not start or start.differing > TWO_PLIES:
            return None
        if not start.is_ready:
            return start if away >= 2 * FAR_FROM_START + start.differing else None
        best, likeliest = scorer.tracker.best, min(start.lines, key=lambda line: line.cost)
        is_turned = (start.orientation, likeliest.facing) != (scorer.orientation, best.facing)
        is_shuffled = (
            scorer.is_blank and start.root.board.chess960 and start.root.key != best.position.key
        )
        is_far = away >= FAR_FROM_START + start.differing
        return start if is_far or is_turned or is_shuffled or best.position.breaks else None
