"""A daemon with the links that its config asks for. The others are never imported."""

import logging
from functools import partial
from typing import TYPE_CHECKING

from edge import values
from edge.config import Config
from edge.daemon import Daemon
from edge.errors import UsageError
from edge.games.chess.game import ChessGame
from edge.public import table as public

if TYPE_CHECKING:
    from edge.match.contest import Opponent
    from edge.match.match import Match
    from edge.robot.robot import Robot

_log = logging.getLogger(__name__)


def assembled(config: Config, fen: str | None = None, acts: bool = False) -> Daemon:
    """A recording moves a robot or plays online only if it `acts`."""
    daemon = Daemon(config, values.fen(fen) if fen else None)
    if daemon.chess:
        _add_play(daemon, daemon.chess, acts or daemon.is_live)
    _add_devices(daemon)
    if config.mqtt.url:
        from edge.links.mqtt import MqttLink

        daemon.links.append(MqttLink(config, daemon.log, daemon.inbox))
    gallery = public.attach(daemon)
    if config.web.is_on:
        from edge.web import table as web

        web.attach(daemon, gallery)
    return daemon


def _add_devices(daemon: Daemon) -> None:
    config, board = daemon.config, None
    if config.dgt.port and daemon.chess:
        from edge.links.dgt import DgtLink

        daemon.taps.append((board := DgtLink(daemon, daemon.chess)).tap)
        daemon.links.append(board.serve)
    if config.dgt.clock_port:
        from edge.links.dgt_clock import ClockLink

        daemon.links.append(ClockLink(config.dgt, daemon.inbox, board))
    if config.serial.port:
        from edge.links.serial import SerialLink

        daemon.links.append(SerialLink(config.serial, daemon.inbox))
    if config.speech.say != "nothing":
        from edge.links.speech import speak

        daemon.links.append(partial(speak, config.speech))


def _add_play(daemon: Daemon, table: ChessGame, may_act: bool) -> None:
    config = daemon.config
    if not may_act and (config.robot.driver or config.play.opponent == "lichess"):
        _log.warning("a recording moves no robot and plays no one online without --act")
    opponent = _opponent(daemon, table, may_act)
    if not (opponent or (may_act and config.robot.driver)):
        return
    from edge.match.gestures import Gestures
    from edge.match.match import Match

    match = Match(opponent, table, daemon.log) if opponent else None
    robot = _robot(daemon, table, match) if may_act and config.robot.driver else None
    players = [each for each in (robot, opponent) if each]
    gestures = Gestures(daemon.log, daemon.inbox, [each.menu for each in players])
    daemon.offers.update(*(each.offers for each in players))
    # The robot hears every command first, since any mend disarms it.
    for part in (robot, match, gestures):
        if part:
            daemon.taps.append(part)
            daemon.obeyers.append(part)


def _opponent(daemon: Daemon, table: ChessGame, may_act: bool) -> "Opponent | None":
    config = daemon.config
    if config.play.opponent == "remote":
        from edge.match.local import Remote

        return Remote(config.play.colour, table)
    if config.play.opponent == "engine":
        from edge.match.engine import Engine

        daemon.links.append((engine := Engine(config.play, table)).serve)
        return engine
    if config.play.opponent == "lichess" and may_act:
        from edge.lichess.play import Lichess

        daemon.links.append((lichess := Lichess(config.lichess, config.play, daemon.log)).serve)
        return lichess
    return None


def _robot(daemon: Daemon, table: ChessGame, match: "Match | None") -> "Robot":
    from edge.robot.mqtt import transport_for
    from edge.robot.robot import Robot
    from edge.robot.store import RobotStore
    from firmware_bridge.robot.errors import RobotError

    config, store = daemon.config, RobotStore(daemon.folder)
    try:
        robot = Robot(config.robot, store, table, daemon.log, match, transport_for(config))
    except RobotError as error:
        raise UsageError(str(error)) from error
    daemon.links.append(robot.worker.serve)
    return robot
