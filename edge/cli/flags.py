"""The subcommands and their flags."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, get_args

from edge import values
from edge.events import GameName
from edge.games.tiny_towns.cards import by_colour
from edge.games.tiny_towns.settings import FACTS, Facts, TownSettings
from edge.shapes import build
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


def _fact_flag(fact: str, words: str) -> dict[str, Any]:
    """It gives a town's number, which is 1 if none is named, and that one fact."""
    is_name = fact in ("player", "monument")

    def convert(text: str) -> tuple[int, Facts]:
        named = re.fullmatch(r"(\d{1,9})\s*[=:]\s*(.*)", text := text.strip())
        town, value = named.groups() if named else (1, text)
        is_number = not is_name and re.fullmatch(r"-?\d{1,9}", value)
        return int(town), build(Facts, {fact: int(value) if is_number else value})

    return {
        "type": _checked(lambda given: TownSettings().with_facts(*given), convert),
        "action": "append",
        "metavar": f"[TOWN=]{'NAME' if is_name else 'N'}",
        "help": f"Tiny Towns: {words}",
    }


_FLAGS: dict[str, dict[str, Any]] = {
    "--config": {"type": Path, "metavar": "FILE", "help": "settings in TOML; flags override them"},
    "--game": {"choices": get_args(GameName), "help": "what is played; chess by default"},
    "--json": {"action": "store_true", "help": "print one JSON object a line"},
    "--corners": {
        "type": _checked(values.outline, _numbers),
        "metavar": "X,Y,...",
        "help": "a1, h1, h8 and a8 as fractions of the picture, to override a wrong guess",
    },
    "--fen": {
        "type": _checked(values.fen),
        "help": "the position on the board, if not the usual start",
    },
    "--fps": {
        "type": _checked(values.fps, float),
        "metavar": "N",
        "help": "take a recording as N frames a second",
    },
    "--cards": {
        "type": _checked(
            by_colour, lambda text: [each for each in text.split(",") if each.strip()]
        ),
        "action": "extend",
        "metavar": "NAME,...",
        "help": "Tiny Towns: the cards in play that are not those of a first game",
    },
    "--player": _fact_flag("player", "whose town it is"),
    "--monument": _fact_flag("monument", "which monument it has"),
    "--shrine": _fact_flag("shrine", "its buildings once the Shrine was built"),
    "--starloom": _fact_flag("starloom", "the place in which it was finished"),
    "--warehouse": _fact_flag("warehouse", "the cubes on all its Warehouses"),
    "--neighbour": _fact_flag("neighbour", "the number of the town to its right"),
    "--neighbour-halls": _fact_flag(
        "neighbour_halls", "the Feast Halls of the player to its right"
    ),
    "--builder-turns": _fact_flag("builder_turns", "its turns as Master Builder, for a tie"),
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
        "help": "the MQTT broker",
    },
    "--data-dir": {"type": Path, "metavar": "DIR", "help": "where games and all else are kept"},
    "--web": {
        "type": _checked(listen_address),
        "metavar": "HOST:PORT",
        "help": "serve the page there, or off",
    },
    "--board": {"type": int, "metavar": "N", "help": "which of several boards; 1 is the largest"},
    "--bundle": {"type": Path, "metavar": "FILE.zip", "help": "also save what a report needs"},
    "--forget": {"action": "store_true", "help": "forget every set that was learned"},
    "--act": {"action": "store_true", "help": "let a recording move a robot or play online"},
    "--dgt": {"metavar": "PORT", "help": "be a DGT board on this port, or on a pty linked there"},
    "--pairings": {"type": Path, "metavar": "FILE", "help": "who plays where, as PGN or CSV"},
    "--round": {"metavar": "NAME", "help": "the round's name"},
    "--visibility": {
        "choices": ["unlisted", "private", "public"],
        "default": "unlisted",
        "help": "unlisted by default",
    },
    "--tour": {"metavar": "ID", "help": "add the round to this broadcast, not to a new one"},
    "name": {"help": "of the broadcast, or with --tour of the round"},
    "order": {"nargs": "*", "metavar": "WORD", "help": "an order for the running hub, or help"},
    "job": {"choices": ["teach", "dry-run"], "help": "only teach moves the robot"},
    "moves": {"nargs": "*", "metavar": "MOVE", "help": "for a dry run, in SAN or UCI"},
    "recording": {"help": "a video file or a folder of pictures"},
    "photos": {"nargs": "+", "metavar": "photo", "help": "JPEG, PNG, WebP, BMP or TIFF"},
    "pictures": {"nargs": "*", "type": Path, "metavar": "photo", "help": "default: the camera"},
    "action": {"nargs": "?", "choices": ["list", "show", "export", "delete"], "default": "list"},
    "games": {"nargs": "*", "metavar": "GAME", "help": "an id, a part of one, or 'last'"},
}
_TOWNS = " ".join(f"--{name.replace('_', '-')}" for name in ("cards", *FACTS))
_PLAY = f"--game --fen --corners --fps --tournament --table --json {_TOWNS}"
_TABLE = "--config --source --data-dir"
_COMMANDS = {
    "demo": ("play a bundled, rendered game through the real daemon", "--json --web"),
    "record": (
        "turn a recording into PGN, cards, rolls or towns",
        f"recording --config --data-dir {_PLAY}",
    ),
    "read": (
        "print what is on the table in each photo",
        f"photos --config --data-dir --game --corners --annotate --json {_TOWNS}",
    ),
    "run": ("follow a table and publish its events", f"{_TABLE} --mqtt --web --dgt --act {_PLAY}"),
    "calibrate": (
        "find the board, and advise on mounting and light",
        f"{_TABLE} --corners --board",
    ),
    "learn": (
        "adapt to your chess set, from pictures of the start position",
        f"pictures {_TABLE} --corners --fen --forget",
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
    about = "Follows chess, cards, dice and Tiny Towns by camera."
    parser = _Parser(prog="tablesight", description=about)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (job, flags) in _COMMANDS.items():
        command = commands.add_parser(name, help=job, description=job)
        for flag in flags.split():
            command.add_argument(flag, **_FLAGS[flag])
    if not (words := _with_corners_joined(words)):
        parser.exit(2, parser.format_help())
    # Flags may stand between the other words. That way of parsing loses a `--`.
    if words[0] in commands.choices and "--" not in words:
        named = argparse.Namespace(command=words[0])
        return commands.choices[words[0]].parse_intermixed_args(words[1:], named)
    if words[0].startswith("-") and words[0] not in ("-h", "--help"):
        parser.error(f"give a command before {words[0]}; see tablesight --help")
    return parser.parse_args(words)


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
