"""Sends commands to tables, and waits for their replies."""

import json
import secrets
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress

from paho.mqtt.client import MQTTMessage

from edge.commands import one_line
from edge.errors import CommandError
from edge.hub.messages import object_in
from edge.inbox import parse
from edge.links.broker import Broker

ANSWER_S = 10


class Remote:
    def __init__(self, broker: Broker, prefix: str) -> None:
        self._broker, self._prefix = broker, prefix
        self._waiting: dict[tuple[str, str], tuple[float, Future[str]]] = {}
        broker.subscribe(f"{prefix}/+/response/+", self._take_reply)

    def send(self, table: str, name: str, arguments: Mapping[str, object]) -> Future[str]:
        parse(name, dict(arguments))
        if not self._broker.is_up:
            raise CommandError(f"{self._broker.name} is not connected")
        transaction = secrets.token_hex(8)
        outcome: Future[str] = Future()
        outcome.set_running_or_notify_cancel()  # it cannot be called back
        self._waiting[table, transaction] = time.monotonic() + ANSWER_S, outcome
        request = json.dumps({**arguments, "transaction": transaction})
        self._broker.publish(f"{self._prefix}/{table}/request/{name}", request)
        return outcome

    def give_up_late_ones(self) -> None:
        for key, (deadline, outcome) in list(self._waiting.items()):
            if deadline < time.monotonic():
                with suppress(KeyError):  # the reply has just come
                    del self._waiting[key]
                    outcome.set_exception(CommandError(f"{key[0]} did not answer; go and look"))

    def _take_reply(self, message: MQTTMessage) -> None:
        table = message.topic.split("/")[-3]
        with suppress(ValueError, KeyError):  # it answers someone else
            reply = object_in(bytes(message.payload))
            _, outcome = self._waiting.pop((table, str(reply["transaction"])))
            if reply.get("status") == "ok":
                outcome.set_result(f"{table} has done it.")
            else:
                cause = one_line(str(reply.get("error"))[:400])
                outcome.set_exception(CommandError(f"{table}: {cause}"))
