"""Closes the loop: the robot moves only when a person, the record and the camera all agree."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Literal

import chess

from edge import commands
from edge.capture.source import Frame, Outage
from edge.commands import Command
from edge.errors import CommandError
from edge.events import Event
from edge.games.chess.game import ChessGame
from edge.games.chess.guidance import guidance
from edge.games.chess.mends import Mend
from edge.log import EventLog
from edge.match.match import Match
from edge.questions import Asker, Question
from edge.robot.cover import Cover
from edge.robot.errand import Errand, placement_after
from edge.robot.guard import HAND, Guard
from edge.robot.sexton import Sexton
from edge.robot.store import RobotStore
from edge.robot.worker import Worker
from edge.state import GameState, State
from edge.vision.grid import Grid
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.messages import Transport
from firmware_bridge.robot.operate import execute, make_driver
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Ask, Carry

NAME = "robot"
CALM_S = 0.7  # before it starts
VERDICT_S = 2.0  # of a calm board that is not as planned
MOVED_CELLS = 0.2

READY, MOVING = "The robot is ready.", "The robot is moving."


@dataclass
class _Job:
    outcome: Future[Ask | None] | Future[None]
    game: GameState  # as it was at the start
    result: chess.BaseBoard | None = None  # none for homing
    slots: frozenset[str] = frozenset()
    ended_t: float | None = None


class Robot:
    offers: Sequence[str] = ("go", "stop", "reset_board", "graveyard")

    def __init__(
        self,
        settings: RobotSettings,
        store: RobotStore,
        table: ChessGame,
        log: EventLog,
        match: Match | None,
        mqtt: Transport | None,
    ) -> None:
        settings.require("play")
        self._store, self._table, self._log, self._match = store, table, log, match
        geometry = store.geometry(settings)
        self._planner, self._guard = Planner(settings, geometry), Guard()
        self._cover = Cover(geometry, settings.overhead)
        self._driver = make_driver(settings, self._verdict, mqtt)
        self.worker, self._asker = Worker(self._driver), Asker(NAME, log)
        self._errand, self._sexton = Errand(), Sexton(store, log.state.game)
        self._job: _Job | None = None
        self._why_disarmed = "The robot has not been homed."
        self._must_home = True
        self._grid: Grid | None = None  # when it was armed
        self._settled: GameState | None = None

    def __call__(self, tick: Frame | Outage) -> None:
        game = self._log.state.game
        self._guard.see(tick, self._table.onlooker.view, self._driver.leg)
        try:
            doing = self._step(game) if game else ""
        except RobotError as error:
            doing = self._disarm(f"{error}.")
        if self._why_disarmed:
            doing = f"{self._why_disarmed} It stays still until you say go."
        elif self._job and self._job.ended_t is None:
            doing = self._guard.reason or MOVING
        is_fine = doing in ("", MOVING)
        self._log.report(NAME, "" if is_fine else doing, doing or READY)
        self._asker.pose(self._question(game))

    def obey(self, command: Command, state: State) -> list[Event] | None:
        try:
            match command:
                case commands.Go():
                    self._go()
                case commands.Stop():
                    self._guard.is_stopped = True
                case commands.SetGraveyard() if self._job:
                    raise CommandError("the robot is at work")
                case commands.SetGraveyard():
                    self._sexton.obey(command)
                case _ if isinstance(command, Mend | commands.NewGame | commands.SetCorners):
                    self._disarm("The game was changed by command.")
            self._errand.heed(command, state.game)
            return [] if command.name in self.offers else self._asker.obey(command)
        except RobotError as error:
            raise CommandError(str(error)) from error

    def menu(self, game: GameState | None) -> Sequence[tuple[str, Command]]:
        is_over = game and game.ended
        return [("Shall the robot set up the pieces?", commands.ResetBoard())] * bool(is_over)

    def _verdict(self) -> Literal["go", "hold", "abort"]:
        return "abort" if self._log.is_closed else self._guard()

    def _question(self, game: GameState | None) -> Question | None:
        if (self._job and not self._guard.is_stopped) or not game:
            return None
        question = None if self._job else self._sexton.question(game)
        if not question and (self._why_disarmed or self._guard.is_stopped):
            return Question("May the robot move?", self._go, about=self._why_disarmed)
        return question

    def _go(self) -> None:
        view = self._table.onlooker.view
        if self._guard.reason == HAND and self._guard.cover and view:
            self._guard.cover.accept(self._log.t, view.hidden)
        if self._why_disarmed:
            if self._job:
                raise CommandError("the robot is still stopping")
            self._why_disarmed, self._must_home, self._grid = "", True, None
            self._guard.is_aborted, self.worker.fault = False, None
        self._guard.is_stopped = False

    def _disarm(self, why: str) -> str:
        self._why_disarmed = self._why_disarmed or why
        self._guard.is_aborted = True
        return why

    def _step(self, game: GameState) -> str:
        """Returns what a person should do, if anything."""
        self._mind(game)
        if job := self._job:
            return self._attend(job, game)
        self._sexton.update(game)
        view, errand = self._table.calm_view(CALM_S), self._errand
        errand.update(game, view)
        if self._why_disarmed or self._guard.is_stopped:
            return self._guard.reason
        goal = errand.goal(game, self._match.setback if self._match else None)
        if not (self._must_home or goal) or not view:
            return ""
        if self._guard.reason:
            return self._guard.reason
        if self._must_home:
            self._grid, self._must_home = self._table.grid, False
            self._start(_Job(self.worker.submit(self._driver.home), game))
        elif goal and errand.standing and goal != errand.standing:
            if not view.shows(errand.standing):
                return guidance(view, errand.standing) * bool(self._table.calm_view(VERDICT_S))
            self._carry(game, errand.standing, goal)
        return ""

    def _mind(self, game: GameState) -> None:
        old, self._settled, grid = self._settled, game, self._table.grid
        if old and old is not game and old.id == game.id:
            sure = old.moves[: old.confirmed]
            if old.part != game.part or game.moves[: len(sure)] != sure:
                self._disarm("The record was corrected.")
        if self._grid and grid and self._grid.offset_of(grid) > MOVED_CELLS:
            self._disarm("The board or the camera has moved. Check that the board is in its place.")
        if self.worker.fault:
            self._disarm(f"{self.worker.fault}.")

    def _carry(self, game: GameState, standing: chess.BaseBoard, goal: chess.BaseBoard) -> None:
        graveyard = self._store.graveyard
        steps = self._planner.arrange(standing, goal, graveyard)
        slots = frozenset(step.target for step in steps if isinstance(step, Carry))
        work = partial(execute, self._driver, steps, graveyard, self._store.keep)
        self._sexton.was_reset_by_robot = goal == chess.BaseBoard()
        self._start(_Job(self.worker.submit(work), game, placement_after(standing, steps), slots))

    def _start(self, job: _Job) -> None:
        self._job, self._table.eye.is_alert = job, True
        self._guard.cover = self._cover
        if job.game.expected:
            self._cover.player = not job.game.board.turn

    def _attend(self, job: _Job, game: GameState) -> str:
        if not job.outcome.done():
            return ""
        if job.ended_t is None:
            job.ended_t, self._guard.cover = self._log.t, None
            self._table.end_alert()
        self._job = None
        ask = job.outcome.result()
        view = self._table.calm_view(0)
        if not job.result or self._why_disarmed:
            return ""
        is_overtaken = game.confirmed > job.game.confirmed or game.id != job.game.id
        if is_overtaken or (view and view.shows(job.result)):
            self._errand.standing = job.result
            return ""
        if not ask and (view := self._table.calm_view(VERDICT_S)):
            self._sexton.forget(set(job.slots))
            return self._disarm(f"The robot's move went wrong. {guidance(view, job.result)}")
        self._job = job
        return str(ask or "")
