"""Checks the serial ports, the page's port, sound and the engine. It moves nothing."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from edge.config import Config
from edge.doctor.finding import Finding
from edge.doctor.system import how_to_open
from edge.errors import InputError, UsageError
from edge.links.speech import say
from edge.match.engine import find_engine
from edge.robot.store import RobotStore
from edge.storage import DataDir
from edge.web.address import bind, whereabouts
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.planner import Planner


def check_ports(config: Config) -> Iterator[Finding]:
    """None is opened, since that resets many a controller."""
    ptys = {"dgt.port": config.dgt.port, "serial.port": config.serial.port}
    devices = {"dgt.clock_port": config.dgt.clock_port, "robot.port": config.robot.port}
    named = {key: Path(port) for key, port in (ptys | devices).items() if port}
    for key, path in named.items():
        others = [name for name, other in named.items() if other.resolve() == path.resolve()]
        if len(others) > 1:
            yield Finding("ports", "fail", f"{' and '.join(others)} are both {path}. Change one.")
        else:
            yield _port(key, path, may_be_made=key in ptys and not path.is_relative_to("/dev"))
    if not named:
        yield Finding("ports", "ok", "No serial port is set.")


def check_page(config: Config) -> Iterator[Finding]:
    if not config.web.is_on or DataDir(config.folder).is_claimed():
        return
    try:
        listener = bind(config.web.listen)
    except InputError as error:
        yield Finding("page", "fail", f"{error}.")
    else:
        with listener:
            yield Finding("page", "ok", whereabouts(config.web, listener.getsockname()[1]))


def check_audio(config: Config) -> Iterator[Finding]:
    if config.speech.say == "nothing":
        found = "is installed" if shutil.which(config.speech.command[0]) else "would be needed"
        yield Finding("audio", "ok", f"Speech is off; {config.speech.command[0]} {found}.")
    elif trouble := say(config.speech, "Tablesight can speak."):
        yield Finding("audio", "fail", trouble)
    else:
        yield Finding(
            "audio", "ok", "It spoke. If you heard nothing, check the volume (alsamixer)."
        )


def check_engine(config: Config) -> Iterator[Finding]:
    try:
        if config.play.opponent == "engine":
            yield Finding("engine", "ok", f"{find_engine(config.play.engine)} can be run.")
    except UsageError as error:
        yield Finding("engine", "fail", f"{error}.")


def check_robot(config: Config) -> Iterator[Finding]:
    if not config.robot.driver:
        return
    try:
        config.robot.require("play")
        planner = Planner(config.robot, RobotStore(DataDir(config.folder)).geometry(config.robot))
    except RobotError as error:
        yield Finding("robot", "fail", f"{error}.")
    else:
        yield Finding("robot", "ok", f"The board and {len(planner.slots)} slots are within reach.")


def _port(key: str, path: Path, may_be_made: bool) -> Finding:
    if path.is_char_device() and os.access(path, os.R_OK | os.W_OK):
        return Finding("ports", "ok", f"{path} is there.")
    if path.is_char_device():
        return Finding("ports", "fail", how_to_open(path))
    if path.exists():
        return Finding("ports", "fail", f"{path} is no serial port. Correct {key}.")
    if not may_be_made:
        return Finding("ports", "fail", f"{path} does not exist. Plug it in, or correct {key}.")
    if not os.access(path.parent, os.W_OK):
        return Finding("ports", "fail", f"No pty can be linked in {path.parent}. Correct {key}.")
    return Finding("ports", "ok", f"A pty will be linked at {path}.")
