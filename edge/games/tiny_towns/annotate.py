"""Draws the towns that were read beside their photo, each with its score sheet."""

from collections.abc import Sequence

import cv2
import numpy as np

from edge.arrays import Picture
from edge.events import Json
from edge.games.tiny_towns.cards import TITLES
from edge.games.tiny_towns.layout import pieces_in
from edge.games.tiny_towns.pieces import CUBES, EMPTY, SIDE
from edge.games.tiny_towns.squares import NAMES
from edge.games.tiny_towns.words import owner, score_lines
from edge.vision.grid import Grid, project

CELL, GAP, LINE = 84, 24, 30  # pixels
PANEL = (SIDE * CELL + 3 * GAP + 330, SIDE * CELL + 2 * GAP + LINE)
PER_COLUMN = 3

_PAPER, _INK, _WHITE = (244, 248, 250), (32, 36, 30), (255, 255, 255)
_PLOT, _LANE, _UNSURE = (176, 222, 236), (110, 186, 160), (0, 110, 255)
_PAINT = {
    **{"blue": (190, 125, 20), "red": (54, 60, 190), "grey": (160, 165, 165)},
    **{"orange": (40, 125, 230), "green": (66, 110, 40), "yellow": (60, 200, 240)},
    **{"black": (44, 40, 34), "monument": (150, 50, 180), "wood": (50, 70, 105)},
    **{"wheat": (70, 195, 245), "brick": (54, 74, 210), "glass": (200, 130, 20)},
    "stone": (139, 160, 150),
}
_HOUSE = np.array([(-22, 18), (-22, -8), (0, -28), (22, -8), (22, 18)])
_CUBE = np.array([(-10, 10), (-10, -10), (10, -10), (10, 10)])
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotated(picture: Picture, towns: Sequence[Json]) -> Picture:
    if not towns:
        return picture
    columns = -(-len(towns) // PER_COLUMN)
    rows, (width, height) = -(-len(towns) // columns), PANEL
    panels = np.full((rows * height, columns * width, 3), _PAPER, np.uint8)
    for index, town in enumerate(towns):
        column, row = divmod(index, rows)
        _draw_town(panels[row * height :, column * width :], town)
    tall = max(len(picture), len(panels))
    photo, panels = (_at_height(each, tall) for each in (picture, panels))
    for town in towns:
        _mark(photo, town)
    return np.hstack([photo, panels])


def _at_height(picture: Picture, height: int) -> Picture:
    width = max(round(picture.shape[1] * height / len(picture)), 1)
    return cv2.resize(picture, (width, height))


def _mark(photo: Picture, town: Json) -> None:
    """Its outline, its number, and enough squares' names to tell how it is turned."""
    grid = Grid(np.multiply(town["corners"], photo.shape[1::-1]), SIDE)
    scale = max(grid.cell_pixels / 110, 0.45)
    cv2.polylines(
        photo, [grid.corners.astype(np.int32)], True, _WHITE, round(2 * scale), cv2.LINE_AA
    )
    labels = {
        "a1": (-0.2, 4.2),
        "d1": (4.2, 4.2),
        "a4": (-0.2, -0.2),
        f"Town {town['id']}": (2, 4.4),
    }
    for text, spot in labels.items():
        x, y = project(grid.homography, np.array(spot)).astype(int).tolist()
        _write(photo, text, (x, y), scale, 0.5, _WHITE, ground=_INK)


def _draw_town(panel: Picture, town: Json) -> None:
    title = owner(town)
    _write(panel, title if title.isascii() else f"Town {town['id']}", (GAP, GAP + 10), 0.75)
    names = [name for row in town["grid"] for name in row]
    for square, (name, piece) in enumerate(zip(names, pieces_in(town["grid"]), strict=True)):
        left, top = GAP + square % SIDE * CELL, GAP + LINE + square // SIDE * CELL
        rim = _UNSURE if NAMES[square] in town["uncertain"] else _LANE
        cv2.rectangle(panel, (left, top), (left + CELL, top + CELL), rim, -1)
        cv2.rectangle(panel, (left + 3, top + 3), (left + CELL - 3, top + CELL - 3), _PLOT, -1)
        _write(panel, NAMES[square], (left + 6, top + 16), 0.35)
        if piece != EMPTY:
            middle = left + CELL // 2
            shape = (_CUBE if piece in CUBES else _HOUSE) + np.array([middle, top + CELL // 2 - 2])
            cv2.fillConvexPoly(panel, shape, _PAINT[piece], cv2.LINE_AA)
            _write(panel, TITLES.get(name, name.title()), (middle, top + CELL - 9), 0.38, 0.5)
    left, right = SIDE * CELL + 2 * GAP, PANEL[0] - GAP
    lines = [*score_lines(town), *((f"Needs: {each['fact']}", "") for each in town["missing"][:1])]
    for index, (label, points) in enumerate(lines):
        base, scale = GAP + LINE * (index + 2) - 10, 0.75 if label == "Total" else 0.52
        _write(panel, label, (left, base), scale)
        _write(panel, points, (right, base), scale, 1)


def _write(
    picture: Picture,
    text: str,
    at: tuple[int, int],
    scale: float,
    anchor: float = 0,
    ink: tuple[int, int, int] = _INK,
    ground: tuple[int, int, int] | None = None,
) -> None:
    """The `anchor` is the share of the text that lies left of the point."""
    pen = max(round(scale * 2), 1)
    (width, height), below = cv2.getTextSize(text, _FONT, scale, pen)
    x, y = at[0] - round(anchor * width), at[1]
    if ground:
        cv2.rectangle(picture, (x - 2, y - height), (x + width + 2, y + below), ground, -1)
    cv2.putText(picture, text, (x, y), _FONT, scale, ink, pen, cv2.LINE_AA)
