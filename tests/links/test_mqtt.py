import json
import socket
import subprocess
import sys
import time
from queue import Queue
from threading import Event

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from edge.events import Status
from edge.links.link import following
from edge.links.mqtt import MqttLink
from edge.log import EventLog
from tests.support import assert_refused, json_lines, main_line, pgn_games


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Broker:
    """A real Mosquitto on loopback, which keeps its subscriber's session across restarts."""

    def __init__(self, mosquitto, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.command = [mosquitto, "-c", folder / "mosquitto.conf"]
        self.command[-1].write_text(
            f"listener {self.port} 127.0.0.1\nallow_anonymous true\nuser root\n"
            f"persistence true\npersistence_location {folder}/\n"
        )
        self.messages, subscribed = Queue(), Event()
        self.start()
        self.client = Client(CallbackAPIVersion.VERSION2, "listener", clean_session=False)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = lambda _client, _data, message: self.messages.put(message)
        self.client.connect("127.0.0.1", self.port)
        self.client.subscribe("tablesight/+/event", qos=1)
        self.client.loop_start()
        assert subscribed.wait(10)

    def start(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.DEVNULL)
        until(self.is_listening)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def events_until(self, is_last):
        events = []
        while not (events and is_last(events[-1])):
            message = self.messages.get(timeout=30)
            event = json.loads(message.payload)
            assert message.topic == f"tablesight/{event['table']}/event"
            if event not in events:  # delivery is at least once
                events.append(event)
        return events


@pytest.fixture
def broker(program, tmp_path):
    broker = Broker(program("mosquitto"), tmp_path)
    yield broker
    broker.client.disconnect()
    broker.client.loop_stop()
    broker.stop()


def test_run_publishes_prints_and_saves_the_same_game(broker, stills_folder, tmp_path, demo_moves):
    command = [sys.executable, "-m", "edge", "run", "--source", stills_folder, "--json"]
    command += ["--mqtt", f"mqtt://127.0.0.1:{broker.port}", "--data-dir", tmp_path / "data"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            published = broker.events_until(lambda event: event["event_type"] == "game_ended")
            assert daemon.poll() is None
        finally:
            daemon.terminate()
        assert json_lines(daemon.stdout.read()) == published
    assert daemon.returncode == 0
    assert [event["uci"] for event in published if event["event_type"] == "move"] == demo_moves[:4]
    (saved,) = (tmp_path / "data" / "games").iterdir()
    assert main_line(pgn_games(saved.read_text())[0]) == demo_moves[:4]


def test_it_catches_up_after_outages_and_holds_nobody_back(broker, caplog):
    log, others = EventLog("club"), []
    broker.stop()
    links = [MqttLink("127.0.0.1", broker.port, log.table), lambda entries: others.extend(entries)]
    with following(log, links, Event()):
        for first, trouble in ((1, "cannot be reached"), (31, "dropped the connection")):
            until(lambda trouble=trouble: trouble in caplog.text)
            for _ in range(30):
                log.append(0, Status("waiting", "hello"))
            last = first + 29
            until(lambda last=last: len(others) == last)
            broker.start()
            events = broker.events_until(lambda event, last=last: event["seq"] == last)
            assert [e["seq"] for e in events if e["seq"] >= first] == list(range(first, last + 1))
            if first == 1:
                broker.stop()


@pytest.mark.parametrize(
    "url", ["localhost", "mqtt://", "mqtt://me:secret@localhost", "mqtt://a:x"]
)
def test_a_bad_broker_address_is_refused(tablesight, stills_folder, url):
    result = tablesight("run", "--source", stills_folder, "--mqtt", url)
    assert_refused(result, "mqtt://HOST", status=2)
    assert "secret" not in result.stderr
