"""One table's games, one after another: sees each start, and says how things stand."""

from collections.abc import Iterator

import chess

from edge.events import Event, Status
from edge.games.chess.reading import EMPTY, Reading, Sight
from edge.games.chess.scorer import Scorer
from edge.games.chess.starts import STANDARD, Start, camera_start, known_start
from edge.games.chess.tracker import Tracker

FAR_FROM_START = 5  # squares; a game nearer than this that returns to it has had a take-back
MOSTLY_HIDDEN = 36  # squares; the net reads the rest badly when so much is covered
REARRANGED = 9.0  # the misfit from which a position read by camera is read again

WAITING = Status("waiting", "Board found. Set up the pieces to start a game.")
RECORDING = Status("recording", "Recording.")
LOST = Status("unsure", "Moves were missed. Recording goes on from the position as it looks.")
PUZZLED = Status("unsure", "The board does not look like the record. Check the last moves.")


class Table:
    def __init__(
        self, id_prefix: str, given: chess.Board | None = None, tournament: bool = False
    ) -> None:
        """The first game may start from the `given` position."""
        self._id_prefix, self._given, self._tournament = id_prefix, given, tournament
        self.scorer: Scorer | None = None
        self._games = 0
        self._first_count: int | None = None  # of the pieces in the first clear view
        self._may_be_mid_game = True

    @property
    def is_playing(self) -> bool:
        return bool(self.scorer and self.scorer.has_begun)

    def status(self, t: float, final: bool) -> Status:
        if not (self.scorer and self.scorer.has_begun):
            return WAITING
        broken = self.scorer.record.told.broken
        if broken and broken.kind == "reread":
            return LOST
        return PUZZLED if self.scorer.tracker.is_puzzled(t, final) else RECORDING

    def see(self, t: float, sight: Sight, final: bool = False) -> Iterator[Event]:
        if sight.reading and (sight.reading.hidden > 0.5).sum() < MOSTLY_HIDDEN:
            yield from self._observe(t, sight.reading, sight)
        if scorer := self.scorer:
            had_begun = scorer.has_begun
            yield from scorer.decide(t, sight, final)
            if scorer.has_begun and not had_begun:
                self._games += 1
                self._may_be_mid_game, self._given = False, None
                if scorer.start.warning:
                    yield Status("warning", scorer.start.warning)
            if scorer.is_over:
                self.scorer = None

    def finish(self) -> list[Event]:
        return list(self.scorer.end("the recording ended")) if self.scorer else []

    def _observe(self, t: float, reading: Reading, sight: Sight) -> Iterator[Event]:
        self._notice_setting_up(reading)
        if start := self._new_start(reading, sight):
            yield from self._restart(start, reading)
        if scorer := self.scorer:
            scorer.observe(t, reading, sight.moving, sight.jumped and not start)
            if scorer.start.is_guess and not scorer.has_begun and self._is_rearranged(scorer):
                self.scorer = None
        may_guess = not self.scorer and self._may_be_mid_game and not self._given
        if may_guess and (guess := camera_start(reading, sight)):
            self._open(guess, reading)

    def _restart(self, start: Start, reading: Reading) -> Iterator[Event]:
        old = self.scorer
        is_blank = old and old.record.part == 1 and not old.record.plies
        if old and is_blank and old.furthest.key == start.root.key:
            # No move has been played, so this is still the game that was announced.
            self._open(start, reading, old.record.game_id).record.begin(start.root)
            return
        if old:
            yield from old.end("the pieces were set up again", put_away=True)
        self._open(start, reading)

    def _open(self, start: Start, reading: Reading, game_id: str = "") -> Scorer:
        # Only at start-up can a difference from the start be moves that were already played.
        is_start_up = self._may_be_mid_game and not start.is_guess
        lasting = None if is_start_up else start.orientation.apply(reading)
        game_id = game_id or f"{self._id_prefix}-{self._games + 1}"
        self.scorer = Scorer(game_id, start, Tracker(start.lines, lasting), self._tournament)
        return self.scorer

    def _notice_setting_up(self, reading: Reading) -> None:
        if self._may_be_mid_game and (reading.hidden > 0.5).sum() <= 2:
            count = int((reading.chances[..., EMPTY] < 0.5).sum())
            self._first_count = count if self._first_count is None else self._first_count
            self._may_be_mid_game = count <= self._first_count + 2

    def _is_rearranged(self, scorer: Scorer) -> bool:
        """Until a legal move is seen, any other change is someone arranging the pieces."""
        best = scorer.tracker.best.position
        return scorer.tracker.misfit > REARRANGED or bool(best.broken and best.depth > 1)

    def _new_start(self, reading: Reading, sight: Sight) -> Start | None:
        scorer = self.scorer
        if scorer and scorer.has_begun and not _middle_looks_empty(reading):
            return None
        start = known_start(reading, sight, self._given)
        if not (scorer and start):
            return start
        if not scorer.has_begun:
            is_nearer = start.is_ready or start.differing < scorer.start.differing - 0.9
            return start if is_nearer or scorer.start.is_guess else None
        away = ((scorer.furthest.contents == EMPTY) != (STANDARD == EMPTY)).sum()
        best, likeliest = scorer.tracker.best, min(start.lines, key=lambda line: line.cost)
        is_turned = (start.orientation, likeliest.facing) != (scorer.start.orientation, best.facing)
        is_new = away >= FAR_FROM_START + start.differing or is_turned or best.position.breaks
        return start if start.is_ready and is_new else None


def _middle_looks_empty(reading: Reading) -> bool:
    """A quick test that spares matching the start position at every move."""
    empty = reading.chances[..., EMPTY] > 0.3
    return bool(empty[2:6].all() or empty[:, 2:6].all())
