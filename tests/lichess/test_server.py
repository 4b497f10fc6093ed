"""The other tests trust this server to notice a wrong client."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import chess
import pytest

from edge.lichess.client import Client, LichessError, RefusedError, UnknownOutcomeError
from tools.evaluate.processes import until
from tools.lichess.server import DROP, STALL, Lichess


@pytest.fixture
def server():
    with Lichess() as server:
        yield server


@pytest.fixture
def client(server):
    return Client(server.url, server.token)


def test_a_game_with_castling_a_lost_answer_a_take_back_and_a_resignation(server, client):
    game = server.board.start_game(fen="r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    path, lines = f"/api/board/game/{game.id}", client.stream(f"/api/board/game/stream/{game.id}")
    client.post(f"{path}/move/e1g1")
    with pytest.raises(RefusedError, match="Not your turn"):
        client.post(f"{path}/move/g1g2")
    game.play("O-O-O")
    server.fail("/move/", DROP, acts=True)
    with pytest.raises(UnknownOutcomeError):
        client.post(f"{path}/move/g1g2")
    client.post(f"{path}/takeback/yes")
    game.takeback()
    client.post(f"{path}/resign")
    full, *states = filter(None, lines)
    assert full["state"]["moves"] == ""
    assert [len(state["moves"].split()) for state in states] == [1, 2, 3, 3, 2, 2]
    assert states[3]["wtakeback"]
    assert (states[-1]["moves"], states[-1]["winner"]) == ("e1h1 e8a8", "black")
    assert game.moves == ["e1g1", "e8c8"]
    assert not server.violations


def test_seeks_challenges_and_a_second_event_stream(server, client):
    first = client.stream("/api/stream/event")
    with client.stream("/api/board/seek", {"time": 5, "increment": 5, "rated": False}):
        assert server.board.seeks
    until(lambda: not server.board.seeks)
    made = client.post("/api/challenge/ai", {"level": 1, "clock.limit": 180, "clock.increment": 0})
    assert server.board.games[made["id"]].full()["white"] == {"aiLevel": 1}
    challenge = server.board.challenge(color=chess.BLACK)
    second = filter(None, client.stream("/api/stream/event"))
    assert list(filter(None, first)) == [next(second), next(second)]
    client.post(f"/api/challenge/{challenge}/accept")
    assert next(second)["game"]["gameId"] == challenge
    assert not server.violations


def test_a_stream_that_ends_leaves_its_connection_open_for_the_next_request(server):
    headers = {"Authorization": f"Bearer {server.token}"}
    with closing(HTTPConnection(*server.server_address, timeout=30)) as connection:
        connection.request("GET", "/api/stream/event", headers=headers)
        stream = connection.getresponse()
        server.open_streams()[0].end()
        stream.read()
        connection.request("GET", "/api/account", headers=headers)
        assert connection.getresponse().status == 200


@pytest.mark.parametrize(
    ("path", "form", "violation"),
    [
        ("/api/board/seek", {"time": 5, "increment": 3}, "time control"),
        ("/api/board/seek", {"time": 600, "increment": 0}, "time must be"),
        ("/api/challenge/ai", {"level": 9}, "level"),
        ("/api/challenge/ai", {"level": 1, "clock.limit": 10, "clock.increment": 0}, "Board API"),
        ("/api/broadcast/new", {"name": "Open"}, "Not found"),
        ("/broadcast/new", {"name": "ab"}, "3 to 80"),
        ("/api/import", {"pgn": "1. e4 *\n\n1. d4 *"}, "one valid game"),
    ],
)
def test_a_wrong_request_is_a_violation(server, client, path, form, violation):
    with client.stream("/api/stream/event"), pytest.raises(RefusedError):
        client.post(path, form)
    assert violation in server.violations[0]


@pytest.mark.parametrize(("status", "violation"), [(429, "too soon"), (STALL, "unanswered")])
def test_haste_is_a_violation(server, client, status, violation):
    server.fail("account", status)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.get, "/api/account")
        until(lambda: server.requests)
        Client(server.url, server.token).get("/api/account")
        server.is_closed = True
    assert isinstance(first.exception(), LichessError)
    assert violation in server.violations[0]


def test_a_pushed_game_finds_its_board_by_its_id_or_its_tags(server, client):
    live = server.broadcasts.new_round()
    for pgn, boards in [
        ('[White "A"]\n\n1. e4 *', 1),
        ('[White "A"]\n[GameId "x"]\n\n1. d4 *', 1),
        ('[White "B"]\n[GameId "x"]\n\n1. c4 *', 1),
        ('[White "B"]\n[Round "1.2"]\n\n1. c4 *', 2),
    ]:
        client.post(f"/api/broadcast/round/{live.id}/push", text=pgn)
        assert len(live.boards) == boards
    assert (
        "error" in client.post(f"/api/broadcast/round/{live.id}/push", text="1. e5 *")["games"][0]
    )
