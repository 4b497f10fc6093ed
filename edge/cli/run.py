"""`tablesight run`: the daemon."""

import logging
import secrets
import time
from argparse import Namespace
from functools import partial
from queue import SimpleQueue
from threading import Thread

from edge import pipeline
from edge.capture.recording import open_recording, paced
from edge.cli.stopping import stop_on_signal
from edge.commands import Answer
from edge.games.chess.game import ChessGame
from edge.identity import default_table_id
from edge.links import console
from edge.links.link import Link, following
from edge.links.pgn_files import save_games
from edge.log import EventLog

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    source = open_recording(options.source, options.fps)
    # A Pi may boot with the same clock twice, so the time alone would not be unique.
    id_prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
    game = ChessGame(id_prefix, options.fen, options.corners, options.tournament)
    log, stop = EventLog(options.table or default_table_id()), stop_on_signal()
    commands: SimpleQueue[Answer] = SimpleQueue()
    if options.tournament:
        Thread(target=console.read_answers, args=(commands,), daemon=True).start()
    with following(log, _links(options, log.table), stop):
        pipeline.play(paced(source, stop), game, log, commands)
        if not stop.is_set():
            _log.info("the recording has ended; still serving until stopped (Ctrl-C)")
        stop.wait()
    return 0


def _links(options: Namespace, table: str) -> list[Link]:
    links: list[Link] = [console.print_json if options.json else console.print_play]
    if options.mqtt:
        from edge.links.mqtt import MqttLink

        host, port = options.mqtt
        links.append(MqttLink(host, port, table))
    if options.data_dir:
        folder = options.data_dir / "games"
        folder.mkdir(parents=True, exist_ok=True)
        links.append(partial(save_games, folder))
    return links
