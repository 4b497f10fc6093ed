"""A table on MQTT: every event in order, the retained state, and commands with replies."""

import hashlib
import json
from collections import OrderedDict
from concurrent.futures import Future
from dataclasses import replace

from paho.mqtt.client import MQTTMessage

from edge import commands
from edge.config import Config
from edge.errors import CommandError
from edge.games.summary import summary
from edge.identity import default_table_id
from edge.inbox import Inbox, arguments_in, parse
from edge.links import home_assistant
from edge.links.broker import Broker
from edge.links.link import answer
from edge.links.scribe import Scribe
from edge.log import EventLog
from edge.public.table import MQTT as NAME

REMEMBERED_REQUESTS = 100


class MqttLink:
    def __init__(self, config: Config, log: EventLog, inbox: Inbox) -> None:
        self._settings, self._log, self._inbox = config.mqtt, log, inbox
        self.root = f"{config.mqtt.prefix}/{config.table}"
        # The same after a restart, so that the broker does not fire the last run's will late.
        origin = f"{default_table_id()} {config.source!a} {config.data_dir!a}".encode()
        client_id = f"{config.table}-{hashlib.sha256(origin).hexdigest()[:8]}"
        self.broker = broker = Broker(config.mqtt, client_id, self._report)
        self._outcomes: OrderedDict[str, Future[None]] = OrderedDict()
        self._scribe = Scribe(log)
        self._pgn_version: object = None
        broker.leave_will(f"{self.root}/availability", "offline")
        broker.subscribe(f"{self.root}/request/+", self._take_request)
        if config.mqtt.home_assistant:
            broker.subscribe(home_assistant.BIRTH, lambda _: self._introduce())

    def __call__(self, log: EventLog) -> None:
        self.broker.start()
        # One at a time: the backlog waits in the journal, and a kill repeats one event at most.
        for batch in log.batches(log.mark(NAME)):
            for entry in batch:
                self.broker.deliver(f"{self.root}/event", entry.to_json())
                log.set_mark(NAME, entry.seq)
            self._retain_state(batch[-1].seq if batch else 0)
        if self.broker.is_up:
            self.broker.deliver(f"{self.root}/availability", "offline", retain=True)
        self.broker.stop()

    def _report(self, trouble: str) -> None:
        if not trouble:
            self.broker.publish(f"{self.root}/availability", "online", retain=True)
            self._introduce()
        # This event also wakes the link, which then renews what is retained.
        self._log.report(NAME, trouble, f"{self.broker.name} is connected.")

    def _introduce(self) -> None:
        if self._settings.home_assistant:
            topic, device = home_assistant.discovery(
                self._log.table, self.root, self._settings.commands
            )
            self.broker.publish(topic, json.dumps(device), retain=True)

    def _retain_state(self, delivered: int) -> None:
        state = self._log.state
        if state.seq != delivered:
            return  # the state never runs ahead of the events
        self.broker.deliver(f"{self.root}/state", json.dumps(summary(state)), retain=True)
        if game := state.game:
            version = self.broker.connections, replace(game, confirmed=0)
            if version != self._pgn_version:
                sheet = self._scribe.sheet(game.id)
                if not sheet.is_blank:
                    self.broker.deliver(f"{self.root}/pgn", sheet.pgn(), retain=True)
                self._pgn_version = version

    def _take_request(self, message: MQTTMessage) -> None:
        if message.retain:
            return  # it would be obeyed again at each connection
        name, transaction = message.topic.rpartition("/")[2], None

        def submit() -> Future[None]:
            nonlocal transaction
            arguments = arguments_in(message.payload)
            transaction = arguments.pop("transaction", None)
            if not self._settings.commands:
                raise CommandError("commands are off; set commands = true under [mqtt]")
            return self._submit(parse(name, arguments), transaction)

        def reply(outcome: dict[str, str]) -> None:
            echo = {} if transaction is None else {"transaction": transaction}
            self.broker.publish(f"{self.root}/response/{name}", json.dumps({**outcome, **echo}))

        answer(submit, reply)

    def _submit(self, command: commands.Command, transaction: object) -> Future[None]:
        """QoS 1 may bring a request twice, and a take-back must not happen twice."""
        key = repr((command, transaction))
        outcome = self._outcomes.get(key)
        if transaction is None or not outcome or (outcome.done() and outcome.exception()):
            outcome = self._outcomes[key] = self._inbox.submit(command)
        if len(self._outcomes) > REMEMBERED_REQUESTS:
            self._outcomes.popitem(last=False)
        return outcome
