"""Towns written in letters: C R W O G Y K are the seven colours, M a monument, digits are cubes."""

from functools import cache
from itertools import cycle

import cv2
import numpy as np

from edge import events, pipeline
from edge.capture.source import Frame
from edge.games.tiny_towns.game import TownsGame
from edge.games.tiny_towns.layout import pieces_in
from edge.games.tiny_towns.pieces import PIECES
from edge.games.tiny_towns.settings import TownSettings
from edge.inbox import Inbox, parse
from edge.journal import Journal
from edge.log import EventLog

LETTERS = dict(zip(".CRWOGYKM12345", PIECES, strict=True))
FPS = 10


def pieces(rows):
    return tuple(LETTERS[letter] for letter in rows.replace("/", ""))


def letters(grid):
    word = "".join(list(LETTERS)[PIECES.index(piece)] for piece in pieces_in(grid))
    return "/".join(word[at : at + 4] for at in range(0, 16, 4))


def turned(rows, quarters):
    return "/".join(map("".join, np.rot90([list(row) for row in rows.split("/")], quarters)))


@cache
def shot(stage, *towns, elevation=70, azimuth=0, seed=2, arms=0):
    from tools.render.town_scene import town_shot

    grids = [np.reshape(pieces(rows), (4, 4)).tolist() for rows in towns]
    return town_shot(stage, grids, elevation, azimuth, fill=0.9, seed=seed, arms=arms)


class Film:
    """Shows rendered towns to the real game, as a camera with some noise would."""

    def __init__(self, stage, journal=None, settings=None, corners=None):
        self.stage, self.game = stage, TownsGame(settings or TownSettings(), corners)
        self.log, self._inbox = EventLog("t", Journal(journal)), Inbox()
        self.log.tell(*self.game.resume(self.log.state))
        self._noise = cycle(np.random.default_rng(0).integers(6, size=(3, 480, 640, 3), dtype="u1"))

    @property
    def towns(self):
        return {key: letters(town.grid) for key, town in self.log.state.towns.items()}

    @property
    def runs(self):
        reader = self.game.lookout.reader
        return reader.model.runs + reader.finder.model.runs

    def show(self, *towns, seconds=4.5, **view):
        return self.play(shot(self.stage, *towns, **view).picture, seconds)

    def play(self, picture, seconds=4.5):
        """The town events that it gives."""
        seq, start, self._picture = self.log.state.seq, self.log.t, picture
        times = start + np.arange(1, round(seconds * FPS) + 1) / FPS
        frames = (Frame(t, cv2.add(picture, next(self._noise))) for t in times.tolist())
        pipeline.play(frames, self.game, self.log, self._inbox)
        return [each.event for each in self.log.after(seq) if isinstance(each.event, events.Town)]

    def command(self, name, **arguments):
        outcome = self._inbox.submit(parse(name, arguments))
        told = self.play(self._picture, 1 / FPS)
        outcome.result(0)
        return told
