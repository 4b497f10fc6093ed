"""Whole games, from a board in its own thread to the strict client."""

import queue
import threading
import time
from contextlib import closing, contextmanager

import chess
import pytest

from firmware_bridge.dgt import Board, ClockText, Lights, Times, result_position
from firmware_bridge.port import Port
from tests.firmware_bridge.dgt_client import DgtClient
from tests.firmware_bridge.support import OPENING, after, positions, random_game, until


@contextmanager
def served(path, dwell=0):
    """Gives a way to call the board in its thread, and what its polls returned."""
    calls, signs, is_over = queue.SimpleQueue(), [], threading.Event()

    def serve():
        while not is_over.is_set():
            while not calls.empty():
                method, *arguments = calls.get()
                method(board, *arguments)
            signs.extend(board.poll(0.001))

    with closing(Port(path, 9600, make_pty=True)) as port:
        board = Board(port, 1025, spacing=0, dwell=dwell)
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield lambda *call: calls.put(call), signs
        finally:
            is_over.set()
            thread.join()


def follow(call, client, position):
    call(Board.show, position)
    client.wait_for(lambda: client.placement == position.board_fen())


@pytest.mark.parametrize("way", [{"debounce": 0}, {"debounce": 0.001}, {"bus": True}], ids=str)
def test_whole_games(tmp_path, way):
    games = {
        "1-0": random_game(1, 70, after(OPENING)),
        "0-1": random_game(2, 70, chess.Board.from_chess960_pos(3)),
        "1/2-1/2": random_game(3, 70),
    }
    with served(tmp_path / "dgt") as (call, _), DgtClient(tmp_path / "dgt", **way) as client:
        for result, game in games.items():
            line = [game.root(), *positions(game)]
            for ply, position in enumerate(line):
                for shown in [position, line[ply - 1], position] if ply % 6 == 5 else [position]:
                    follow(call, client, shown)
                    assert client.moves == [move.uci() for move in shown.move_stack]
            follow(call, client, result_position(game, result))
            assert client.result == result and len(client.moves) == len(game.move_stack)


def test_a_burst_is_played_in_order_with_a_dwell_on_each(tmp_path):
    game, path = after(OPENING), tmp_path / "dgt"
    with served(path, dwell=0.03) as (call, _), DgtClient(path, debounce=0) as client:
        began = time.monotonic()
        for position in positions(game):
            call(Board.show, position)
        client.wait_for(lambda: client.placement == game.board_fen())
        assert time.monotonic() - began > 0.03 * (len(game.move_stack) - 1)
        assert client.moves == [move.uci() for move in game.move_stack]


def test_an_engine_shows_its_move_and_hears_the_times(tmp_path):
    with served(tmp_path / "dgt") as (call, signs), DgtClient(tmp_path / "dgt") as client:
        client.show_text("     Bb4")
        client.light("f8b4")
        call(Board.set_times, Times(3723, 59, "right"))
        until(lambda: len(signs) == 2 and client.times and len(client.acks) == 2)
        assert signs == [ClockText("Bb4"), Lights((chess.F8, chess.B4))]
        assert (client.times, client.acks) == ((3723, 59), [0x09, 0x0C])
