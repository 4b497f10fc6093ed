"""One player's board through a game: where it lies, what the camera has read, what was mended."""

import numpy as np

from edge.arrays import Floats
from edge.capture.source import Frame
from edge.games.tiny_towns.decoding import (
    HIDDEN,
    SURE,
    TOWER,
    decoded,
    fractions,
    is_legible,
    squares_where,
)
from edge.games.tiny_towns.glance import Glance
from edge.games.tiny_towns.layout import Layout
from edge.games.tiny_towns.pieces import EMPTY, MONUMENT, PIECES, SIDE
from edge.games.tiny_towns.reader import Seen
from edge.games.tiny_towns.squares import ALL, AROUND, Squares
from edge.games.tiny_towns.town import BUILDINGS
from edge.vision.grid import Grid

NEAR = 0.25  # squares by which a board that has not moved may seem to have
HINT, HAND_S = 0.15, 15.0  # the chance of a hand that is heeded, and how long one may rest
DOUBT_S = 2.5  # for which a doubtful change must last, since it may be a fingertip
GONE = 0.1  # the chance under which a piece is no longer believed in
STIRRED = 2  # squares that look different but read the same; more means the light has changed


class Board:
    def __init__(self, layout: Layout) -> None:
        self.read = [layout.misread.get(square, layout.pieces[square]) for square in ALL]
        self.mends = {square: layout.pieces[square] for square in layout.misread}
        self.corners, self._uncertain = layout.corners, set(layout.uncertain)
        self.pending: dict[tuple[int, str], float] = {}  # changes not yet believed, and since when
        self._placed: Glance | None = None
        self._covered_t: dict[int, float] = {}  # since when
        self._clear: dict[int, Glance] = {}  # for each square, its latest look with no hand near

    @classmethod
    def first_seen(cls, seen: Seen, frame: Frame) -> "Board":
        board = cls(Layout((EMPTY,) * len(ALL), fractions(seen.grid, frame.size), Squares(ALL)))
        board.take(seen, frame, is_final=True, is_first=True)
        return board

    @property
    def pieces(self) -> tuple[str, ...]:
        return tuple(self.mends.get(square, self.read[square]) for square in ALL)

    @property
    def layout(self) -> Layout:
        misread = {square: self.read[square] for square in sorted(self.mends)}
        return Layout(self.pieces, self.corners, Squares(self._uncertain - {*misread}), misread)

    def grid_in(self, size: tuple[int, ...]) -> Grid:
        return Grid(np.multiply(self.corners, size), SIDE)

    def glance(self, frame: Frame) -> Glance:
        return Glance(self.grid_in(frame.preview.shape[1::-1]), frame.preview)

    def stays(self, frame: Frame) -> bool:
        return bool(self._placed and self.glance(frame).lies_as(self._placed))

    def has_left(self, frame: Frame) -> bool:
        return bool(self._placed) and not self.stays(frame)

    def take(self, seen: Seen, frame: Frame, is_final: bool, is_first: bool = False) -> None:
        """`seen` is turned as this board is. A change must come twice, unless it `is_final`."""
        hidden = squares_where(seen.hidden > HIDDEN)
        clear = self._clear_of_hands(seen, frame.t, is_final) - hidden
        self._follow(seen.grid, frame, bool(hidden))
        if not (is_first or is_legible(seen)):
            self.pending = {}
            return
        chances = self._chances(seen, hidden)
        best, sureness = decoded(chances)
        fresh, sure = [PIECES[piece] for piece in best], squares_where(sureness >= SURE)
        now = Glance(self.grid_in(frame.size), frame.picture)
        touched = self._touched(now, clear, fresh)

        other = {square for square in ALL if fresh[square] != self.read[square]}
        believed = (
            other if is_first else sure & clear | self._believed(other, chances, clear, touched)
        )
        news = {square: fresh[square] for square in other & believed}
        outdated = self._outdated(news, touched)
        news |= {square: fresh[square] for square in outdated}
        settled = set(news) if is_final else self._lasting(news, sure, frame.t)
        self.pending = {
            each: self.pending.get(each, frame.t) for each in news.items() if each[0] not in settled
        }
        if any(fresh[square] == MONUMENT for square in settled):
            settled |= {square for square in ALL if self.read[square] == MONUMENT}
        for square in settled:
            self.read[square] = fresh[square]
        self.mends = {at: piece for at, piece in self.mends.items() if at not in outdated & settled}
        self._uncertain |= (other | settled) - sure
        self._uncertain -= sure - hidden
        self._clear |= dict.fromkeys(clear - (news.keys() - settled), now)

    def _clear_of_hands(self, seen: Seen, t: float, is_final: bool) -> set[int]:
        """Beside a hand, fingers pass for pieces. What stays covered for long is no hand."""
        self._covered_t = {
            at: self._covered_t.get(at, t) for at in squares_where(seen.hidden > HINT)
        }
        hand = {
            at for at, since in self._covered_t.items() if t - since <= (0 if is_final else HAND_S)
        }
        return {square for square in ALL if square not in hand and not AROUND[square] & hand}

    def _follow(self, grid: Grid, frame: Frame, has_hand: bool) -> None:
        is_near = self._placed and self.grid_in(frame.size).offset_of(grid) < NEAR
        if not (is_near and (has_hand or self.stays(frame))):
            self.corners, self._clear = fractions(grid, frame.size), {}
            self._placed = self.glance(frame)

    def _chances(self, seen: Seen, hidden: Squares) -> Floats:
        """A covered square keeps what it held, and a mend settles where the monument is not."""
        chances = seen.chances.reshape(len(ALL), -1).copy()
        for square in ALL:
            if square in hidden:
                chances[square] = np.equal(PIECES, self.read[square])
            is_barred = MONUMENT in self.mends.values() or (
                square in self.mends and self.read[square] == MONUMENT
            )
            if is_barred and self.mends.get(square) != MONUMENT and square not in hidden:
                chances[square, TOWER] = 0
        return chances

    def _touched(self, now: Glance, clear: set[int], fresh: list[str]) -> set[int]:
        changed = {glance: now.changed_since(glance) for glance in set(self._clear.values())}
        known = clear & self._clear.keys()
        touched = {square for square in known if square in changed[self._clear[square]]}
        stirred = {square for square in touched if fresh[square] == self.read[square]}
        return touched - stirred if len(stirred) > STIRRED else touched

    def _believed(
        self, doubtful: set[int], chances: Floats, clear: set[int], touched: set[int]
    ) -> set[int]:
        """Where the pixels have changed too, or cannot be compared and the old piece is gone."""
        unknown = clear - self._clear.keys()
        gone = {at for at in unknown if chances[at, PIECES.index(self.read[at])] < GONE}
        standing = {at for at in ALL if self.read[at] in BUILDINGS} - self._uncertain
        return doubtful & (touched | gone) - standing  # in play, buildings stay

    def _lasting(self, news: dict[int, str], sure: Squares, t: float) -> set[int]:
        """What changed together is believed together."""
        again = {at: since for (at, piece), since in self.pending.items() if news.get(at) == piece}
        is_beyond_doubt = again.keys() == news.keys() <= sure
        has_lasted = t - min(again.values(), default=t) >= DOUBT_S
        return set(again) if is_beyond_doubt or has_lasted else set()

    def _outdated(self, news: dict[int, str], touched: set[int]) -> set[int]:
        """The mends whose squares have really changed, though the camera may read them alike."""
        tall = {at for at, piece in news.items() if {piece, self.read[at]} & {*BUILDINGS}}

        def is_outdated(square: int) -> bool:
            if square not in news:
                return square in touched and not AROUND[square] & tall  # it may lean over
            is_unchanged = square in self._clear and square not in touched
            return news[square] != self.mends[square] and not is_unchanged

        return set(filter(is_outdated, self.mends))
