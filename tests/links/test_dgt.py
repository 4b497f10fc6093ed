"""The daemon as a DGT board, and as the host of a DGT clock."""

from functools import partial

import chess
import pytest

from edge.links import dgt
from tests.firmware_bridge.dgt_client import DgtClient
from tests.firmware_bridge.support import after
from tests.firmware_bridge.test_dgt_clock import FakeClock
from tests.support import saved_game
from tools.evaluate.processes import until

START = chess.STARTING_BOARD_FEN


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.setattr(dgt, "Board", partial(dgt.Board, spacing=0.005, dwell=0.1))
    return tmp_path / "dgt"


def test_a_client_follows_the_real_daemon(daemon_with, camera, demo_moves, port):
    daemon = daemon_with(camera.url, "", "--dgt", port)
    daemon.expect("game_started")
    with DgtClient(port, debounce=0) as client:
        for ply in range(1, len(demo_moves) + 1):
            camera.play(daemon, ply)
        client.wait_for(lambda: client.moves == demo_moves)
    assert daemon.stop() == 0 and not port.is_symlink()


@pytest.mark.parametrize("bus", [False, True])
def test_mends_results_and_new_games_reach_the_client(bench, port, bus):
    with bench(f'[dgt]\nport = "{port}"') as table, DgtClient(port, bus, debounce=0) as client:
        table.wait(1)
        table.plays("e4 e5 Nf3 Nc6")
        table.takes_back(2)
        table.plays("Nc3 Nf6")
        table.until(lambda: client.moves == ["e2e4", "e7e5", "b1c3", "g8f6"])
        table.command("correct", move="Nh6")
        table.until(lambda: client.moves == ["e2e4", "e7e5", "b1c3", "g8h6"])
        table.command("result", result="0-1")
        table.until(lambda: client.result == "0-1")
        table.board.reset()
        table.shows(2)
        table.plays("d4")
        table.until(lambda: client.moves == ["d2d4"] and not client.result)


def test_a_spare_queen_passes_and_a_shutdown_or_a_lifted_piece_does_not(bench, port):
    with bench(f'[dgt]\nport = "{port}"') as table, DgtClient(port, debounce=0) as client:
        table.wait(1)
        for changes in ({"e2": None}, {}, {"e1": None}, {"e1": "Q"}, {"e1": None}, {}, {"b5": "q"}):
            table.shows(4, **changes)
        menu = "rnbqkbnr/pppppppp/8/1q6/8/8/PPPPPPPP/RNBQKBNR"
        table.until(lambda: client.placement == menu)
        table.shows(4)
        table.until(lambda: client.placement == START)
        assert client.seen == [START, menu, START]
        table.plays("e4")
        table.until(lambda: client.moves == ["e2e4"])


def test_an_engine_that_waits_gets_even_a_rook_that_might_castle(bench, port):
    with bench(f'[dgt]\nport = "{port}"') as table, DgtClient(port, debounce=0) as client:
        table.wait(1)
        table.plays("e4 e5 Nf3 Nf6 Bc4 Bc5")
        table.until(lambda: len(client.moves) == 6)
        table.plays("Rf1")
        table.wait(10)
        assert table.game.confirmed == len(client.moves) == 6
        table.until(lambda: len(client.moves) == 7)
        client.show_text("4...Rf8")
        client.wait_for(lambda: len(client.acks) == 2)
        table.plays("Rf8")
        assert table.game.confirmed == 8


def test_a_move_that_the_client_showed_earlier_confirms_no_rook_later(bench, port):
    fen = "r3k2r/pppq1ppp/2n2n2/8/8/2N2N2/PPPQ1PPP/R3K2R w KQkq - 0 1"
    with bench(f'[dgt]\nport = "{port}"', fen) as table, DgtClient(port, debounce=0) as client:
        table.wait(1)
        client.show_text("Rf1")  # a hint, which the player does not take
        client.wait_for(lambda: len(client.acks) == 2)
        table.plays("a3 a6 Rf1")
        assert table.game.confirmed == 2


def test_a_client_can_be_the_opponent(bench, port):
    settings = f'[dgt]\nport = "{port}"\n[play]\nopponent = "remote"'
    with bench(settings) as table, DgtClient(port, debounce=0) as client:
        table.wait(1)
        client.show_text("d4")  # a hint for the player
        client.wait_for(lambda: len(client.acks) == 2)
        table.plays("e4")
        client.show_text("thinking")
        client.light("c7c5")
        assert table.copies() == "c5"
        table.until(lambda: client.moves == ["e2e4", "c7c5"])


def test_a_real_clock_shows_the_move_and_gives_the_times(bench, port, tmp_path):
    clock = FakeClock(port)
    with bench(f'[dgt]\nclock_port = "{port}"\n[play]\nopponent = "remote"') as table:

        def served(condition):
            return table.until(lambda: clock.serve() or condition())

        def runs(side, left, right):
            clock.say(f"8d 00 0a 00 04 {right} 00 04 {left} {'11' if side == 'left' else '09'}")

        served(lambda: clock.mode and table.game)
        runs("left", 59, 59)
        served(lambda: clock.texts)
        table.plays("e4")
        runs("right", 55, 59)
        table.command("opponent_move", move="Nf6")
        served(lambda: "Nf6     " in clock.texts and table.told("clock"))
        runs("left", 55, 41)  # before the move is seen
        table.copies()
        served(lambda: len(table.told("clock")) == 2 and clock.texts[-1] == "")
        until(lambda: [node.clock() for node in saved_game(tmp_path).mainline()] == [295, 281])
        assert table.game.board == after("e4 Nf6")
    clock.close()
