"""Composed video: real cards and dice, cut from photos and laid on a cloth, with a drawn arm."""

import cv2
import numpy as np

from edge.capture.photos import load_photo
from edge.capture.recording import open_recording
from edge.capture.source import Frame
from edge.games.cards.reader import CardReader
from edge.games.dice.reader import DiceReader
from tools.dataset import examples

FPS, SIZE = 15, (800, 600)


def _cut(picture, box, height):
    left, top, right, bottom = (np.reshape(box, (2, 2)) * picture.shape[1::-1]).astype(int).flat
    piece = picture[max(top, 0) : bottom, max(left, 0) : right]
    return cv2.resize(
        piece, None, fx=height / len(piece), fy=height / len(piece), interpolation=cv2.INTER_AREA
    )


def card_cuttings(dev):
    """By name, each from its most upright photo."""
    reader, best = CardReader(), {}
    for each in examples(dev / "cards"):
        if each.setup == "edinburgh-ivr":
            picture = load_photo(each.path)
            for card in reader.read(picture):
                cut = _cut(picture, card.box, 190)
                if [card.card] == each.label["cards"] and cut.size < best.get(
                    card.card, np.zeros(10**6)
                ).size:
                    best[card.card] = cut
    return best


def die_cuttings(dev):
    """By value, and the colour of their cloth."""
    frames = list(open_recording(dev / "dice-videos/wetzler-green/dice_video_1.mp4"))
    reader, pictures = DiceReader(), [frames[at].picture for at in (15, 51, 156)]
    cuttings = {}
    for picture in pictures:
        for die in reader.read(picture):
            cuttings[die.value] = _cut(picture, np.add(die.box, [-0.01, -0.01, 0.01, 0.01]), 80)
    return cuttings, np.median(pictures[0].reshape(-1, 3), axis=0)


class Cloth:
    """`things` maps a place, in pixels, to the name of a cutting."""

    def __init__(self, game, cuttings, colour=(35, 35, 35)):
        self.game, self._cuttings, self._colour = game, cuttings, colour
        self.things, self.events, self.t, self.light = {}, [], 0.0, 1.0
        self._noises = np.random.default_rng(0).integers(5, size=(3, *SIZE[::-1], 3), dtype="u1")

    def picture(self, hand=None):
        picture = np.full((*SIZE[::-1], 3), self._colour, np.uint8)
        for (x, y), name in self.things.items():
            cut = self._cuttings[name]
            picture[y : y + len(cut), x : x + cut.shape[1]] = cut
        if hand:
            cv2.line(picture, hand, (hand[0] + 150, 900), (120, 150, 215), 110)
            cv2.circle(picture, hand, 85, (125, 160, 225), -1)
        return cv2.convertScaleAbs(picture, alpha=self.light)

    def wait(self, seconds=0.6, hand=None):
        picture = self.picture(hand)
        for _ in range(max(round(seconds * FPS), 1)):
            self.t += 1 / FPS
            frame = Frame(self.t, cv2.add(picture, self._noises[round(self.t * FPS) % 3]))
            self.events += [each for each in self.game.see(frame) if each.event_type != "status"]

    def reach(self, place, rest=0.3, **change):
        """An arm comes, rests, perhaps leaves `to=` things, and goes. Returns what was told."""
        told, x, y = len(self.events), place[0] + 50, place[1] + 60
        way = [(x, int(each)) for each in np.linspace(720, y, 6)]
        for hand in way:
            self.wait(0, hand)
        self.wait(rest, way[-1])
        self.things = change.get("to", self.things)
        for hand in way[::-1]:
            self.wait(0, hand)
        self.wait()
        return self.events[told:]

    def lay(self, place, name):
        return self.reach(place, to={**self.things, place: name})

    def take(self, place):
        return self.reach(place, to={at: name for at, name in self.things.items() if at != place})
