"""`tablesight run`: the daemon."""

from argparse import Namespace
from functools import partial

from edge.cli.assembly import assembled
from edge.cli.settings import settings
from edge.cli.stopping import stop_on_signal
from edge.cli.typed import take_typed_lines
from edge.links import console


def main(options: Namespace) -> int:
    stop, config = stop_on_signal(), settings(options)
    daemon = assembled(config, options.fen, options.act)
    daemon.links.append(console.print_json if options.json else console.print_play)
    if config.tournament or daemon.offers:
        take_typed_lines(partial(console.take_answer, daemon.inbox))
    daemon.serve(stop)
    return 0
