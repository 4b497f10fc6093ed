"""One table's games, one after another: sees each start, and says how things stand."""

from collections.abc import Iterator

import chess

from edge.events import Event, Status
from edge.games.chess.reading import EMPTY, Reading, Sight
from edge.games.chess.scorer import Scorer
from edge.games.chess.starts import STANDARD, Start, camera_start, known_start

FAR_FROM_START = 5  # squares; a game nearer than this that returns to it has had a take-back

WAITING = Status("waiting", "Board found. Set up the pieces to start a game.")
RECORDING = Status("recording", "Recording.")
LOST = Status(
    "unsure", "No legal moves lead to this position. Recording goes on from the next move."
)


class Table:
    def __init__(
        self, id_prefix: str, given: chess.Board | None = None, tournament: bool = False
    ) -> None:
        """The first game may start from the `given` position."""
        self._id_prefix, self._given, self._tournament = id_prefix, given, tournament
        self.scorer: Scorer | None = None
        self._games = 0

    @property
    def status(self) -> Status:
        if not self.scorer or not self.scorer.has_begun:
            return WAITING
        broken = self.scorer.record.told.broken
        return LOST if broken and broken.kind == "reread" else RECORDING

    def see(self, t: float, sight: Sight, final: bool = False) -> Iterator[Event]:
        if sight.reading:
            if start := self._new_start(sight.reading, sight):
                yield from self._end("the pieces were set up again", put_away=True)
                game_id = f"{self._id_prefix}-{self._games + 1}"
                self.scorer = Scorer(game_id, start, sight.reading, self._tournament)
            if self.scorer:
                self.scorer.observe(t, sight.reading, sight.moving, sight.jumped and not start)
                self._retry_camera_start(sight.reading, sight)
        if scorer := self.scorer:
            had_begun = scorer.has_begun
            yield from scorer.decide(t, sight.moving, final)
            if scorer.has_begun and not had_begun:
                self._games += 1
                if scorer.start.warning:
                    yield Status("warning", scorer.start.warning)
            if scorer.is_over:
                self.scorer = None
        if final:
            yield from self._end("the recording ended")

    def _end(self, reason: str, put_away: bool = False) -> Iterator[Event]:
        if self.scorer:
            yield from self.scorer.end(reason, put_away)
        self.scorer = None

    def _new_start(self, reading: Reading, sight: Sight) -> Start | None:
        scorer = self.scorer
        playing = bool(scorer and scorer.has_begun)
        if playing and not _home_ranks_look_full(reading):
            return None
        start = known_start(reading, sight, None if self._games else self._given)
        if not scorer:
            at_start_up = not self._games and not self._given
            return start or (camera_start(reading, sight) if at_start_up else None)
        if not start:
            return None
        if not playing:
            is_nearer = start.is_ready or start.differing < scorer.start.differing - 0.5
            return start if is_nearer or scorer.start.root.board.kings == 0 else None
        away = ((scorer.furthest.contents == EMPTY) != (STANDARD == EMPTY)).sum()
        return start if start.is_ready and away >= FAR_FROM_START + start.differing else None

    def _retry_camera_start(self, reading: Reading, sight: Sight) -> None:
        """Until a legal move is seen, any other change is someone arranging the pieces."""
        scorer = self.scorer
        if not scorer or scorer.has_begun or scorer.start.root.board.kings:
            return
        best = scorer.tracker.best.position
        if scorer.tracker.is_puzzled or (best.broken and best.depth > 1):
            start = camera_start(reading, sight)
            if start:
                self.scorer = Scorer(scorer.record.game_id, start, reading, self._tournament)


def _home_ranks_look_full(reading: Reading) -> bool:
    """A quick test that spares matching the start position at every move."""
    empty = reading.chances[..., EMPTY] > 0.5
    return bool(max(empty[2:6].sum(), empty[:, 2:6].sum()) >= 31)
