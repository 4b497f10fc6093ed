import json
import subprocess

import chess
import pytest

from edge.events import KINDS
from tests.listener import Listener
from tests.support import assert_refused, main_line, pgn_games, saved_game
from tools.evaluate.processes import Mosquitto, until

OK = {"status": "ok"}


def config(mosquitto, more=""):
    return f'table = "club"\n[mqtt]\nurl = "{mosquitto.url}"\n{more}'


def test_it_publishes_prints_and_saves_the_same_game(
    daemon_with, mosquitto, listener, stills_folder, tmp_path, demo_moves
):
    daemon = daemon_with(stills_folder, 'table = "club"', "--mqtt", mosquitto.url, "--fps", 2)
    daemon.expect("game_ended")
    until(lambda: listener.events() == daemon.events)
    assert [event["uci"] for event in daemon.of_type("move")] == demo_moves[:4]
    assert "commands are off" in listener.ask("take_back")["error"]
    assert daemon.stop() == 0
    assert main_line(saved_game(tmp_path)) == demo_moves[:4]
    with Listener(mosquitto.port) as latecomer:
        until(lambda: len(latecomer.messages) == 3)
        assert latecomer.texts("/availability") == ["offline"]
        assert latecomer.objects("/state")[0]["game"]["san"] == ["e4", "Nf6", "e5", "d5"]
        assert main_line(pgn_games(latecomer.texts("/pgn")[0])[0]) == demo_moves[:4]
    assert listener.texts("/availability") == ["online", "offline"]


def test_every_event_arrives_in_order_through_restarts_of_broker_and_daemon(
    daemon_with, mosquitto, listener, camera, demo_moves
):
    daemon = daemon_with(camera.url, config(mosquitto))
    daemon.expect("game_started")
    camera.play(daemon, 2)
    mosquitto.stop()
    camera.play(daemon, 4)
    daemon.expect("status", about="mqtt", state="warning")
    daemon.kill()
    daemon.start()
    camera.play(daemon, 6)
    mosquitto.start()
    camera.play(daemon, 7)
    until(lambda: all(event in listener.events() for event in daemon.events))
    seqs = [event["seq"] for event in listener.events()]
    assert seqs == sorted(set(seqs))
    moves = [event["uci"] for event in listener.events() if event["event_type"] == "move"]
    assert moves == demo_moves[:7]
    until(lambda: listener.texts("/availability")[-1:] == ["online"])
    daemon.kill()
    until(lambda: listener.texts("/availability")[-1] == "offline")


def test_commands_and_their_replies(daemon_with, mosquitto, listener, camera, tmp_path, demo_moves):
    listener.client.publish("tablesight/club/request/result", '{"result": "0-1"}', 1, retain=True)
    daemon = daemon_with(camera.url, config(mosquitto, "commands = true\nhome_assistant = true"))
    daemon.expect("status", about="mqtt", state="ok")
    daemon.expect("game_started")
    camera.play(daemon, 3)
    name = 'Zoë "Z" {O\'Neil}\n[Result "1-0"]'
    assert listener.ask("players", white=name, transaction=7) == {**OK, "transaction": 7}
    for _ in range(2):
        assert listener.ask("take_back", transaction="once")["status"] == "ok"
    daemon.expect("takeback")
    assert [event["moves"] for event in daemon.of_type("takeback")] == [demo_moves[:2]]
    assert listener.ask("correct", ply=3, move="e5") == OK
    camera.play(daemon, 4)
    for command, payload, cause in [
        ("take_bak", "{}", "did you mean take_back"),
        ("take_back", '{"plys": 1}', "did you mean plies"),
        ("take_back", '{"plies": 9}', "9 of 4"),
        ("take_back", '{"game_id": "old"}', "not this table's latest"),
        ("correct", '{"ply": 1, "move": "Ke2"}', "no legal move for White"),
        ("set_position", '{"fen": "8/8/8/8/8/8/8/8"}', "bad FEN"),
        ("result", b"\xff[", "one JSON object"),
        ("result", "[" * 15_000, "one JSON object"),
        ("players", " " * 20_000, "at most 16000 bytes"),
    ]:
        assert cause in listener.ask(command, payload)["error"]
    assert not daemon.of_type("game_ended")
    assert listener.ask("result", result="1/2-1/2") == OK
    until(lambda: saved_game(tmp_path).headers["Result"] == "1/2-1/2")
    assert main_line(saved_game(tmp_path)) == demo_moves[:4]
    assert saved_game(tmp_path).headers["White"] == name.replace("\n", " ")

    fen = daemon.of_type("move")[-1]["fen"]
    assert listener.ask("new_game", fen=fen) == OK
    assert daemon.expect("game_started", start="given")["fen"] == chess.Board(fen).fen()

    (device, *_) = listener.objects("homeassistant/device/tablesight_club/config")
    parts = device["components"]
    assert set(parts["event"]["event_types"]) == set(KINDS)
    assert listener.ask("new_game", parts["new_game"]["payload_press"]) == OK
    listener.client.publish("homeassistant/status", "online")
    until(lambda: len(listener.texts("/config")) == 2)


@pytest.fixture
def guarded(program, tmp_path):
    """A broker that wants TLS and a password."""
    key, certificate, passwords = (tmp_path / name for name in ("key", "ca.pem", "passwords"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *request.split(), *names], check=True, capture_output=True)
    subprocess.run(
        [program("mosquitto_passwd"), "-c", "-b", passwords, "table", "s3cret"], check=True
    )
    settings = f"certfile {certificate}\nkeyfile {key}\npassword_file {passwords}"
    with Mosquitto(program("mosquitto"), tmp_path, settings) as broker:
        broker.url = broker.url.replace("mqtt", "mqtts")
        yield broker


@pytest.mark.parametrize(
    ("authority", "password", "outcome"),
    [
        ('ca_file = "ca.pem"', "s3cret", "is connected"),
        ('ca_file = "ca.pem"', "wr0ng", "refused the connection"),
        ("", "s3cret", "is not trusted"),
    ],
)
def test_tls_and_a_password(daemon_with, guarded, stills_folder, authority, password, outcome):
    settings = config(guarded, f'username = "table"\n{authority}')
    daemon = daemon_with(stills_folder, settings, env={"TABLESIGHT_MQTT_PASSWORD": password})
    assert outcome in daemon.expect("status", about="mqtt")["message"]
    daemon.expect("game_started")
    assert password not in json.dumps(daemon.events) + daemon.errors


@pytest.mark.parametrize(
    "url", ["localhost", "mqtt://", "mqtt://me:secret@localhost", "mqtt://a:x"]
)
def test_a_bad_broker_address_is_refused(tablesight, stills_folder, url):
    result = tablesight("run", "--source", stills_folder, "--mqtt", url)
    assert_refused(result, "mqtt://HOST", status=2)
    assert "secret" not in result.stderr


def test_games_played_with_mqtt_off_are_not_sent_later(
    daemon_with, mosquitto, listener, stills_folder
):
    runs = []
    for settings in (config(mosquitto), "", config(mosquitto)):
        runs.append(daemon := daemon_with(stills_folder, settings, "--fps", 5))
        daemon.expect("game_ended")
        if settings:
            until(lambda: all(event in listener.events() for event in runs[-1].events))
        assert daemon.stop() == 0
    assert not [event for event in runs[1].events if event in listener.events()]
