import chess
import numpy as np
import pytest

from tools.evaluate.scoring import record
from tools.render.camera import aimed
from tools.render.compose import compose, rendered_stills
from tools.render.film import Studio
from tools.render.players import Players
from tools.render.script import Script


class Scene(Players):
    """Players at one rendered table, whose script goes through the real pipeline."""

    def __init__(self, stage, fen=chess.STARTING_FEN, standing=None, azimuth=0.06, **view):
        self.rng, board = np.random.default_rng(8), chess.Board(fen)
        camera = aimed(stage.size, azimuth, np.radians(62), 17, **view)
        self.stage, self.studio = stage, Studio(self.rng, stage, camera)
        super().__init__(Script(self.rng, board if standing is None else standing, 0.8), board)

    def san(self, text):
        return self.board.parse_san(text)

    def plays(self, text):
        for san in text.split():
            self.play(self.san(san))
            self.script.wait(0.4)

    def shifts(self, text):
        """Moves pieces with no regard for the rules or for the true game."""
        for trip in text.split():
            move = chess.Move.from_uci(trip)
            side = self.script.pieces.color_at(move.from_square)
            self.script.carry(side, move.from_square, move.to_square)
            self.script.leave(side)
            self.script.wait(0.6)

    def becomes(self, pieces):
        """Behind someone who blocks the view."""
        self.script.spell("blocked", 2)
        self.script.wait(1)
        self.script.cut_to(pieces)
        self.script.wait(2)

    def frames(self, tail=1):
        self.script.wait(tail)
        return compose(self.rng, self.stage, self.script, rendered_stills(self.studio))

    def record(self, fen=None):
        return record(self.frames(), fen)


@pytest.fixture
def scene(stage):
    return lambda *arguments, **options: Scene(stage, *arguments, **options)
