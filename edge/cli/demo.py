"""`tablesight demo`: a bundled recording through the real pipeline, at its own pace."""

import logging
from argparse import Namespace
from pathlib import Path

from edge.cli.stopping import stop_on_signal
from edge.config import Config
from edge.daemon import Daemon
from edge.links import console

RECORDING = Path(__file__).with_name("demo.mp4")


def main(options: Namespace) -> int:
    logging.getLogger(__name__).info("watching a rendered game: %s", RECORDING)
    daemon = Daemon(Config(str(RECORDING), table="demo"))
    daemon.links.append(console.print_json if options.json else console.print_play)
    daemon.serve(stop_on_signal(), lingers=False)
    if not options.json:
        print()
        console.print_pgn(daemon.log)
    return 0
