"""The `tablesight` command. Each subcommand imports what it needs only when it runs."""

import argparse
import logging
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from edge.cli import values
from edge.errors import InputError

# OpenCV reads these when it is imported. Its own complaints would bury ours.
_OPENCV = {
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENCV_IO_MAX_IMAGE_PIXELS": str(120_000_000),
    "OPENBLAS_NUM_THREADS": "1",
}

_FLAGS: dict[str, dict[str, Any]] = {
    "--game": {"choices": ["chess"], "default": "chess", "help": "what is played"},
    "--json": {"action": "store_true", "help": "print one JSON object a line"},
    "--corners": {
        "type": values.corners,
        "metavar": "X,Y,...",
        "help": "a1, h1, h8 and a8 as fractions of the picture, to override a wrong guess",
    },
    "--fen": {"type": values.fen, "help": "the position from which the first game starts"},
    "--fps": {"type": values.fps, "metavar": "N", "help": "take the source as N frames a second"},
    "--tournament": {"action": "store_true", "help": "a take-back waits for the arbiter"},
    "--table": {"type": values.table, "metavar": "NAME", "help": "this table's name in events"},
    "--annotate": {"type": Path, "metavar": "DIR", "help": "save each photo with its reading"},
    "--source": {"type": Path, "required": True, "help": "a video file or a folder of pictures"},
    "--mqtt": {"type": values.broker, "metavar": "mqtt://HOST:PORT", "help": "publish the events"},
    "--data-dir": {"type": Path, "metavar": "DIR", "help": "save each game in DIR/games"},
    "--web": {"choices": ["off"], "default": "off", "help": "this version serves no web page"},
}
_PLAY = "--game --fen --corners --fps --tournament --table --json"
_COMMANDS = {
    "demo": ("play a bundled, rendered game through the real pipeline", "--json --web"),
    "record": ("turn a recording into PGN", _PLAY),
    "read": ("print the position in each photo", "--game --corners --annotate --json"),
    "run": ("follow a table and publish its events", f"--source --mqtt --data-dir --web {_PLAY}"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="tablesight", description="Records chess from a camera over the board.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (job, flags) in _COMMANDS.items():
        command = commands.add_parser(name, help=job, description=job)
        for flag in flags.split():
            command.add_argument(flag, **_FLAGS[flag])
    commands.choices["record"].add_argument("source", type=Path, help=_FLAGS["--source"]["help"])
    commands.choices["read"].add_argument("photos", nargs="+", metavar="photo")
    return parser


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


def main() -> int:
    os.environ.update(_OPENCV | dict(os.environ))
    sys.stdout.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]
    logging.basicConfig(level=logging.INFO, format="tablesight: %(message)s")
    options = _parser().parse_args(_with_corners_joined(sys.argv[1:]))
    try:
        return int(import_module(f"edge.cli.{options.command}").main(options))
    except InputError as error:
        logging.error("%s", error)
    except BrokenPipeError:  # the reader of our output has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        logging.error("%s: %s", error.filename or "cannot write the output", error.strerror)
    except KeyboardInterrupt:
        return 130
    return 1
