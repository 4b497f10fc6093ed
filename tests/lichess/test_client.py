import time
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from edge.lichess import client as module
from edge.lichess.client import (
    Client,
    RateLimitedError,
    RefusedError,
    UnauthorisedError,
    UnknownOutcomeError,
    shared_client,
)
from tools.evaluate.processes import free_port, until
from tools.lichess.server import DROP, STALL, Lichess


@pytest.fixture
def server():
    with Lichess(pause_s=0.3, pace=0.01) as server:
        yield server
    assert not server.violations


@pytest.fixture
def client(server):
    return Client(server.url, server.token)


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (302, RefusedError),
        (400, RefusedError),
        (404, RefusedError),
        (401, UnauthorisedError),
        (403, UnauthorisedError),
        (500, UnknownOutcomeError),
        (DROP, UnknownOutcomeError),
        (STALL, UnknownOutcomeError),
    ],
)
def test_a_failure_has_its_type_hides_the_token_and_is_not_repeated(
    server, client, monkeypatch, status, error
):
    monkeypatch.setattr(module, "TIMEOUT_S", 1 if status == STALL else 30)
    server.fail("account", status, text=f"{server.token} will not do")
    with pytest.raises(error) as caught:
        client.get("/api/account")
    assert server.token not in f"{caught.value!r} {vars(caught.value)} {client!r}"
    assert len(until(lambda: server.requests)) == 1
    monkeypatch.undo()
    assert client.get("/api/account")["id"] == "wood"


def test_no_server_and_a_malformed_token_are_explained(server):
    with pytest.raises(UnknownOutcomeError, match="cannot be reached"):
        Client(f"http://127.0.0.1:{free_port()}", "x").get("/api/account")
    with pytest.raises(UnauthorisedError, match="only letters"):
        Client(server.url, "two\nlines").get("/api/account")


@pytest.mark.parametrize(("retry_after", "pause"), [(None, 60), (5, 60), (90, 90)])
def test_nothing_is_sent_after_a_429(server, client, retry_after, pause):
    server.fail("account", 429, retry_after=retry_after)
    for call in (client.get, client.get, client.stream):
        with pytest.raises(RateLimitedError) as caught:
            call("/api/account")
        assert pause - 20 < caught.value.seconds <= pause
    assert len(server.requests) == 1


def test_the_pause_ends(server, client, monkeypatch):
    monkeypatch.setattr(module, "PAUSE_S", server.pause_s)
    server.fail("account", 429)
    with pytest.raises(RateLimitedError) as caught:
        client.get("/api/account")
    time.sleep(caught.value.seconds)
    assert client.get("/api/account")


def test_users_of_one_token_take_turns(server):
    def ask(_):
        return shared_client(server.url, server.token).get("/api/account")

    ask(0)
    with ThreadPoolExecutor(8) as pool:
        assert len(list(pool.map(ask, range(100)))) == 100


def test_a_stream_gives_objects_and_keep_alives_until_another_thread_closes_it(server, client):
    game = server.board.start_game()
    stream = client.stream("/api/stream/event")
    lines = iter(stream)
    assert next(lines)["game"]["gameId"] == game.id
    assert next(lines) is None
    server.silence_streams()
    Timer(0.2, stream.close).start()
    assert not any(lines)
    until(lambda: not server.open_streams())


@pytest.mark.parametrize("fault", ["drop_streams", "silence_streams"])
def test_a_broken_stream_raises(server, client, monkeypatch, fault):
    monkeypatch.setattr(module, "STREAM_TIMEOUT_S", 1)
    stream = client.stream("/api/stream/event")
    getattr(server, fault)()
    with pytest.raises(UnknownOutcomeError):
        list(stream)
