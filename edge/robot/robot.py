"""Closes the loop: the robot moves only when a person, the record and the camera all agree."""

from collections.abc import Sequence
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
from edge.games.chess.view import View
from edge.log import EventLog
from edge.match.match import Match
from edge.questions import Asker, Question
from edge.robot.cover import Cover
from edge.robot.errand import Errand
from edge.robot.guard import BLOCKED, HAND, Guard
from edge.robot.interlock import Interlock
from edge.robot.job import Job, placement_after
from edge.robot.sexton import Sexton
from edge.robot.store import RobotStore
from edge.robot.worker import Worker
from edge.state import GameState, State
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.messages import Transport
from firmware_bridge.robot.operate import execute, make_driver
from firmware_bridge.robot.planner import Planner
from firmware_bridge.robot.settings import RobotSettings

NAME = "robot"
CALM_S = 0.7  # before it starts
VERDICT_S = 2.0  # of a calm board that is not as planned

READY, MOVING = "The robot is ready.", "The robot is moving."
MAY_MOVE = "May the robot move?"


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
        self._interlock, self._is_overhead = Interlock(self._guard), settings.overhead
        self._job: Job | None = None
        self._doing = ""  # as the person was last told

    def __call__(self, tick: Frame | Outage) -> None:
        game, doing = self._log.state.game, ""
        self._guard.see(tick, self._table.onlooker.view, self._driver.leg)
        try:
            doing = self._step(game) if game else ""
        except RobotError as error:
            self._interlock.disarm(f"{error}.")
        if self._interlock.why:
            doing = f"{self._interlock.why} It stays still until you say go."
        elif self._job and not self._job.is_over:
            doing = self._guard.reason or MOVING
        self._doing = doing
        self._log.report(NAME, "" if doing == MOVING else doing, doing or READY)
        if not self._table.onlooker.is_gesturing:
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
                    self._interlock.disarm("The game was changed by command.")
            self._errand.heed(command, state.game)
            return [] if command.name in self.offers else self._asker.obey(command)
        except RobotError as error:
            raise CommandError(str(error)) from error

    def menu(self, game: GameState | None) -> Sequence[tuple[str, Command]]:
        if self._awaits_go:
            return [(MAY_MOVE, commands.Go())]
        is_over = game and game.ended
        return [("Shall the robot set up the pieces?", commands.ResetBoard())] * bool(is_over)

    @property
    def _awaits_go(self) -> bool:
        return bool(self._interlock.why) or self._guard.is_stopped

    def _verdict(self) -> Literal["go", "hold", "abort"]:
        return "abort" if self._log.is_closed else self._guard()

    def _question(self, game: GameState | None) -> Question | None:
        if (self._job and not self._guard.is_stopped) or not game:
            return None
        question = None if self._job else self._sexton.question(game)
        if not question and self._awaits_go:
            return Question(MAY_MOVE, self._go, about=self._interlock.why)
        return question

    def _go(self) -> None:
        view, game = self._table.onlooker.view, self._log.state.game
        if self._interlock.why:
            if self._job:
                raise CommandError("the robot is still stopping")
            self._interlock.arm()
            self.worker.fault = None
        elif self._doing == HAND and view and game:
            self._cover.accept(self._log.t, view.hidden)
            if not self._job:
                self._home(game)
        self._guard.is_stopped = False

    def _step(self, game: GameState) -> str:
        """Returns what a person should do, if anything."""
        self._interlock.mind(game, self._table.grid)
        if self.worker.fault:
            self._interlock.disarm(f"{self.worker.fault}.")
        if job := self._job:
            return self._attend(job, game)
        view, errand = self._table.calm_view(CALM_S), self._errand
        self._take_stock(game, view)
        if self._awaits_go:
            return self._guard.reason
        goal = errand.goal(game, self._match.setback if self._match else None)
        if not (self._interlock.must_home or goal):
            return ""
        if self._guard.reason or not view:
            may_be_body = self._interlock.must_home and self._is_overhead  # left there by an abort
            return self._guard.reason or (HAND if may_be_body else BLOCKED) * self._guard.is_blocked
        if self._interlock.must_home:
            self._home(game)
        elif goal and errand.standing and goal != errand.standing:
            if not view.shows(errand.standing):
                return guidance(view, errand.standing) * bool(self._table.calm_view(VERDICT_S))
            self._carry(game, errand.standing, goal)
        return ""

    def _take_stock(self, game: GameState, view: View | None) -> None:
        before = self._errand.standing
        self._sexton.update(game)
        self._errand.update(game, view)
        if before and (after := self._errand.standing) and after != before:
            self._sexton.note_handiwork(before, after)

    def _home(self, game: GameState) -> None:
        self._interlock.note_homing(self._table.grid)
        self._start(Job(self.worker.submit(self._driver.home), game))

    def _carry(self, game: GameState, standing: chess.BaseBoard, goal: chess.BaseBoard) -> None:
        graveyard = self._store.graveyard
        steps = self._planner.arrange(standing, goal, graveyard)
        work = partial(execute, self._driver, steps, graveyard, self._store.keep)
        self._start(Job(self.worker.submit(work), game, placement_after(standing, steps), steps))

    def _start(self, job: Job) -> None:
        self._job, self._table.eye.is_alert = job, True
        self._guard.cover = self._cover
        if job.game.expected:
            self._cover.player = not job.game.board.turn

    def _attend(self, job: Job, game: GameState) -> str:
        if not job.outcome.done():
            return ""
        if not job.is_over:
            job.is_over, self._guard.cover = True, None
            self._table.end_alert()
        self._job = None
        ask = job.outcome.result()
        view = self._table.calm_view(0)
        if not job.result or self._interlock.why:
            return ""
        self._sexton.was_reset_by_robot = job.result == chess.BaseBoard()
        if job.is_overtaken_by(game) or (view and view.shows(job.result)):
            self._errand.standing = job.result
        elif not ask and (view := self._table.calm_view(VERDICT_S)):
            self._interlock.disarm(f"The robot's move went wrong. {guidance(view, job.result)}")
            self._sexton.forget(job.places)
        else:
            self._job = job
            return str(ask or "")
        return ""
