"""Publishes every event to an MQTT broker, in order, whenever the broker can be reached."""

import logging
from collections.abc import Iterator
from threading import Event, Semaphore
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from edge.events import Entry

_log = logging.getLogger(__name__)


class MqttLink:
    def __init__(self, host: str, port: int, table: str) -> None:
        self._address, self._topic = (host, port), f"tablesight/{table}/event"
        self._connected, self._acknowledged = Event(), Semaphore(0)
        self._trouble = ""
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.reconnect_delay_set(1, 30)
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._report("cannot be reached")
        client.on_disconnect = self._on_disconnect
        client.on_publish = lambda *_: self._acknowledged.release()

    def __call__(self, entries: Iterator[Entry]) -> None:
        self._client.connect_async(*self._address)
        self._client.loop_start()
        # One message at a time: the backlog waits in the log, and paho resends the one in flight.
        for entry in entries:
            self._connected.wait()
            self._client.publish(self._topic, entry.to_json(), qos=1)
            self._acknowledged.acquire()
        self._client.disconnect()
        self._client.loop_stop()

    def _on_connect(
        self, _client: Client, _data: Any, _flags: Any, reason: ReasonCode, _: Any
    ) -> None:
        if reason.is_failure:
            self._report(f"refused the connection ({reason})")
        else:
            _log.info("publishing to %s at %s:%d", self._topic, *self._address)
            self._trouble = ""
            self._connected.set()

    def _on_disconnect(
        self, _client: Client, _data: Any, _flags: Any, reason: ReasonCode, _: Any
    ) -> None:
        if self._connected.is_set() and reason.is_failure:
            self._report("dropped the connection")
        self._connected.clear()

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            _log.warning("the MQTT broker at %s:%d %s; still trying", *self._address, trouble)
        self._trouble = trouble
