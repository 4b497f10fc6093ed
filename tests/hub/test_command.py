"""`tablesight hub` on a real Mosquitto."""

import json
import signal
import subprocess
import sys

from tests.support import assert_refused, main_line, pgn_games
from tools.evaluate.processes import Running, until
from tools.hall.tables import Table, connected
from tools.hall.trial import Plan, run


def test_a_small_hall_from_events_alone_through_both_restarts(program, tmp_path):
    plan = Plan(tables=105, plies=4, seconds_a_ply=0.5, has_states=False, queue=100_000)
    figures = run(plan, program("mosquitto"), tmp_path)
    counts = (
        "right in the file",
        "right at the URL",
        "right on the server",
        "boards on the server",
    )
    assert [figures[name] for name in counts] == [105] * 4
    assert figures["violations of its rules"] == 0


def test_the_arbiter_watches_and_mends_a_real_table(
    mosquitto, daemon_with, camera, tablesight, tmp_path, demo_moves
):
    folder = tmp_path / ("long-" * 25)

    def order(*words):
        return tablesight("hub", *words, "--data-dir", folder)

    def game():
        return pgn_games((folder / "games.pgn").read_text())[0]

    assert_refused(order("status"), "no hub is running")
    assert_refused(order(), "name the broker", 2)
    (tmp_path / "hub.toml").write_text('hub.pgn_file = "."')
    wrong = order("--config", tmp_path / "hub.toml", "--mqtt", mosquitto.url)
    assert_refused(wrong, "is a folder", 2)
    table = daemon_with(
        camera.url, f'table = "t4"\n[mqtt]\nurl = "{mosquitto.url}"\ncommands = true'
    )
    table.expect("game_started")
    camera.play(table, 2)
    with Running("hub", "--mqtt", mosquitto.url, "--data-dir", folder, "--web", "off") as hub:
        hub.expect("table", table="t4", board=4, online=True)
        camera.play(table, 3)
        assert order("players", "4", "white=Ann Lee", "round=5").stdout == "t4 has done it.\n"
        assert_refused(order("take_back", "t4", "plies=9"), "t4: cannot take back 9 of 3")
        order("result", "4", "0-1")
        table.expect("game_ended", result="0-1")
        until(lambda: game().headers["Result"] == "0-1")
        assert (main_line(game()), game().headers["White"]) == (demo_moves[:3], "Ann Lee")
        table.kill()
        hub.expect("table", online=False)
        (row,) = json.loads(order("status", "--json").stdout)["tables"]
        assert (row["online"], row["result"], row["needs_arbiter"]) == (False, "0-1", [])
        assert hub.stop() == 0
        assert "Traceback" not in hub.errors


def test_orders_can_be_typed(mosquitto, tmp_path):
    words = ["hub", "--mqtt", mosquitto.url, "--data-dir", tmp_path, "--web", "off", "--round", "3"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "edge", *words], **pipes) as hub:
        print("close\nopen", file=hub.stdin, flush=True)
        is_opened = any("Round 4 is open" in line for line in hub.stderr)
        hub.terminate()
        assert (is_opened, hub.wait()) == (True, 0)
    with Running(*words) as hub:
        until(lambda: "round 4 is open" in hub.errors)


def test_a_burst_beyond_the_brokers_queue_is_not_dropped(mosquitto, tmp_path):
    tables, path = [Table(f"t{n}") for n in range(1, 141)], tmp_path / "games.pgn"
    with Running("hub", "--mqtt", mosquitto.url, "--data-dir", tmp_path, "--web", "off") as hub:
        client, first = connected(mosquitto.port), tables[0].start()
        until(lambda: client.publish("tablesight/t1/event", first) and hub.events)
        hub.process.send_signal(signal.SIGSTOP)
        for table in tables:
            for event in table.start(), *map(table.move, ["Nf3", "Nf6", "Ng1", "Ng8"] * 2):
                sent = client.publish(f"tablesight/{table.name}/event", event, qos=1)
        sent.wait_for_publish(60)
        client.disconnect()
        hub.process.send_signal(signal.SIGCONT)
        until(lambda: path.exists() and path.read_text().count(" Ng8") == 2 * len(tables))


def test_names_are_printed_whatever_the_locale(mosquitto, tablesight, tmp_path, monkeypatch):
    (tmp_path / "p.csv").write_text("White,Black\n李雷,Zoë\n", "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    flags = "--mqtt", mosquitto.url, "--pairings", tmp_path / "p.csv", "--web", "off"
    with Running("hub", *flags, "--data-dir", tmp_path) as hub:
        until(lambda: "round 1 is open" in hub.errors)
        assert "李雷 - Zoë" in tablesight("hub", "status", "--data-dir", tmp_path).stdout
