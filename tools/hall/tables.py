"""Simulated tables: random legal games, told in the documented events."""

import json
import random
from collections import deque
from collections.abc import Iterator
from typing import Any

import chess
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion


def connected(port: int) -> Client:
    """Like a table, it holds its events while the broker is away."""
    client = Client(CallbackAPIVersion.VERSION2)
    client.reconnect_delay_set(1, 8)
    client.connect("127.0.0.1", port)
    client.loop_start()
    return client


class Sender:
    """Keeps the order across an outage, as a table does.

    While it reconnects, paho would send a new message ahead of those that it holds.
    """

    def __init__(self, port: int) -> None:
        self.client = connected(port)
        self.client.on_disconnect, self.client.on_publish = self._on_cut, self._on_acknowledged
        self._waiting: deque[tuple[str, bytes, bool]] = deque()
        self._sent, self._acknowledged, self._was_cut = 0, 0, False

    def send(self, topic: str, payload: bytes, retain: bool = False) -> None:
        self._waiting.append((topic, payload, retain))
        self.flush()

    def flush(self) -> bool:
        """Whether the broker has everything."""
        if self.client.is_connected() and self._acknowledged == self._sent:
            self._was_cut = False
        while self._waiting and not self._was_cut:
            topic, payload, retain = self._waiting.popleft()
            self._sent += 1
            self.client.publish(topic, payload, qos=1, retain=retain)
        return not self._waiting and self._acknowledged == self._sent

    def _on_cut(self, *_: object) -> None:
        self._was_cut = True

    def _on_acknowledged(self, *_: object) -> None:
        self._acknowledged += 1


class Table:
    def __init__(self, name: str) -> None:
        self.name, self.seq, self.games = name, 0, 0
        self.board, self.result = chess.Board(), "*"

    def event(self, event_type: str, **fields: object) -> bytes:
        self.seq += 1
        head = {"event_type": event_type, "schema": 1, "table": self.name, "seq": self.seq}
        return json.dumps(
            {**head, "t": self.seq, "game_id": f"game-{self.games}", **fields}
        ).encode()

    def start(self) -> bytes:
        self.games, self.board, self.result = self.games + 1, chess.Board(), "*"
        return self.event(
            "game_started", fen=self.board.fen(), variant="standard", start="standard"
        )

    def move(self, move: chess.Move | str) -> bytes:
        move = self.board.parse_san(move) if isinstance(move, str) else move
        san, ply = self.board.san_and_push(move), len(self.board.move_stack)
        fen = self.board.fen()
        return self.event("move", ply=ply, uci=move.uci(), san=san, fen=fen, confidence=1)

    def take_back(self, event_type: str = "takeback") -> bytes:
        self.board.pop()
        return self.event(event_type, moves=self.moves, fen=self.board.fen())

    def end(self, result: str) -> bytes:
        self.result = result
        return self.event("game_ended", result=result, reason="the kings were set in the centre")

    @property
    def moves(self) -> list[str]:
        return [move.uci() for move in self.board.move_stack]

    def state(self) -> bytes:
        game: dict[str, Any] = {"game_id": f"game-{self.games}", "variant": "standard", "part": 1}
        game |= {"start_fen": chess.STARTING_FEN, "moves": self.moves, "fen": self.board.fen()}
        game |= {
            "confirmed": len(self.moves),
            "result": None if self.result == "*" else self.result,
        }
        return json.dumps({"seq": self.seq, "status": "recording", "game": game}).encode()

    def play(self, plies: int, dice: random.Random) -> Iterator[list[bytes]]:
        """The events of each ply of a whole game. One in fifty is first misread."""
        told = [self.start()]
        for ply in range(1, plies + 1):
            moves = list(self.board.legal_moves)
            if dice.random() < 0.02:
                told += [self.move(dice.choice(moves)), self.take_back("correction")]
            told.append(self.move(dice.choice(moves)))
            told += [
                self.event("clock", ply=ply, seconds=200 - ply),
                self.event("confirmed", ply=ply),
            ]
            if ply == plies or self.board.is_game_over():
                yield [*told, self.end(dice.choice(["1-0", "0-1", "1/2-1/2"]))]
                return
            yield told
            told = []
