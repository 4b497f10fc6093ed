"""`tablesight record`: a recording in, PGN out, as fast as the machine allows."""

from argparse import Namespace
from itertools import takewhile
from pathlib import Path

from tqdm import tqdm

from edge import pipeline, values
from edge.capture.recording import open_recording
from edge.capture.settings import is_live
from edge.cli.stopping import stop_on_signal
from edge.errors import InputError, UsageError
from edge.events import GameStarted, Status
from edge.games.chess.game import ChessGame, Setup
from edge.identity import default_table_id
from edge.links.console import print_json, print_pgn
from edge.links.link import following
from edge.log import EventLog


def main(options: Namespace) -> int:
    if is_live(options.recording):
        raise UsageError("record takes a file or a folder; for a camera, use `tablesight run`")
    source = open_recording(Path(options.recording), options.fps)
    given = values.fen(options.fen) if options.fen else None
    game = ChessGame(Setup(given, options.corners, tournament=options.tournament))
    log, stop = EventLog(options.table or default_table_id()), stop_on_signal()
    with (
        following(log, [print_json if options.json else print_pgn], stop, grace_s=None),
        tqdm(source, total=source.length, unit=" frames", disable=None, leave=False) as frames,
    ):
        pipeline.play_out(takewhile(lambda _: not stop.is_set(), frames), game, log)
    if stop.is_set():
        raise KeyboardInterrupt
    events = [entry.event for entry in log.follow()]
    if any(isinstance(event, GameStarted) for event in events):
        return 0
    statuses = [event for event in events if isinstance(event, Status)]
    if all(status.state == "no_board" for status in statuses):
        cause = statuses[-1].message
    elif options.fen:
        cause = "a board was found, but it never shows the position given with --fen"
    else:
        cause = "a board was found, but no start position and no legal move; try --fen"
    raise InputError(f"{options.recording}: {cause}")
