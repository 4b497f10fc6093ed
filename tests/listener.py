"""Someone else's MQTT client, whose session outlasts the broker's restarts."""

import json
import secrets
from threading import Event

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tools.evaluate.processes import until


class Listener:
    def __init__(self, port, prepare=None):
        self.messages, subscribed = [], Event()
        self.client = Client(CallbackAPIVersion.VERSION2, secrets.token_hex(6), clean_session=False)
        self.client.reconnect_delay_set(1, 1)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = lambda _client, _data, message: self.messages.append(message)
        if prepare:
            prepare(self.client)
        self.client.connect("127.0.0.1", port)
        self.client.subscribe("#", qos=1)
        self.client.loop_start()
        assert subscribed.wait(20)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()

    def texts(self, ending):
        return [each.payload.decode() for each in self.messages[:] if each.topic.endswith(ending)]

    def objects(self, ending):
        return [json.loads(text) for text in self.texts(ending)]

    def state(self):
        return [{}, *self.objects("/state")][-1]

    def events(self):
        """Delivery is at least once."""
        events = []
        for event in self.objects("/event"):
            if event not in events:
                events.append(event)
        return events

    def ask(self, name, payload=None, root="tablesight/club", **arguments):
        before = len(self.texts(f"/response/{name}"))
        self.client.publish(f"{root}/request/{name}", payload or json.dumps(arguments), qos=1)
        return until(lambda: self.objects(f"/response/{name}")[before:])[0]
