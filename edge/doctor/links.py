"""Checks what the links need: the broker, the ports and sound."""

import secrets
from collections.abc import Iterator
from queue import Empty, SimpleQueue

from edge.config import Config
from edge.doctor.finding import Finding
from edge.errors import UsageError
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
