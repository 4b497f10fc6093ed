"""Decks of cards that nobody printed: a random layout of free letters, pips and courts."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from edge.arrays import Floats, Picture
from tools.render import art, surfaces
from tools.render.art import flat, inked, stamp

WIDTH, HEIGHT = 224, 320
BACK = "back"

# Where pips stand, from -1 to 1 each way.
_CORNERS = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [(x, y) for x in (-1, 1) for y in (-1, -1 / 3, 1 / 3, 1)]
_PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_CORNERS],
    "5": [*_CORNERS, (0, 0)],
    "6": [*_SIX],
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


class Deck:
    def __init__(self, rng: Generator) -> None:
        self._rng, self._art, self._font = rng, art.random_art(rng), art.random_font(rng)
        self._ranks = art.random_art(rng).ranks if rng.random() < 0.5 else {}
        self._pips = {suit: art.random_art(rng).pips[suit] for suit in "CDHS"}
        self._jumbo = rng.random() < 0.2
        grown = rng.uniform(1.3, 1.8) if self._jumbo else rng.uniform(0.62, 1.2)
        self._tall = 34 * grown * rng.uniform(0.9, 1.1)
        self._wide = self._tall * rng.uniform(0.45, 0.78)
        self._small_pip = self._wide * rng.uniform(0.85, 1.15), 24 * grown * rng.uniform(0.8, 1.15)
        self._weight = rng.choice([-1, 0, 1, 2], p=[0.15, 0.55, 0.22, 0.08])
        self._bare_one = rng.random() < 0.4
        self._length = self._tall + rng.uniform(2, 8) + self._small_pip[1]
        self._x, self._top = self._wide / 2 + rng.uniform(5, 14), rng.uniform(9, 22)
        self._four_corners = rng.random() < (0.15 if self._jumbo else 0.35)
        self._inset = self._x + self._wide / 2 + rng.uniform(1, 16 if self._jumbo else 9)
        self._framed = rng.random() < 0.7
        self._panel = rng.uniform(0.8, 1) * np.array([255, 250, rng.uniform(150, 255)])
        room = WIDTH - 2 * self._inset
        self._pip = room * rng.uniform(0.24, 0.35) * np.array([1, rng.uniform(1, 1.4)])
        overhang = 0 if self._jumbo else rng.uniform(-2, 6)
        rim = rng.uniform(40, 75) if self._jumbo else rng.uniform(18, 42)
        self._reach = (np.array([room + 2 * overhang - 6, HEIGHT - 2 * rim]) - self._pip) / 2
        self._paper = rng.uniform(225, 255) - rng.random() ** 3 * np.array([0, 12, 45])
        red = np.array([rng.uniform(140, 245), 0, 0]) + rng.uniform(10, 60) * rng.uniform(0.6, 1, 3)
        black = rng.uniform(10, 60) + rng.uniform(0, 14, 3)
        self._inks = {"C": black, "D": red, "H": red, "S": black}
        if rng.random() < 0.04:
            self._inks |= {"C": np.array([20.0, 130, 60]), "D": np.array([30.0, 80, 200])}
        self._edge = rng.uniform(0.45, 1)

    def indices(self) -> list[Floats]:
        """Each corner's middle, its width and its way down, in fractions of the face."""
        length, y = self._length, self._top + self._length / 2
        found = []
        for x in (self._x, WIDTH - self._x)[: 1 + self._four_corners]:
            found.append([(x, y), (length / 2, 0), (0, length)])
            found.append([(WIDTH - x, HEIGHT - y), (-length / 2, 0), (0, -length)])
        return list(np.array(found) / (WIDTH, HEIGHT))

    def face(self, card: str) -> Picture:
        face = flat((WIDTH, HEIGHT), self._paper)
        face = self._back(face) if card == BACK else self._front(face, card[:-1], card[-1])
        edge = self._paper * min(self._edge * self._rng.uniform(0.8, 1.2), 1)
        cv2.rectangle(face, (0, 0), (WIDTH - 1, HEIGHT - 1), edge.tolist(), 2)
        return face

    def _back(self, face: Picture) -> Picture:
        pattern = art.random_art(self._rng).faces[BACK][20:-20, 20:-20, self._rng.permutation(3)]
        rim = int(self._rng.integers(1, 18))
        face[rim:-rim, rim:-rim] = cv2.resize(pattern, (WIDTH - 2 * rim, HEIGHT - 2 * rim))
        return face

    def _front(self, face: Picture, rank: str, suit: str) -> Picture:
        ink, pip = np.zeros((HEIGHT, WIDTH), np.uint8), self._pips[suit]
        letter = self._letter(rank)
        wide = self._wide * {"10": self._rng.uniform(1, 1.35), "J": 0.85}.get(rank, 1)
        low = self._top + self._length - self._small_pip[1] / 2
        for x in (self._x, WIDTH - self._x)[: 1 + self._four_corners]:
            stamp(ink, letter, x, self._top + self._tall / 2, wide, self._tall)
            stamp(ink, pip, x, low, *self._small_pip)
        left, top = round(self._inset), round(HEIGHT / 2 - self._reach[1] - self._pip[1] / 2 - 3)
        panel = face[top:-top, left:-left]
        if rank in "JQK":
            self._court(panel, rank + suit)
            if self._rng.random() < 0.5:
                stamp(ink, pip, *(np.array([left, top]) + self._pip * 0.55), *self._pip * 0.85)
        elif self._jumbo and self._framed:
            panel[:] = self._panel
        if self._framed and (self._jumbo or rank in "JQK"):
            cv2.rectangle(face, (left, top), (WIDTH - left, HEIGHT - top), (40, 40, 90))
        ink = np.maximum(ink, ink[::-1, ::-1])
        if rank == "A":
            self._ace(ink, suit)
        spots = [*_EIGHT] if rank == "8" and self._rng.random() < 0.15 else _PIPS.get(rank, [])
        for spot in spots:
            x, y = np.array([WIDTH, HEIGHT]) / 2 + self._reach * spot
            stamp(ink, pip[::-1] if spot[1] > 0 else pip, x, y, *self._pip)
        return inked(face, ink, self._inks[suit])

    def _letter(self, rank: str) -> Picture:
        letter = self._ranks.get(rank, art.glyph(self._font, rank))
        if rank == "10" and self._bare_one:
            nought = cv2.resize(art.glyph(self._font, "0"), (40, 60))
            letter = np.hstack([np.full((60, 8), 255, np.uint8), nought[:, :9] * 0, nought])
        letter = np.pad(cv2.resize(letter, (48, 72)), 3)
        if self._weight > 0:
            letter = cv2.dilate(letter, np.ones((1 + self._weight, 1 + 2 * self._weight)))
        elif self._weight:
            letter = cv2.addWeighted(letter, 0.3, cv2.erode(letter, np.ones((2, 3))), 0.7, 0)
        # Waists and bowls sit higher or lower from one maker to the next.
        rows = np.linspace(0, 1, len(letter)) ** self._rng.uniform(0.82, 1.22) * (len(letter) - 1)
        return art.trimmed(letter[rows.round().astype(int)])

    def _court(self, panel: Picture, card: str) -> None:
        figure = self._art.faces[card][30:-30, 50:-50]
        figure = cv2.resize(figure, panel.shape[1::-1], interpolation=cv2.INTER_AREA)
        if self._rng.random() < 0.5:
            figure = cv2.flip(figure, 1)
        panel[:] = cv2.multiply(figure, panel, scale=1 / 255)

    def _ace(self, ink: Picture, suit: str) -> None:
        rng, middle = self._rng, (WIDTH / 2, HEIGHT / 2)
        if suit != "S" or rng.random() < 0.3:
            stamp(ink, self._pips[suit], *middle, *self._pip * rng.uniform(1, 1.5))
            return
        filigree = surfaces.clouds(rng, 96, 30, 30)[..., 0] > rng.uniform(-1.5, 0.3)
        ornate = cv2.resize(self._pips[suit], (96, 96)) * filigree
        stamp(ink, ornate, *middle, *self._pip * rng.uniform(2, 3))
        for line in range(rng.integers(4)):
            maker = art.glyph(self._font, string.ascii_uppercase[line * 5 :][:11])
            stamp(ink, maker, middle[0], HEIGHT * 0.76 + 14 * line, rng.uniform(50, 110), 9)
