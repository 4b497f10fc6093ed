"""Chess as the pipeline sees it: frames and commands in, events out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import chess

from edge import commands, events, values
from edge.arrays import Ints
from edge.capture.source import Frame
from edge.commands import Command
from edge.errors import CommandError
from edge.events import Event, Status
from edge.games.chess.calibration import Calibration
from edge.games.chess.eye import Eye, no_board_hint
from edge.games.chess.guidance import guidance
from edge.games.chess.labels import Labels
from edge.games.chess.learning import Shelf
from edge.games.chess.memory import Memory
from edge.games.chess.mends import Mend, mended
from edge.games.chess.onlooker import Bearing, Onlooker
from edge.games.chess.positions import variant_of
from edge.games.chess.student import Student
from edge.games.chess.table import Table
from edge.games.chess.view import View
from edge.state import GameState, State
from edge.vision.grid import Grid

HINT_S = 2.0
LOST_S = 2.0  # a board may be out of sight this long before anyone is told

_PROOFS = events.GameStarted | events.Confirmed | events.Takeback


@dataclass(frozen=True)
class Setup:
    given: chess.Board | None = None  # where the first game starts
    corners: tuple[float, ...] | None = None
    calibration: Calibration | None = None
    memory: Memory | None = None
    shelf: Shelf = field(default_factory=Shelf)
    tournament: bool = False
    name_game: Callable[[int], str] = "game-{}".format
    today: Callable[[], str | None] = lambda: None


class ChessGame:
    def __init__(self, setup: Setup | None = None) -> None:
        self._setup = setup = setup or Setup()
        self.eye = Eye(setup.corners, setup.calibration)
        self._table = Table(setup.name_game, setup.given, setup.tournament)
        self.onlooker, self.student = Onlooker(), Student(self.eye.reader, setup.shelf)
        self._expected: str | None = None
        self._frame: Frame | None = None
        self._seen_t = 0.0
        self.is_settled = False  # whether the latest frame showed the board newly at rest
        self._status: Status | None = None
        self._labels = Labels(setup.today)

    @property
    def calibration(self) -> Calibration | None:
        """As things lie now, once a game shows which way round the board is."""
        scorer = self._table.scorer
        return self.eye.calibration(scorer.quarters) if scorer and scorer.is_placed else None

    @property
    def memory(self) -> Memory | None:
        scorer = self._table.scorer
        return scorer.memory() if scorer and scorer.is_placed else None

    @property
    def grid(self) -> Grid | None:
        """With a8 first, as far as that is known."""
        return self.eye.grid.turned(self.onlooker.quarters) if self.eye.grid else None

    @property
    def is_move_unfinished(self) -> bool:
        """Whether the last move may be only the start of castling or of a promotion."""
        return bool(self._table.scorer and self._table.scorer.tracker.may_be_begun())

    @property
    def hint(self) -> str:
        """What a person should know or do just now. Too fleeting for an event."""
        view, scorer = self.onlooker.view, self._table.scorer
        if not (view and self.eye.sees_board and self._frame) or self.eye.is_alert:
            return ""
        if view.hidden.any():
            return "Hand over the board."
        if scorer and scorer.has_begun and self.calm_view(HINT_S):
            return guidance(view, scorer.record.last.board)
        return ""

    def end_alert(self) -> None:
        """The robot has finished, so whatever is on the board counts again."""
        self.eye.is_alert = False
        self.eye.look_again()
        self.onlooker.lose_sight()

    def calm_view(self, seconds: float) -> View | None:
        """The board, if it has been in full view and unchanged for so long."""
        is_calm = self._frame and self._frame.t - self.onlooker.calm_t >= seconds
        return self.onlooker.view if is_calm and not self.eye.is_alert else None

    def expect(self, uci: str | None) -> None:
        """It makes no reading likelier. It only says that this move, once seen, is whole."""
        self._expected = uci

    def vouch(self) -> list[Event]:
        """The last move is known to be right, though the tracker has its doubts."""
        scorer = self._table.scorer
        return [scorer.vouch(scorer.record.last)] if scorer else []

    def resume(self, state: State) -> list[Event]:
        if not state.game:
            return []
        self._labels.date = state.game.started.date
        return list(self._table.resume(state.game, self._setup.memory))

    def see(self, frame: Frame) -> list[Event]:
        if not self._frame:
            self._seen_t = frame.t
        self._frame = frame
        return self._step(frame, final=False)

    def lose_camera(self, message: str) -> list[Event]:
        self._frame, self.is_settled = None, False
        self.onlooker.lose_sight()
        return self._news(Status("no_camera", message))

    def finish(self) -> list[Event]:
        last = self._step(self._frame, final=True) if self._frame else []
        return last + self._table.finish()

    def obey(self, command: Command, state: State) -> list[Event] | None:
        game, table = state.game, self._table
        match command:
            case commands.Answer():
                return table.answer(command)
            case commands.SetPlayers() if game and (state.playing or command.game_id):
                return [events.Tags(game.id, command.tags)]
            case commands.SetPlayers():
                self._labels.next_tags |= command.tags
                return []
            case commands.SetCorners():
                self.eye.start_again(command.corners)
                return []
            case commands.NewGame():
                return self._new_game(command.fen, command.from_board)
            case commands.SetPosition() if not game or not (command.game_id or _is_on(game)):
                return self._new_game(command.fen, from_board=False)
        return self._mend(game, command) if isinstance(command, Mend) else None

    def take_over(self, board: chess.Board, tags: Mapping[str, str]) -> list[Event]:
        """Begin a game that has been played elsewhere, as far as the position on the board."""
        told, fen = self._new_game(None, from_board=False), board.root().fen()
        started = events.GameStarted(
            self._table.name_game(),
            fen,
            variant_of(board),
            "standard" if fen == chess.STARTING_FEN else "given",
        )
        self._labels.next_tags |= tags
        moves = commands.Correct(tuple(move.uci() for move in board.move_stack))
        return [
            *told,
            *self._labels.added_to([started]),
            *self._mend(GameState(started, fen), moves),
        ]

    def _new_game(self, fen: str | None, from_board: bool) -> list[Event]:
        self.eye.look_again()
        return self._table.start_again(values.fen(fen) if fen else None, from_board)

    def _mend(self, game: GameState | None, command: Mend) -> list[Event]:
        if not game:
            raise CommandError("no game has been recorded yet")
        told = list(mended(game, command))
        self.eye.look_again()
        return told + self._table.adopt(reduce(GameState.after, told, game))

    def _step(self, frame: Frame, final: bool) -> list[Event]:
        eye = self.eye
        # A grid that is a row out shows neither a start position nor the game.
        sight = eye.see(frame, final, in_doubt=self._table.is_in_doubt and not eye.was_chosen)
        if eye.grid and not eye.is_alert:
            sight = self.student.sharpened(sight, eye.grid, frame, self._table.scorer)
        self.is_settled = sight.reading is not None and not sight.moving.any()
        told: list[Event] = [Status("warning", remark) for remark in eye.take_remarks()]
        if scorer := self._table.scorer:
            scorer.tracker.expected = self._expected
        followed = self._followed()
        gestures = list(self.onlooker.see(frame.t, sight, *followed))
        if sight.reading and self.onlooker.kings.lifted == 2:  # three plies could explain that too
            sight = replace(sight, reading=None)
        if not eye.is_alert:
            told += self._labels.added_to(self._table.see(frame.t, sight, final))
            if eye.grid and self._table.scorer:
                self.student.watch(sight, eye.grid, frame, self._table.scorer)
        self._inform_onlooker(followed, told)
        return [*told, *gestures, *self._news(self._status_at(frame, final))]

    def _followed(self) -> tuple[Bearing | None, Ints | None]:
        if not (scorer := self._table.scorer):
            return None, None
        contents = scorer.record.told.contents if scorer.has_begun else None
        return (scorer.orientation, scorer.tracker.best.facing), contents

    def _inform_onlooker(
        self, before: tuple[Bearing | None, Ints | None], told: list[Event]
    ) -> None:
        scorer, (bearing, contents) = self._table.scorer, self._followed()
        if bearing != before[0] or contents is not before[1]:
            self.onlooker.see_again(bearing, contents)
        is_proved = any(isinstance(event, _PROOFS) for event in told)
        if is_proved and scorer and scorer.record.confirmed is scorer.tracker.best.position:
            self.onlooker.trust(scorer.record.confirmed.contents)
        if not self.eye.sees_board:
            self.onlooker.lose_sight()

    def _news(self, status: Status | None) -> list[Event]:
        if not status or status == self._status:
            return []
        self._status = status
        return [status]

    def _status_at(self, frame: Frame, final: bool) -> Status | None:
        if self.eye.sees_board:
            self._seen_t = frame.t
            return self._table.status(frame.t, final)
        is_told = self._status and self._status.state == "no_board"
        if not is_told and (frame.t - self._seen_t >= LOST_S or (final and not self._status)):
            hint = self.eye.hint or no_board_hint(frame.preview)
            return Status("no_board", f"No board found. {hint}")
        return None


def _is_on(game: GameState) -> bool:
    return not (game.ended or game.is_blank)
