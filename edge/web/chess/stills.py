"""How the board looked before and after a move, for an arbiter. Nothing is written to disk."""

from dataclasses import dataclass

import chess
import cv2
import numpy as np

from edge.arrays import Picture
from edge.capture.photos import from_jpeg, jpeg
from edge.capture.source import Frame
from edge.games.chess.annotate import ORANGE
from edge.games.chess.game import ChessGame
from edge.state import GameState, State
from edge.vision.grid import UNIT_SQUARE, Grid, project
from edge.web.pictures import small_jpeg

RECENT = 3  # positions whose pictures are held
DOUBTS = 20  # moves whose two pictures are kept beyond that, at about 60 kB each
LONGER_SIDE = 720

Line = tuple[str, int, tuple[str, ...]]  # the game, its part, and the moves so far


@dataclass(frozen=True, eq=False)
class _Still:
    jpeg: bytes
    grid: Grid

    @staticmethod
    def cut_from(picture: Picture, grid: Grid) -> "_Still":
        """Only the board, and small: whole frames would be a tenth of the daemon's memory."""
        corners, margin, size = grid.corners, grid.cell_pixels, np.array(picture.shape[1::-1])
        left, top = origin = (corners.min(axis=0) - margin).clip(0, size - 1).astype(int)
        right, bottom = (corners.max(axis=0) + margin).clip(origin + 1, size).astype(int)
        scale = min(LONGER_SIDE / max(right - left, bottom - top), 1)
        cut = cv2.resize(picture[top:bottom, left:right], None, fx=scale, fy=scale)
        return _Still(jpeg(cut), Grid((corners - origin) * scale))

    def showing(self, move: chess.Move) -> bytes:
        """With the move's squares outlined."""
        cut, margin = from_jpeg(self.jpeg), self.grid.cell_pixels
        for square in (move.from_square, move.to_square):
            cell = UNIT_SQUARE + np.array(
                [chess.square_file(square), 7 - chess.square_rank(square)]
            )
            outline = project(self.grid.homography, cell).round().astype(np.int32)
            cv2.polylines(cut, [outline], True, ORANGE, max(round(margin / 25), 1), cv2.LINE_AA)
        return small_jpeg(cut, LONGER_SIDE)


class Stills:
    """Each dict is replaced, never changed, since three threads read them."""

    def __init__(self) -> None:
        self._recent: dict[Line, _Still] = {}
        self._doubts: dict[Line, list[bytes]] = {}
        self._seen: tuple[Line | None, int] = None, 0  # and how many questions were open

    def tap(self, frame: Frame, state: State, game: ChessGame) -> None:
        """Holds on to the picture at each move or question, and to any clearer one after it."""
        record, view = state.game, game.onlooker.view
        if not record:
            return
        line = line_of(record, len(record.moves))
        doubts = sum(prompt.ply == len(record.moves) for prompt in state.prompts)
        (before, asked), self._seen = self._seen, (line, doubts)
        is_new = line != before
        # After a take-back or a restart, the board may show anything.
        is_move = is_new and before and line[:2] == before[:2] and len(line[2]) >= len(before[2])
        may_be_clear = (is_new or game.is_settled) and view and not view.hidden.any()
        is_clear = may_be_clear and view and view.shows(record.board)
        if (is_move or is_clear or doubts > asked) and (grid := game.grid):
            others = [each for each in self._recent.items() if each[0] != line][1 - RECENT :]
            self._recent = dict([*others, (line, _Still.cut_from(frame.picture, grid))])

    def keep(self, line: Line) -> None:
        if pair := self._encoded(line):
            self._doubts = dict([*self._doubts.items(), (line, pair)][-DOUBTS:])

    def pair(self, line: Line) -> list[bytes] | None:
        return self._encoded(line) or self._doubts.get(line)

    def _encoded(self, line: Line) -> list[bytes] | None:
        (game_id, part, moves), recent = line, self._recent
        lines = [(game_id, part, moves[:-1]), line]
        if not (moves and all(each in recent for each in lines)):
            return None
        return [recent[each].showing(chess.Move.from_uci(moves[-1])) for each in lines]


def line_of(game: GameState, ply: int) -> Line:
    return game.id, game.part, game.moves[:ply]
