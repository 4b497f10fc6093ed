"""Chess as the pipeline sees it: frames in, events out."""

import chess

from edge.arrays import Floats
from edge.capture.source import Frame
from edge.commands import Answer
from edge.events import Event, Status
from edge.games.chess.eye import Eye, no_board_hint
from edge.games.chess.table import Table

LOST_S = 2.0  # a board may be out of sight this long before anyone is told

TWO_BOARDS = Status("warning", "Two boards are in view. Following the larger; --corners picks one.")


class ChessGame:
    def __init__(
        self,
        id_prefix: str = "game",
        given: chess.Board | None = None,
        corners: Floats | None = None,
        tournament: bool = False,
    ) -> None:
        self.eye, self._table = Eye(corners), Table(id_prefix, given, tournament)
        self._frame: Frame | None = None
        self._seen_t = 0.0
        self._status: Status | None = None

    def see(self, frame: Frame) -> list[Event]:
        self._frame = frame
        return self._step(frame, final=False)

    def obey(self, command: Answer) -> None:
        if self._table.scorer:
            self._table.scorer.arbiter.answer(command.choice)

    def finish(self) -> list[Event]:
        return self._step(self._frame, final=True) + self._table.finish() if self._frame else []

    def _step(self, frame: Frame, final: bool) -> list[Event]:
        eye, was_alone = self.eye, not self.eye.others
        # A grid that is a row out shows neither a start position nor the game.
        sight = eye.see(frame, final, in_doubt=self._table.is_in_doubt and not eye.was_chosen)
        events = list(self._table.see(frame.t, sight, final))
        if was_alone and eye.others and not eye.was_chosen:
            events.insert(0, TWO_BOARDS)
        status = self._status_at(frame, final)
        if status and status != self._status:
            events.append(status)
            self._status = status
        return events

    def _status_at(self, frame: Frame, final: bool) -> Status | None:
        if self.eye.sees_board:
            self._seen_t = frame.t
            return self._table.status(frame.t, final)
        is_told = self._status and self._status.state == "no_board"
        if not is_told and (frame.t - self._seen_t >= LOST_S or (final and not self._status)):
            return Status("no_board", f"No board found. {no_board_hint(frame.picture)}")
        return None
