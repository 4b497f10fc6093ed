"""The subcommands and their flags."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, get_args

from edge import values
from edge.events import GameName
from edge.web.settings import listen_address


def _checked(check: Callable[[Any], object], convert: Callable[[str], Any] = str) -> Any:
    def value(text: str) -> Any:
        try:
            check(converted := convert(text))
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error
        return converted

    return value


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, re.split(r"[,\s]+", text.strip())))


def _without_password(source: str) -> None:
    if re.match(r"\w+://[^/]*:[^/]*@", source):
        raise ValueError("others can read a password in a flag; put this source in the config file")


_FLAGS: dict[str, dict[str, Any]] = {
    "--config": {"type": Path, "metavar": "FILE", "help": "settings in TOML; flags override them"},
    "--game": {"choices": get_args(GameName), "help": "what is played"},
    "--json": {"action": "store_true", "help": "print one JSON object a line"},
    "--corners": {
        "type": _checked(values.corners, _numbers),
        "metavar": "X,Y,...",
        "help": "a1, h1, h8 and a8 as fractions of the picture, to override a wrong guess",
    },
    "--fen": {
        "type": _checked(values.fen),
        "help": "the position from which the first game starts",
    },
    "--fps": {
        "type": _checked(values.fps, float),
        "metavar": "N",
        "help": "take a recording as N frames a second",
    },
    "--tournament": {"action": "store_true", "help": "a take-back waits for the arbiter"},
    "--table": {"type": _checked(values.name), "metavar": "NAME", "help": "this table's name"},
    "--annotate": {"type": Path, "metavar": "DIR", "help": "save each photo with its reading"},
    "--source": {
        "type": _checked(_without_password),
        "help": "picamera, a camera's number or device, a stream's URL, a video or a folder",
    },
    "--mqtt": {
        "type": _checked(values.broker),
        "metavar": "mqtt://HOST:PORT",
        "help": "publish to this broker",
    },
    "--data-dir": {"type": Path, "metavar": "DIR", "help": "where games and calibration are kept"},
    "--web": {
        "type": _checked(listen_address),
        "metavar": "HOST:PORT",
        "help": "serve the page there, or off",
    },
    "--board": {"type": int, "metavar": "N", "help": "which of several boards; 1 is the largest"},
    "--bundle": {"type": Path, "metavar": "FILE.zip", "help": "also save what a report needs"},
    "--act": {"action": "store_true", "help": "let a recording move a robot or play online"},
    "--dgt": {"metavar": "PORT", "help": "be a DGT board on this port, or on a pty linked there"},
    "--pairings": {"type": Path, "metavar": "FILE", "help": "who plays where, as PGN or CSV"},
    "--round": {"metavar": "NAME", "help": "the round's name"},
    "--visibility": {"choices": ["unlisted", "private", "public"], "default": "unlisted"},
    "--tour": {"metavar": "ID", "help": "add the round to this broadcast, not to a new one"},
    "name": {"help": "of the broadcast, or with --tour of the round"},
    "order": {"nargs": "*", "metavar": "WORD", "help": "an order for the running hub"},
    "job": {"choices": ["teach", "dry-run"]},
    "moves": {"nargs": "*", "metavar": "MOVE", "help": "for a dry run, in SAN or UCI"},
    "recording": {"help": "a video file or a folder of pictures"},
    "photos": {"nargs": "+", "metavar": "photo"},
    "action": {"nargs": "?", "choices": ["list", "show", "export", "delete"], "default": "list"},
    "games": {"nargs": "*", "metavar": "GAME", "help": "an id, a part of one, or 'last'"},
}
_PLAY = "--game --fen --corners --fps --tournament --table --json"
_TABLE = "--config --source --data-dir"
_COMMANDS = {
    "demo": ("play a bundled, rendered game through the real daemon", "--json --web"),
    "record": ("turn a recording into PGN, cards or rolls", f"recording --config {_PLAY}"),
    "read": (
        "print what is on the table in each photo",
        "photos --config --game --corners --annotate --json",
    ),
    "run": ("follow a table and publish its events", f"{_TABLE} --mqtt --web --dgt --act {_PLAY}"),
    "calibrate": (
        "find the board, and advise on mounting and light",
        f"{_TABLE} --corners --board",
    ),
    "doctor": ("check the camera, models, links and disk", f"{_TABLE} --mqtt --bundle --json"),
    "robot": (
        "teach the robot where the board is, or print its motions",
        "job moves --config --data-dir --fen",
    ),
    "link": ("print the address of the web page, with its token", "--config --data-dir --web"),
    "broadcast": ("create a Lichess broadcast", "name --config --round --tour --visibility --json"),
    "hub": (
        "join many tables into one live round",
        "order --config --mqtt --data-dir --web --pairings --round --json",
    ),
    "rolls": ("show the dice's history and fairness", "--config --data-dir --json"),
    "games": ("list, show, export or delete games", "action games --config --data-dir --json"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def parse(words: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="tablesight", description="Follows chess, cards and dice by camera.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (job, flags) in _COMMANDS.items():
        command = commands.add_parser(name, help=job, description=job)
        for flag in flags.split():
            command.add_argument(flag, **_FLAGS[flag])
    if words[:1] in (["games"], ["hub"], ["robot"]):  # flags may stand between their other words
        named = argparse.Namespace(command=words[0])
        return commands.choices[words[0]].parse_intermixed_args(words[1:], named)
    return parser.parse_args(_with_corners_joined(words))


def _with_corners_joined(words: list[str]) -> list[str]:
    """The corners may come as several words, and the first may start with a minus sign."""
    if "--corners" not in words:
        return words
    start = end = words.index("--corners") + 1
    numbers: list[str] = []
    while end < len(words) and len(numbers) < 8 and re.fullmatch(r"[-+.,\de\s]+", words[end]):
        numbers += words[end].replace(",", " ").split()
        end += 1
    joined = [f"--corners={','.join(numbers)}"] if numbers else ["--corners"]
    return [*words[: start - 1], *joined, *words[end:]]
