"""`tablesight demo`: a bundled recording through the real pipeline, at its own pace."""

import logging
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from threading import Event

from edge.cli.assembly import assembled
from edge.cli.stopping import stop_on_signal
from edge.config import Config
from edge.games.chess.pgn import games_in
from edge.links import console
from edge.links.stdout import say
from edge.log import EventLog
from edge.public.settings import WebhookSettings
from edge.web.access import token_for
from edge.web.address import configured_port, urls
from edge.web.settings import DEFAULT, WebSettings

RECORDING = Path(__file__).with_name("demo.mp4")

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    _log.info("watching a rendered game: %s", RECORDING)
    stop, web = stop_on_signal(), WebSettings(options.web or DEFAULT)
    no_webhook = WebhookSettings(url="")  # whatever the environment says
    config = Config(str(RECORDING), table="demo", web=web, webhook=no_webhook)
    daemon = assembled(config)
    daemon.links.append(console.print_json if options.json else console.print_play)
    if web.is_on and sys.stderr.isatty() and (token := token_for(config)):  # a terminal is no log
        _log.info("open %s", urls(web.listen, configured_port(web.listen), token)[0])
    lingers = web.is_on and sys.stdout.isatty()
    if lingers and not options.json:
        daemon.links.append(partial(_print_at_the_end, stop))
    daemon.serve(stop, lingers)
    if not (lingers or options.json):
        print()
        console.print_pgn(daemon.log)
    return 0


def _print_at_the_end(stop: Event, log: EventLog) -> None:
    for sheet in games_in(log.follow()):
        stop.wait(0.2)  # another thread is printing the last move
        say(f"\n{sheet.pgn()}")
