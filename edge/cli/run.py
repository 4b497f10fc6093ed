"""`tablesight run`: the daemon."""

from argparse import Namespace
from threading import Thread

from edge import values
from edge.cli.settings import settings
from edge.cli.stopping import stop_on_signal
from edge.config import Config
from edge.daemon import Daemon
from edge.links import console


def main(options: Namespace) -> int:
    stop, config = stop_on_signal(), settings(options)
    daemon = assembled(config, options.fen)
    daemon.links.append(console.print_json if options.json else console.print_play)
    if config.tournament:
        Thread(target=console.read_answers, args=(daemon.inbox,), daemon=True).start()
    daemon.serve(stop)
    return 0


def assembled(config: Config, fen: str | None = None) -> Daemon:
    """With the links that the config asks for. The others are never imported."""
    daemon = Daemon(config, values.fen(fen) if fen else None)
    if config.mqtt.url:
        from edge.links.mqtt import MqttLink

        daemon.links.append(MqttLink(config, daemon.log, daemon.inbox))
    return daemon
