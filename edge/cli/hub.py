"""`tablesight hub`: joins many tables into one live round, or gives the running hub an order."""

import json
import logging
import shlex
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event, Thread

from edge.cli.settings import settings
from edge.cli.stopping import stop_on_signal
from edge.cli.typed import take_typed_lines
from edge.config import Config
from edge.hub.desk import Desk
from edge.hub.hatch import give_order, taking_orders
from edge.native import MAY_STICK

_TOLD = ("table", "board", "online", "needs_arbiter", "result")

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    config = settings(options)
    folder = config.folder / "hub"
    if options.pairings:
        config = replace(config, hub=replace(config.hub, pairings=options.pairings))
    if not (words := options.order):
        return _serve(config, folder, options)
    if words[0] == "pairings":  # the hub may run in another folder
        words[1:] = [str(Path(word).absolute()) for word in words[1:]]
    reply = give_order(folder, shlex.join(words))
    print(json.dumps(reply) if options.json else reply["message"])
    return 0


def _serve(config: Config, folder: Path, options: Namespace) -> int:
    from edge.hub.hub import Hub

    stop, hub = stop_on_signal(), Hub(config, folder, options.round)
    with ExitStack() as serving:
        serving.enter_context(taking_orders(folder, hub.desk))
        if config.web.is_on:
            from edge.web import hub as page

            serving.enter_context(page.serving(config, hub.gallery, hub.desk))
        take_typed_lines(partial(_take_order, hub.desk))
        tell = partial(_tell_changes, hub.desk, stop, options.json)
        Thread(target=tell, name=MAY_STICK, daemon=True).start()
        hub.serve(stop)
    return 0


def _take_order(desk: Desk, line: str) -> None:
    outcome = desk.order(line)
    _log.info("%s", outcome.exception() or outcome.result())


def _tell_changes(desk: Desk, stop: Event, as_json: bool) -> None:
    from edge.hub.arbiter import described

    told: dict[str, object] = {}
    with suppress(BrokenPipeError):
        while not stop.wait(1):
            for row in desk.tables():
                news = {key: row[key] for key in _TOLD}
                if row["table"] and told.get(row["table"]) != news:
                    told[row["table"]] = news
                    line = (
                        json.dumps({"event_type": "table", **news}) if as_json else described(row)
                    )
                    print(line, flush=True)
