"""Free fonts and deck art from Debian's packages, which are unpacked under `build/`."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from edge.arrays import Picture
from edge.games.cards.names import RANKS, SUITS
from tools.dataset import BUILD

FONT_PACKAGES = (
    "adf-accanthis bebas-neue cabin comfortaa crosextra-caladea dejavu-core jura league-spartan"
    " liberation2 linuxlibertine open-sans oxygen play quicksand roboto-slab sil-charis urw-base35"
)
UNFIT_FONTS = ("It", "Obl", "Thin", "ExtraLight", "D050", "Symbols", "_K.", "_I.", "I.otf")
# The decks of gnome-cards-data that have French suits.
DECKS = (
    "anglo anglo_modern anglo_poker atlasnye bellot berlin dondorf guyenne-classic lattmann"
    " neoclassical orell paris plastic rheinland tigullio"
)
GERMAN_DECKS = ("berlin", "lattmann", "rheinland")  # they letter J and Q as B and D
CARD = (256, 368)  # pixels
GLYPH_PIXELS = 72


@cache
def _unpacked() -> Path:
    folder = BUILD / "art"
    if not (folder / "usr").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        packages = ["gnome-cards-data", *(f"fonts-{name}" for name in FONT_PACKAGES.split())]
        subprocess.run(["apt-get", "download", "-qq", *packages], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, folder], check=True)
    return folder / "usr" / "share"


def trimmed(ink: Picture) -> Picture:
    left, top, width, height = cv2.boundingRect((ink > 60).astype(np.uint8))
    return ink[top : top + height, left : left + width]


@cache
def _fonts() -> list[Path]:
    files = sorted((_unpacked() / "fonts").glob("**/*.[ot]tf"))
    return [file for file in files if not any(word in file.name for word in UNFIT_FONTS)]


def random_font(rng: Generator) -> Path:
    return _fonts()[int(rng.integers(len(_fonts())))]


@cache
def glyph(font: Path, text: str) -> Picture:
    """The ink of the text, cut to its outline."""
    page = Image.new("L", (GLYPH_PIXELS * (len(text) + 1), GLYPH_PIXELS * 2))
    ImageDraw.Draw(page).text((20, 20), text, 255, ImageFont.truetype(font, GLYPH_PIXELS))
    return trimmed(np.asarray(page))


def stamp(page: Picture, ink: Picture, x: float, y: float, width: float, height: float) -> None:
    """Add ink to a one-channel page, about the centre (x, y)."""
    size = max(round(width), 1), max(round(height), 1)
    left, top = round(x - size[0] / 2), round(y - size[1] / 2)
    sized = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)[max(-top, 0) :, max(-left, 0) :]
    place = page[max(top, 0) :, max(left, 0) :][: len(sized), : sized.shape[1]]
    np.maximum(place, sized[: len(place), : place.shape[1]], out=place)


def inked(paper: Picture, ink: Picture, colour: Picture) -> Picture:
    """The paper, with the colour (0 to 255) wherever there is ink."""
    share = ink.astype(np.float32) / 255
    return cv2.blendLinear(flat(paper.shape[1::-1], colour), paper, share, 1 - share)


def flat(size: tuple[int, ...], colour: Picture) -> Picture:
    row = np.full((1, size[0], 3), np.clip(colour, 0, 255), np.uint8)
    return row.repeat(size[1], axis=0)


@dataclass(frozen=True)
class DeckArt:
    faces: dict[str, Picture]  # red, green, blue; also "back"
    ranks: dict[str, Picture]  # the ink of each rank that stands clear of the picture
    pips: dict[str, Picture]


def _blots(face: Picture, right: float, bottom: float) -> list[Picture]:
    """Each patch of ink that lies wholly in the top left part, from the top down."""
    ink = (215.0 - face.min(axis=2)).clip(0) * 2
    part = ink[4 : int(len(face) * bottom), 4 : int(face.shape[1] * right)].clip(0, 255)
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats((part > 110).astype(np.uint8))
    whole = [
        at
        for at, (x, y, width, height, area) in enumerate(boxes[:count])
        if x and y and x + width < part.shape[1] and y + height < len(part) and area > 40
    ]
    near = (cv2.dilate((numbers == at).astype(np.uint8), np.ones((3, 3))) for at in whole)
    return [(part * each).astype(np.uint8) for each in near]


def _rank(face: Picture) -> Picture | None:
    blots = _blots(face, 0.24, 0.3)
    tops = [cv2.boundingRect(blot)[:2] for blot in blots]
    row = [blot for blot, (x, y) in zip(blots, tops, strict=True) if y < 28 and x < 36]
    return trimmed(np.max(row, axis=0)) if row else None


@cache
def deck_art(name: str) -> DeckArt:
    sheet_file = BUILD / "art" / f"{name}.png"
    drawing = _unpacked() / "aisleriot" / "cards" / f"{name}.svgz"
    width, height = CARD
    if not sheet_file.exists():
        size = ["-w", str(13 * width), "-h", str(5 * height)]
        subprocess.run(
            ["rsvg-convert", "-b", "white", *size, "-o", sheet_file, drawing], check=True
        )
    sheet = cv2.cvtColor(np.asarray(cv2.imread(str(sheet_file))), cv2.COLOR_BGR2RGB)
    cells = sheet.reshape(5, height, 13, width, 3).swapaxes(1, 2).copy()
    faces = {r + s: cells[y, x] for y, s in enumerate(SUITS) for x, r in enumerate(RANKS)}
    lettered = [rank for rank in RANKS if name not in GERMAN_DECKS or rank not in "JQ"]
    ranks = {rank: ink for rank in lettered if (ink := _rank(faces[rank + "S"])) is not None}
    pips = {s: trimmed(max(_blots(faces["2" + s], 0.75, 0.45), key=np.sum)) for s in SUITS}
    return DeckArt({**faces, "back": cells[4, 2]}, ranks, pips)


def random_art(rng: Generator) -> DeckArt:
    return deck_art(str(rng.choice(DECKS.split())))
