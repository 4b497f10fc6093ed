"""A whole daemon in this process, watching a rendered board. Its seconds pass when a test says."""

import time
from contextlib import ExitStack
from threading import Event

import chess
import cv2
import numpy as np

from edge import config
from edge.capture.source import Frame, Outage
from edge.cli.assembly import assembled
from edge.inbox import parse
from tools.render.camera import aimed
from tools.render.chess_scene import Standing
from tools.render.film import Studio
from tools.render.script import centre_of

STEP_S = 0.125


class Set:
    """One chess set, and a picture of it in any position."""

    def __init__(self, stage, seed=8, elevation=62):
        camera = aimed(stage.size, 0.06, np.radians(elevation), 17, fill=0.75)
        self.studio, self._stills = Studio(np.random.default_rng(seed), stage, camera), {}

    def still(self, board):
        if (key := board.board_fen()) not in self._stills:
            pieces = board.piece_map().items()
            standing = [
                Standing(piece, centre_of(at), at % 8 + at // 8 * 2) for at, piece in pieces
            ]
            self._stills[key] = self.studio.draw(standing)
        return self._stills[key]


class Hands:
    """What a person does to the pieces. A subclass has `show` and `wait`."""

    def __init__(self, fen=chess.STARTING_FEN):
        self.board = chess.Board(fen)  # as the person thinks of the game

    def plays(self, text):
        for san in text.split():
            self.board.push_san(san)
            self.show(self.board)

    def takes_back(self, plies=1):
        for _ in range(plies):
            self.board.pop()
            self.show(self.board)

    def shows(self, seconds=1, **changes):
        """The game's position with some squares changed, such as e1=None or d4="Q"."""
        pieces = self.board.copy()
        for name, symbol in changes.items():
            pieces.set_piece_at(
                chess.parse_square(name), symbol and chess.Piece.from_symbol(symbol)
            )
        self.show(pieces, seconds)

    def lifts(self, *colours):
        self.shows(1.5, **{chess.square_name(self.board.king(each)): None for each in colours})
        self.show(self.board)

    def nods(self):
        self.lifts(chess.WHITE, chess.BLACK)

    def declines(self):
        self.lifts(chess.WHITE)


class Bench(Hands, ExitStack):
    def __init__(self, chess_set, folder, settings, fen=None):
        Hands.__init__(self, fen or chess.STARTING_FEN)
        ExitStack.__init__(self)
        (path := folder / "config.toml").write_text(
            f'data_dir = "data"\ntable = "club"\n{settings}\n[web]\nlisten = "off"'
        )
        self.set, self._stop, self._frames = chess_set, Event(), 0
        self.daemon = assembled(config.load(path), fen)
        self.log, self.t = self.daemon.log, self.daemon.log.t
        self.camera, self.is_frozen = lambda: chess_set.still(self.board), False
        self.enter_context(self.daemon.serving(self._stop))

    def __exit__(self, failure, *rest):
        if failure:
            print(*(f"{each.t:.1f} {each.event}" for each in self.entries[-40:]), sep="\n")
        return super().__exit__(failure, *rest)

    @property
    def game(self):
        return self.log.state.game

    @property
    def entries(self):
        entries = []
        while batch := self.log.after(entries[-1].seq if entries else self.log.opened_at):
            entries += batch
        return entries

    @property
    def question(self):
        return next((prompt.message for prompt in self.log.state.prompts[::-1]), "")

    def told(self, kind):
        return [each.event for each in self.entries if each.event.event_type == kind]

    def remarked(self, words):
        return any(words in status.message for status in self.told("status"))

    def says(self, about):
        status = self.log.state.parts.get(about)
        return status.message if status else ""

    def show(self, pieces, seconds=1):
        still = self.set.still(pieces)
        self.camera = lambda: still
        self.wait(seconds)

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.tick()

    def tick(self):
        assert not self._stop.is_set(), "a link has failed"
        self.t, self._frames = self.t + STEP_S, self._frames + (not self.is_frozen)
        picture = self.camera()
        noisy = picture is not None and Frame(self.t, cv2.add(picture, (self._frames % 2,) * 3))
        self.daemon.play([noisy or Outage(self.t, "The camera is gone.")])

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (outcome := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            self.tick()
            time.sleep(0.01)
        return outcome

    def command(self, name, **arguments):
        """Returns the refusal, if any."""
        outcome = self.daemon.inbox.submit(parse(name, arguments))
        self.tick()
        return str(outcome.exception() or "")

    def copies(self):
        """Waits for the opponent's move, and makes it."""
        ply = len(self.board.move_stack) + 1
        self.until(lambda: self.game.expected and self.game.expected.ply == ply)
        self.plays(san := self.game.expected.san)
        return san
