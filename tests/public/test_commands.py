"""`tablesight broadcast` and `tablesight run`, against the local server."""

import json
import tomllib

import pytest
import urllib3

from tests.support import assert_refused, main_line, pgn_games
from tools.evaluate.processes import free_port, until
from tools.lichess.server import DROP, STALL


@pytest.fixture
def broadcast(tablesight, lichess, tmp_path, monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", lichess.token)
    (tmp_path / "own.toml").write_text(f'[lichess]\nurl = "{lichess.url}"')
    return lambda *words: tablesight("broadcast", *words, "--config", tmp_path / "own.toml")


def test_a_broadcast_is_unlisted_and_takes_more_rounds(broadcast, lichess):
    first = tomllib.loads(broadcast("Club & night").stdout)["lichess"]["broadcast_round"]
    ((tour, form),) = lichess.broadcasts.tours.items()
    assert form == {"name": "Club & night", "visibility": "unlisted"}
    second = json.loads(broadcast("2", "--tour", tour, "--json").stdout)["broadcast_round"]
    assert [lichess.broadcasts.rounds[each].form for each in (first, second)] == [
        {"name": f"Round {number}", "tour": tour} for number in (1, 2)
    ]
    assert_refused(broadcast("ab"), "3 to 80", 2)
    lichess.scopes.clear()
    assert_refused(broadcast("Club night"), "study:write")


def test_a_whole_game_reaches_a_troubled_server(daemon_with, camera, lichess, site, demo_moves):
    port, live = free_port(), lichess.round
    config = (
        f'[lichess]\nurl = "{lichess.url}"\nbroadcast_round = "{live.id}"\nimport_games = true\n'
        f'[webhook]\nurl = "{site.url}"\n[web]\nlisten = "127.0.0.1:{port}"'
    )
    stall = lichess.fail("push", STALL)
    daemon = daemon_with(camera.url, config, env={"LICHESS_TOKEN": lichess.token})
    daemon.expect("game_started")
    camera.play(daemon, 3)  # which does not wait for the push
    until(lambda: not stall.times)
    daemon.kill()
    faults = [lichess.fail("push", each, text=lichess.token) for each in (401, 500)]
    faults.append(lichess.fail("push", DROP, acts=True))
    daemon.start()
    daemon.expect("game_resumed")
    camera.play(daemon, len(demo_moves) - 1)
    until(lambda: not any(fault.times for fault in faults))
    lichess.broadcasts.hidden_errors = 1
    camera.play(daemon, len(demo_moves))
    until(lambda: not lichess.broadcasts.hidden_errors)
    until(lambda: list(map(main_line, live.boards)) == [demo_moves])
    page = urllib3.request("GET", f"http://127.0.0.1:{port}/games.pgn").data.decode()
    assert [main_line(game) for game in (*live.boards, *pgn_games(page))] == [demo_moves] * 2
    told = daemon.events[:]
    until(lambda: all(event in [json.loads(body) for body, _ in site.taken] for event in told))
    everything = f"{daemon.events} {daemon.errors} {page} {site.taken}"
    assert "does not accept the token" in everything
    assert lichess.token not in everything and "s3cret" not in everything
