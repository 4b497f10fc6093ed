"""What the server refuses, and what it keeps from whom."""

import asyncio
import json
import socket
import time
from contextlib import ExitStack

import aiohttp
import cv2
import numpy as np
import pytest

from edge import commands
from edge.web import camera as web_camera
from edge.web import server
from edge.web.chess import page as chess_page
from tests.support import main_line, pgn_games
from tools.evaluate.processes import until

TOKEN = "correct-horse-battery"
PRIVATE = [
    "/api/live",
    "/api/camera.jpg",
    "/api/games",
    "/api/games.pgn",
    "/api/games/last",
    "/api/chess/plies/1/before.jpg",
]
CHANGES = ["/api/try/chess/photo", *(f"/api/commands/{name}" for name in commands.KINDS)]
PUBLIC = ["/games.pgn", "/api/boards"]


def first_push(url):
    async def receive():
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as line:
            return await line.receive_json()

    return asyncio.run(receive())


@pytest.mark.parametrize("spectators", [False, True])
def test_the_picture_and_every_change_need_the_token(table_with, spectators):
    table = table_with(token=TOKEN, spectators=spectators)
    for token in (None, TOKEN[:-1], TOKEN + "x", "é"):
        assert {table.ask(path, token=token).status for path in PRIVATE} == {401}
        assert {table.ask(path, {}, token).status for path in CHANGES} == {401}
        assert {table.ask(path, token=token).status == 401 for path in PUBLIC} == {not spectators}
    assert table.ask(f"/api/camera.jpg?token={TOKEN}").status == 401
    assert list(json.loads(table.ask("/api/hello").body)) == ["role"]
    assert table.ask("/api/camera.jpg", token=TOKEN).body.startswith(b"\xff\xd8")
    assert table.ask("/api/commands/players", {"white": "A"}, TOKEN).status == 200


def test_spectators_get_nothing_before_the_delay(table_with, demo_moves):
    table = table_with(token=TOKEN, spectators=True, delay=600)
    table.play(2)
    assert (table.ask("/games.pgn").body, first_push(f"{table.url}/api/boards")) == (b"", {})
    (game,) = pgn_games(table.ask("/api/games.pgn", token=TOKEN).body.decode())
    assert main_line(game) == demo_moves[:2]


def test_the_live_pgn_is_sent_only_when_it_has_changed(table, demo_moves):
    table.play(1)
    table.camera.stall()
    until(lambda: b"e4" in table.ask("/games.pgn").body)
    tag = table.ask("/games.pgn").headers["ETag"]
    assert table.ask("/games.pgn", If_None_Match=tag).status == 304
    table.command("result", result="1-0")
    until(lambda: b"1-0" in table.ask("/games.pgn", If_None_Match=tag).body)


def test_other_hosts_and_origins_are_refused(table):
    port, name = table.port, socket.gethostname().partition(".")[0]
    for host in ("rebound.test", "127.0.0.1.rebound.test", f"{name}.rebound.test", "[", ""):
        assert table.ask("/api/camera.jpg", Host=f"{host}:{port}").status == 403
    for host in ("localhost", "[::1]", f"{name}.local"):
        assert table.ask("/api/hello", Host=f"{host}:{port}").status == 200
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert table.ask("/api/commands/new_game", {}, Origin=origin).status == 403
        assert table.ask("/api/live", Origin=origin).status == 403
    assert table.ask("/api/camera.jpg", Sec_Fetch_Site="same-site").status == 403
    assert table.ask("/api/camera.jpg", X_Forwarded_For="a proxy's client").status == 401
    assert table.ask("/static/../guard.py").status == 404
    assert not table.game.ended
    assert table.ask("/api/commands/new_game", {}, Origin=table.url).status == 200


def test_a_proxys_name_is_let_in_and_needs_the_token(table_with):
    table = table_with(hosts=("club.test",))
    assert table.ask("/", Host="club.test").status == 200
    assert table.ask("/api/camera.jpg", Host="club.test").status == 401


def test_bad_commands_name_their_cause(table):
    for name, body, status, cause in [
        ("corect", {}, 422, "did you mean correct"),
        ("correct", {"ply": 1, "move": "Ke2"}, 422, "no legal move"),
        ("players", {"\ud800": 1}, 422, "unknown key"),
        ("players", b"[" * 9000, 422, "one JSON object"),
        ("players", b" " * 16_001, 413, "16000 bytes"),
    ]:
        answer = table.ask(f"/api/commands/{name}", body)
        assert (answer.status, cause in answer.body.decode()) == (status, True)


def test_a_browser_that_leaves_mid_command_harms_nothing(table):
    table.camera.stall()  # so that the command has to wait
    time.sleep(0.2)
    with socket.create_connection(("127.0.0.1", table.port)) as line:
        line.sendall(b"POST /api/commands/new_game HTTP/1.1\r\nHost: localhost\r\n\r\n")
        table.ask("/api/hello")
    until(lambda: table.game.ended)
    table.command("players", white="still obeyed")


def test_idle_connections_cannot_use_up_the_daemons_files(table, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 5)
    with ExitStack() as lines:
        for _ in range(5):
            lines.enter_context(socket.create_connection(("127.0.0.1", table.port)))
        table.play(1)
        with pytest.raises(ConnectionError):
            table.ask("/")


def test_pictures_are_encoded_only_while_someone_looks(table, monkeypatch):
    encoded = []
    monkeypatch.setattr(web_camera, "small_jpeg", lambda *_: encoded.append(1) or b"jpeg")
    table.play(2)
    assert not encoded
    assert table.ask("/api/camera.jpg").body == b"jpeg"
    table.play(4)
    assert encoded == [1]


def test_a_doubtful_moves_pictures_are_the_right_ones_and_outlast_others(table, monkeypatch):
    def picture(ply, when):
        answer = table.ask(f"/api/chess/plies/{ply}/{when}.jpg")
        return cv2.imdecode(np.frombuffer(answer.body, np.uint8), cv2.IMREAD_GRAYSCALE)

    def changed(one, other):
        return int((cv2.absdiff(one, other) > 60).sum())

    monkeypatch.setattr(chess_page, "DOUBTFUL", 0)
    table.play(1)
    until(lambda: picture(1, "after") is not None)
    monkeypatch.setattr(chess_page, "DOUBTFUL", 2)
    table.play(2)
    until(lambda: picture(2, "after") is not None)
    before, after = picture(2, "before"), picture(2, "after")
    assert changed(before, after) > 300
    table.play(7)
    assert changed(before, picture(2, "before")) == changed(after, picture(2, "after")) == 0
    assert picture(1, "after") is None
