"""Step messages over MQTT, on a connection of their own that keeps nothing for later."""

import json
import secrets
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event

from paho.mqtt.client import MQTTMessage

from edge.config import Config, MqttSettings
from edge.errors import CommandError
from edge.inbox import arguments_in
from edge.links.broker import Broker
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.messages import Message

CONNECT_S = 5


def transport_for(config: Config) -> "MqttTransport | None":
    return MqttTransport(config.mqtt, config.table) if config.robot.driver == "mqtt" else None


class MqttTransport:
    def __init__(self, settings: MqttSettings, table: str) -> None:
        self._root = f"{settings.prefix}/{table}/robot"
        self._replies: Queue[Message] = Queue(100)
        self._connected, self._is_started, self._connection = Event(), False, 0
        self._broker = Broker(settings, f"robot-{secrets.token_hex(6)}", self._hear_of)
        self._broker.subscribe(f"{self._root}/reply", self._take)

    def send(self, message: Message) -> None:
        if message["action"] == "identify":
            if not self._is_started:
                self._is_started = True
                self._broker.start()
            self._connected.wait(CONNECT_S)
            self._connection = self._broker.connections
        if message["action"] != "abort":  # which is worth sending on any connection
            self._require_connection()
        # With QoS 1, a step could be delivered long after it was given up.
        self._broker.publish(f"{self._root}/step", json.dumps(message), qos=0)

    def receive(self, timeout: float) -> list[Message]:
        self._require_connection()
        try:
            return [self._replies.get(timeout=timeout)]
        except Empty:
            return []

    def close(self) -> None:
        self._broker.stop()

    def _require_connection(self) -> None:
        if not self._broker.is_up or self._broker.connections != self._connection:
            raise RobotError(f"{self._broker.name} is or was away", "then home the robot again")

    def _hear_of(self, trouble: str) -> None:
        (self._connected.clear if trouble else self._connected.set)()

    def _take(self, message: MQTTMessage) -> None:
        with suppress(CommandError, Full):
            if not message.retain:
                self._replies.put_nowait(arguments_in(message.payload))
