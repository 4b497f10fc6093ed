"""`tablesight demo`: a bundled recording through the real pipeline, at its own pace."""

import logging
from argparse import Namespace
from pathlib import Path

from edge import pipeline
from edge.capture.recording import open_recording, paced
from edge.cli.stopping import stop_on_signal
from edge.games.chess.game import ChessGame
from edge.links import console
from edge.links.link import following
from edge.log import EventLog

RECORDING = Path(__file__).with_name("demo.mp4")


def main(options: Namespace) -> int:
    logging.getLogger(__name__).info("watching a rendered game: %s", RECORDING)
    log, stop = EventLog("demo"), stop_on_signal()
    with following(log, [console.print_json if options.json else console.print_play], stop):
        pipeline.play(paced(open_recording(RECORDING), stop), ChessGame(), log)
    if not options.json:
        print()
        console.print_pgn(log.follow())
    return 0
