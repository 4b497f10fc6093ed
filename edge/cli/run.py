"""`tablesight run`: the daemon."""

from argparse import Namespace
from threading import Thread

from edge.cli.assembly import assembled
from edge.cli.settings import settings
from edge.cli.stopping import stop_on_signal
from edge.links import console


def main(options: Namespace) -> int:
    stop, config = stop_on_signal(), settings(options)
    daemon = assembled(config, options.fen, options.act)
    daemon.links.append(console.print_json if options.json else console.print_play)
    if config.tournament or daemon.offers:
        Thread(target=console.read_answers, args=(daemon.inbox,), daemon=True).start()
    daemon.serve(stop)
    return 0
