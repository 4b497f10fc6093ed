"""What the daemon learns by itself, on made-up looks at a set whose kinds the nets cannot tell."""

import chess
import numpy as np
import pytest

from edge.capture.source import Frame
from edge.events import GameStarted
from edge.games.chess.learning import Shelf
from edge.games.chess.orientation import Facing
from edge.games.chess.reading import SIDES, SYMBOLS, Reading, Sight
from edge.games.chess.scorer import Scorer
from edge.games.chess.search import Line
from edge.games.chess.student import Student
from edge.games.chess.study import Study, Verdicts
from edge.games.chess.tracker import Tracker
from edge.state import GameState

STILL = np.zeros((8, 8), bool)


def study_of(contents):
    sides = SIDES[contents.reshape(8, 8)[::-1]]
    chances = (sides[..., None] == SIDES) + 1e-4
    glance = Reading(chances / chances.sum(axis=2, keepdims=True), np.zeros((8, 8)), chances)
    cells = np.flatnonzero(sides)
    traits = np.eye(len(cells))
    verdicts = 9 * np.eye(3)[sides.ravel()[cells]], np.zeros((len(cells), 6))
    return Study(glance, cells, *(Verdicts(each, traits) for each in verdicts), np.zeros(13))


def shelf_after_a_move(facing=Facing.AS_READ, part=1):
    started = GameStarted("game", chess.STARTING_FEN, "standard", "standard")
    scorer = Scorer.taking_up(GameState(started, started.fen, part), False, None)
    start, student = scorer.record.told, Student(None, Shelf())
    scorer.tracker, study = Tracker([Line.at(start, 0, facing)]), study_of(start.contents)
    student.examiner.study = lambda *_: study
    look = Sight(STILL, STILL, study.glance), None, Frame(0, np.zeros((1, 1, 3))), scorer
    student.watch(*look)
    scorer.record.take_up(start.after(chess.Move.from_uci("e2e4")), part, 1)
    student.watch(*look)
    return student.take_news()


@pytest.mark.parametrize(
    ("facing", "far_rank"), [(Facing.AS_READ, "rnbqkbnr"), (Facing.REVERSED, "rnbkqbnr")]
)
def test_kings_and_queens_are_learned_whichever_colour_moves_first(facing, far_rank):
    (known,) = shelf_after_a_move(facing).sets
    assert "".join(SYMBOLS[each] for each in known.symbols[:8]) == far_rank


def test_a_position_that_was_set_teaches_nothing_after_a_restart():
    assert shelf_after_a_move(part=2) is None
