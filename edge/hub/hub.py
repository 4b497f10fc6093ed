"""Joins the broker, the hall and its outputs into a hub that runs until stopped."""

import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread

from paho.mqtt.client import MQTTMessage

from edge.config import Config
from edge.errors import CommandError, UsageError
from edge.hub.arbiter import Arbiter
from edge.hub.delay import Delay
from edge.hub.director import Director
from edge.hub.hall import Hall
from edge.hub.remote import Remote
from edge.hub.store import Store, packed
from edge.lichess.broadcast import Pusher
from edge.links.broker import Broker
from edge.storage import DataDir, write_whole

TICK_S = 0.1
GRACE_S = 3

_log = logging.getLogger(__name__)


class Hub:
    def __init__(self, config: Config, folder: Path, round_name: str | None = None) -> None:
        if not config.mqtt.url:
            raise UsageError("name the broker: --mqtt mqtt://HOST:PORT, or url under [mqtt]")
        DataDir(folder).claim()
        store = Store(folder / "hub.sqlite")
        self._pgn_file = config.hub.pgn_file or config.folder / "games.pgn"
        if self._pgn_file.is_dir():
            raise UsageError(f"hub.pgn_file: {self._pgn_file} is a folder; name a file in it")
        self._pusher: Pusher | None = None
        if config.lichess.token or config.lichess.broadcast_round:
            self._pusher = Pusher(config.lichess, self._report_push)
        delay = Delay(store, config.delay, self._pusher)
        self._hall = hall = Hall(store, delay)
        # The broker keeps this hub's messages under its name.
        kept = store.one("start") or {"name": f"tablesight-hub-{secrets.token_hex(4)}"}
        store.put("start", packed(kept))
        self._broker = Broker(config.mqtt, kept["name"], self._report_broker, keeps_session=True)
        self._subscribe(f"{config.mqtt.prefix}/+/event", hall.take_event, qos=1)
        # These are retained, so they need no room in the broker's queue.
        self._subscribe(f"{config.mqtt.prefix}/+/state", hall.take_state, qos=0)
        self._subscribe(f"{config.mqtt.prefix}/+/availability", hall.take_availability, qos=0)
        self._remote = Remote(self._broker, config.mqtt.prefix)
        director = Director(hall, config.hub.pairings, folder / "rounds", bool(self._pusher))
        # The same flag after a restart must not undo the rounds that were opened since.
        is_asked = round_name != kept.get("round") or not hall.round.has_begun
        with hall.lock:
            store.flush()
            self._broker.start()  # as early as can be: its queue is filling
            try:
                director.begin(round_name if is_asked else None, not config.hub.wait_for_arbiter)
            except CommandError as error:
                raise UsageError(str(error)) from error
            store.put("start", packed({**kept, "round": round_name}))
            hall.tick()
        self._director = director
        self.gallery, self.desk = delay.showcase, Arbiter(hall, director, self._remote)

    def serve(self, stop: Event) -> None:
        round_, is_over = self._hall.round, Event()
        state = "open" if round_.is_open else "closed"
        _log.info("round %s is %s; the live PGN is %s", round_.name, state, self._pgn_file)
        if round_.is_open and not round_.is_directed:
            _log.info("every game is published; give the order `open` to leave out the warm-ups")
        threads = [Thread(target=self._keep_file, args=(is_over,), daemon=True)]
        threads += [Thread(target=self._pusher.run, daemon=True)] if self._pusher else []
        for thread in threads:
            thread.start()
        while not stop.wait(TICK_S):
            self._hall.tick()
            self._remote.give_up_late_ones()
        self._broker.stop()
        with self._hall.lock:
            self._hall.tick()
            self._director.save_pgn()
        is_over.set()
        if self._pusher:
            self._pusher.close()
        for thread in threads:
            thread.join(GRACE_S)

    def _subscribe(self, topic: str, take: Callable[[str, bytes], None], qos: int) -> None:
        def taken(message: MQTTMessage) -> None:
            take(message.topic.split("/")[-2], bytes(message.payload))

        self._broker.subscribe(topic, taken, qos)

    def _keep_file(self, is_over: Event) -> None:
        written, is_last = None, False
        while not is_last:
            is_last, began = is_over.is_set(), time.monotonic()
            if (pgn := self.gallery.pgn()) != written:
                try:
                    write_whole(self._pgn_file, pgn.encode())
                    written, trouble = pgn, ""
                except OSError as error:
                    trouble = f"Cannot write {self._pgn_file}: {error.strerror}."
                self._hall.report("file", trouble)
            is_over.wait(2 * TICK_S - (time.monotonic() - began))

    def _report_broker(self, trouble: str) -> None:
        self._hall.report("mqtt", trouble, f"{self._broker.name} is connected.")

    def _report_push(self, trouble: str) -> None:
        self._hall.report("broadcast", trouble, "The broadcast is up to date.")
