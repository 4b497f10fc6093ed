"""Parts shared by the serial tests."""

import os
import random
import select
import time
import tty

import chess

# En passant, castling by both sides and a capturing under-promotion.
OPENING = "e4 Nf6 e5 d5 exd6 e5 Nf3 Be7 dxc7 O-O cxb8=N Rxb8 Bc4 a6 O-O"


def until(condition, *steps):
    """Run the steps over and over until the condition holds."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        for step in steps or [lambda: time.sleep(0.001)]:
            step()


def random_game(seed, plies, board=None):
    """A game that seizes its chances to castle, promote and take en passant."""
    rng, board = random.Random(seed), board or chess.Board()
    while len(board.move_stack) < plies and not board.is_game_over():
        moves = list(board.legal_moves)
        rare = [m for m in moves if m.promotion or board.is_castling(m) or board.is_en_passant(m)]
        board.push(rng.choice(rare or moves))
    return board


def after(sans):
    board = chess.Board()
    for san in sans.split():
        board.push_san(san)
    return board


def positions(game):
    """The board after each move."""
    board = game.root()
    for move in game.move_stack:
        board.push(move)
        yield board.copy()


class End:
    """The far end of a line."""

    def __init__(self, fd):
        self.fd, self.received = fd, b""

    def write(self, data):
        assert os.write(self.fd, data) == len(data)

    def read(self, timeout=0):
        while select.select([self.fd], [], [], timeout)[0] and (data := os.read(self.fd, 4096)):
            self.received, timeout = self.received + data, 0
        return self.received

    def take(self, size):
        taken, self.received = self.received[:size], self.received[size:]
        return taken

    def close(self):
        os.close(self.fd)


def open_client(path):
    """Sets no mode and flushes nothing, unlike pyserial."""
    return End(os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK))


class Adapter(End):
    """A serial device that appears at a path, and is unplugged by `close`."""

    def __init__(self, path):
        fd, self._device = os.openpty()
        super().__init__(fd)
        tty.setraw(self._device)
        self._path = path
        path.symlink_to(os.ttyname(self._device))

    def close(self):
        self._path.unlink()
        os.close(self._device)
        super().close()
