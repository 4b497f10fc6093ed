"""A connection to an MQTT broker that keeps itself up."""

import logging
import socket
import ssl
import sys
from collections.abc import Callable
from threading import Condition
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from edge import values
from edge.config import MqttSettings
from edge.errors import UsageError

KEEP_ALIVE_S = 20  # the will fires half as long again after a power cut
SESSION_S = 7 * 24 * 3600
EAGER_S = 0.05  # to be back before the tables are, since the broker holds only so much

_log = logging.getLogger(__name__)


class Broker:
    def __init__(
        self,
        settings: MqttSettings,
        client_id: str,
        report: Callable[[str], None],
        keeps_session: bool = False,
    ):
        """`report` hears of each trouble, and of "" on each connection.

        If it `keeps_session`, the broker holds what is subscribed to while this client is away.
        """
        self._address, self._report = values.broker(str(settings.url)), report
        self.name = f"The MQTT broker at {self._address.host}:{self._address.port}"
        self.connections = 0
        self._is_up, self._is_refused = False, False
        self._acknowledged: set[int] = set()
        self._changed = Condition()
        self._topics: list[tuple[str, int]] = []
        self._keeps_session = keeps_session
        protocol = MQTTProtocolVersion.MQTTv5 if keeps_session else MQTTProtocolVersion.MQTTv311
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id, protocol=protocol)
        client.reconnect_delay_set(1, 8)
        client.max_queued_messages_set(1000)
        if settings.username:
            client.username_pw_set(settings.username, settings.password)
        if self._address.is_tls:
            client.tls_set_context(_tls(settings))
        client.on_socket_open = _send_at_once
        client.on_connect, client.on_connect_fail = self._on_connect, self._on_failure
        client.on_disconnect, client.on_publish = self._on_disconnect, self._on_publish

    def leave_will(self, topic: str, payload: str) -> None:
        self._client.will_set(topic, payload, qos=1, retain=True)

    def subscribe(self, topic: str, take: Callable[[MQTTMessage], None], qos: int = 1) -> None:
        """Before `start`. `take` runs in the network's thread, so it must not wait."""

        def guarded(_client: Client, _data: Any, message: MQTTMessage) -> None:
            try:
                take(message)
            except Exception:  # it would end paho's thread in silence
                _log.exception("a message on %s was dropped", topic)

        self._topics.append((topic, qos))
        self._client.message_callback_add(topic, guarded)

    def start(self) -> None:
        session = _lasting_session() if self._keeps_session else {}
        self._client.connect_async(self._address.host, self._address.port, KEEP_ALIVE_S, **session)
        self._client.loop_start()

    def stop(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()

    @property
    def is_up(self) -> bool:
        return self._is_up

    def publish(self, topic: str, payload: str, retain: bool = False, qos: int = 1) -> None:
        """Dropped while the broker is away."""
        if self._is_up:
            self._client.publish(topic, payload, qos, retain)

    def deliver(self, topic: str, payload: str, retain: bool = False) -> None:
        """Returns once the broker has it, however long that takes. For one thread only."""
        with self._changed:
            self._changed.wait_for(lambda: self._is_up)
            self._acknowledged.clear()
        mid = self._client.publish(topic, payload, qos=1, retain=retain).mid
        with self._changed:  # paho sends it again after a reconnection
            self._changed.wait_for(lambda: mid in self._acknowledged)

    def _on_connect(self, client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        self._is_refused = reason.is_failure
        if self._keeps_session:
            pauses: Any = (1, 8) if reason.is_failure else (EAGER_S, EAGER_S)
            client.reconnect_delay_set(*pauses)
        if reason.is_failure:
            self._report(f"{self.name} refused the connection ({reason}). Check the password.")
            return
        for topic, qos in self._topics:
            client.subscribe(topic, qos)
        with self._changed:
            self._is_up, self.connections = True, self.connections + 1
            self._changed.notify_all()
        self._report("")

    def _on_failure(self, _client: Client, _data: Any) -> None:
        error = sys.exception()  # paho calls this while it handles the error
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = error.verify_message
            self._report(f"{self.name} is not trusted: {cause} Check ca_file and the date.")
        else:
            self._report(f"{self.name} cannot be reached. Check that it runs, and its address.")

    def _on_disconnect(self, _: Client, __: Any, ___: Any, reason: ReasonCode, ____: Any) -> None:
        was_up, self._is_up = self._is_up, False
        if reason.is_failure and not self._is_refused:
            hint = "Trying again." if was_up else "Check whether it needs mqtts:// or a cert_file."
            self._report(f"{self.name} dropped the connection. {hint}")

    def _on_publish(self, _client: Client, _data: Any, mid: int, *_: Any) -> None:
        with self._changed:
            self._acknowledged.add(mid)
            self._changed.notify_all()


def _lasting_session() -> dict[str, Any]:
    asked = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
    asked.SessionExpiryInterval = SESSION_S
    # Otherwise Mosquitto sends 20 at a time, and drops whatever of a burst its queue cannot hold.
    asked.ReceiveMaximum = 30_000
    return {"clean_start": False, "properties": asked}


def _send_at_once(_client: Client, _data: Any, connection: Any) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _tls(settings: MqttSettings) -> ssl.SSLContext:
    name, path = "ca_file", settings.ca_file
    try:
        context = ssl.create_default_context(cafile=path)
        # Python would refuse the home-made authorities that Mosquitto's manual describes.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        name, path = "cert_file or key_file", settings.cert_file
        if path:
            context.load_cert_chain(path, settings.key_file, password="")
    except OSError as error:
        cause = "not a usable PEM file" if isinstance(error, ssl.SSLError) else error.strerror
        raise UsageError(f"mqtt.{name}: {path}: {cause}") from error
    return context
