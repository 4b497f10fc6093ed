"""Checks the servers that the links need: the broker and Lichess."""

import secrets
from collections.abc import Iterator
from queue import Empty, SimpleQueue

from edge.config import Config
from edge.doctor.finding import Finding
from edge.errors import UsageError
from edge.lichess.client import LichessError, shared_client
from edge.links.broker import Broker

PATIENCE_S = 8


def check_broker(config: Config) -> Iterator[Finding]:
    if not config.mqtt.url:
        yield Finding("broker", "ok", "None is set.")
        return
    outcomes: SimpleQueue[str] = SimpleQueue()
    try:
        broker = Broker(config.mqtt, f"doctor-{secrets.token_hex(4)}", outcomes.put)
    except UsageError as error:
        yield Finding("broker", "fail", f"{error}. Mend that file or its name.")
        return
    broker.start()
    try:
        trouble = outcomes.get(timeout=PATIENCE_S)
    except Empty:
        trouble = f"{broker.name} does not answer. Check that it is a broker's port."
    else:
        broker.stop()
    yield Finding("broker", "fail" if trouble else "ok", trouble or f"{broker.name} lets us in.")


def check_lichess(config: Config) -> Iterator[Finding]:
    lichess = config.lichess
    imports = lichess.import_games and lichess.token  # which also work with no token
    if not (config.play.opponent == "lichess" or lichess.broadcast_round or imports):
        return
    try:
        account = shared_client(lichess.url, lichess.token).get("/api/account")
    except LichessError as error:
        yield Finding("lichess", "fail", str(error))
        return
    if account.get("title") == "BOT" and config.play.opponent == "lichess":
        yield Finding("lichess", "fail", "That is a bot's token. Use a person's account.")
    else:
        yield Finding("lichess", "ok", f"The token is that of {account.get('username')!r:.40}.")
