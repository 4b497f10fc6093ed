"""`tablesight record`: a recording in, its games out, as fast as the machine allows."""

from argparse import Namespace
from itertools import takewhile
from pathlib import Path

from tqdm import tqdm

from edge import pipeline, values
from edge.capture.recording import open_recording
from edge.capture.settings import is_live
from edge.cli.settings import rules_in
from edge.cli.stopping import stop_on_signal
from edge.config import Config
from edge.errors import InputError, UsageError
from edge.events import GameStarted, Status
from edge.games.catalogue import tabletop_game
from edge.games.chess.game import ChessGame, Setup
from edge.games.chess.shelf_file import load_shelf
from edge.games.dice.history import lines_of
from edge.games.protocol import Game
from edge.games.tiny_towns.ranking import ranked
from edge.games.tiny_towns.words import sheets
from edge.identity import default_table_id
from edge.links.console import print_json, print_pgn, print_play
from edge.links.link import following
from edge.log import EventLog
from edge.storage import DataDir


def main(options: Namespace) -> int:
    if is_live(options.recording):
        raise UsageError("record takes a file or a folder; for a camera, use `tablesight run`")
    rules = rules_in(options)
    source = open_recording(Path(options.recording), options.fps)
    log, stop = EventLog(options.table or default_table_id()), stop_on_signal()
    is_chess = rules.game == "chess"
    printer = print_json if options.json else print_pgn if is_chess else print_play
    with (
        following(log, [printer], stop, grace_s=None),
        tqdm(source, total=source.length, unit=" frames", disable=None, leave=False) as frames,
    ):
        wanted = takewhile(lambda _: not stop.is_set(), frames)
        pipeline.play_out(wanted, _game(options, rules), log)
    if stop.is_set():
        raise KeyboardInterrupt
    if is_chess:
        _require_a_game(log, options)
    elif log.state.rolls and not options.json:
        print("", *lines_of(log.state.rolls), sep="\n")
    elif log.state.towns and not options.json:
        print("", sheets(ranked(log.state.towns.values())), sep="\n")
    return 0


def _game(options: Namespace, rules: Config) -> Game:
    if rules.game != "chess":
        return tabletop_game(rules.game, rules)
    given = values.fen(options.fen) if options.fen else None
    shelf = load_shelf(DataDir(rules.folder))
    return ChessGame(Setup(given, options.corners, shelf=shelf, tournament=options.tournament))


def _require_a_game(log: EventLog, options: Namespace) -> None:
    events = [entry.event for entry in log.follow()]
    if any(isinstance(event, GameStarted) for event in events):
        return
    statuses = [event for event in events if isinstance(event, Status)]
    if all(status.state == "no_board" for status in statuses):
        cause = statuses[-1].message
    elif options.fen:
        cause = "a board was found, but it never shows the position given with --fen"
    else:
        cause = "a board was found, but no start position and no legal move; try --fen"
    raise InputError(f"{options.recording}: {cause}")
