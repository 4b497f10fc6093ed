"""Draws a reading on its photo."""

from collections.abc import Collection

import chess
import cv2
import numpy as np

from edge.arrays import Floats, Picture
from edge.games.chess.evidence import by_square
from edge.games.chess.photo import Photo
from edge.vision.grid import Grid, project

GREEN, ORANGE, WHITE, BLACK = (80, 220, 80), (0, 140, 255), (255, 255, 255), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_grid(picture: Picture, grid: Grid, colour: tuple[int, int, int] = GREEN) -> None:
    across = np.array([[(0, line), (grid.cells, line)] for line in range(grid.cells + 1)], float)
    lines = project(grid.homography, np.vstack([across, across[..., ::-1]])).round()
    thickness = max(round(grid.cell_pixels / 60), 1)
    cv2.polylines(picture, list(lines.astype(np.int32)), False, colour, thickness, cv2.LINE_AA)


def annotated(photo: Photo, marked: Collection[chess.Square]) -> Picture:
    """The grid, a letter on each piece, and a ring on the `marked` squares."""
    picture, size = photo.picture.copy(), photo.grid.cell_pixels
    draw_grid(picture, photo.grid)
    centres = by_square(photo.grid.centres.reshape(8, 8, 2))
    for square, piece in photo.board.piece_map().items():
        paper, ink = (WHITE, BLACK) if piece.color else (BLACK, WHITE)
        cv2.circle(picture, _point(centres[square]), round(size / 5), paper, -1, cv2.LINE_AA)
        _write(picture, piece.symbol().upper(), centres[square], size, ink)
    for square in marked:
        thickness = max(round(size / 20), 1)
        cv2.circle(
            picture, _point(centres[square]), round(size / 4), ORANGE, thickness, cv2.LINE_AA
        )
    _write(picture, "a1", project(photo.grid.homography, np.array([0.22, 7.8])), size, ORANGE)
    return picture


def _point(at: Floats) -> tuple[int, int]:
    return round(at[0]), round(at[1])


def _write(
    picture: Picture, text: str, centre: Floats, size: float, ink: tuple[int, int, int]
) -> None:
    scale, thickness = size / 90, max(round(size / 45), 1)
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, thickness)
    origin = _point(centre + np.array([-width, height]) / 2)
    cv2.putText(picture, text, origin, _FONT, scale, ink, thickness, cv2.LINE_AA)
