"""`tablesight record`: a recording in, PGN out, as fast as the machine allows."""

from argparse import Namespace
from itertools import takewhile

from tqdm import tqdm

from edge import pipeline
from edge.capture.recording import open_recording
from edge.cli.stopping import stop_on_signal
from edge.errors import InputError
from edge.events import GameStarted, Status
from edge.games.chess.game import ChessGame
from edge.identity import default_table_id
from edge.links.console import print_json, print_pgn
from edge.links.link import following
from edge.log import EventLog


def main(options: Namespace) -> int:
    source = open_recording(options.source, options.fps)
    game = ChessGame("game", options.fen, options.corners, options.tournament)
    log, stop = EventLog(options.table or default_table_id()), stop_on_signal()
    with (
        following(log, [print_json if options.json else print_pgn], stop, grace_s=None),
        tqdm(source, total=source.length, unit=" frames", disable=None, leave=False) as frames,
    ):
        pipeline.play(takewhile(lambda _: not stop.is_set(), frames), game, log)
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
    raise InputError(f"{options.source}: {cause}")
