"""Properties of the tracker, on made-up readings."""

import chess
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from edge import events
from edge.events import Entry
from edge.games.chess.pgn import Scoresheet
from edge.games.chess.positions import faults
from edge.games.chess.reading import SYMBOLS, Reading, Sight, contents_of
from edge.games.chess.table import Table
from tests.support import main_line, of_type, only_game, recorded_games
from tools.render.chess_scene import random_move

SEEDED = settings(
    derandomize=True, deadline=None, max_examples=15, database=None, phases=[Phase.generate]
)
STILL = np.zeros((8, 8), bool)
LOOKS = np.random.default_rng(0).normal(0, 1, (len(SYMBOLS), 25, 3))


class Feed:
    """Feeds a table, and checks at each step that its events fold to the game it holds."""

    def __init__(self):
        self.table, self.sheet, self.entries, self.t = Table("test-{}".format), Scoresheet(), [], 0

    def show(self, contents, hidden=STILL, sureness=1000, seconds=1, final=False, reached=STILL):
        grid = np.reshape(contents, (8, 8))[::-1]
        odds = 1 + sureness * np.eye(len(SYMBOLS))[grid]
        reading = Reading(odds / odds.sum(axis=-1, keepdims=True), 1.0 * hidden, LOOKS[grid])
        self.t += seconds
        seen = list(self.table.see(self.t, Sight(STILL, reached, reading), final))
        for event in seen + (self.table.finish() if final else []):
            self.entries.append(Entry("test", len(self.entries) + 1, self.t, event))
            self.sheet.add(self.entries[-1])
            self.check(event)
        scorer = self.table.scorer
        if scorer and scorer.record.told.is_recordable and scorer.record.plies:
            assert self.folded().fen() == scorer.record.last.board.fen()

    def check(self, event):
        if isinstance(event, events.Move | events.Revision | events.PositionSet):
            assert self.folded().fen() == event.fen
        if isinstance(event, events.Move):
            assert event.ply == len(self.sheet.parts[-1].plies)
        if isinstance(event, events.Confirmed):
            assert 0 < event.ply <= len(self.sheet.parts[-1].plies)

    def folded(self):
        part = self.sheet.parts[-1]
        board = chess.Board(part.fen, chess960=part.started.variant == "chess960")
        assert not faults(board)
        for uci in part.moves:
            board.push_uci(uci)
        return board

    def play(self, board, moves):
        for move in moves:
            board.push_san(move)
            self.show(contents_of(board))


@SEEDED
@given(st.integers(0, 10**6))
def test_any_game_seen_clearly_is_recorded(seed):
    rng, feed, board = np.random.default_rng(seed), Feed(), chess.Board()
    feed.show(contents_of(board))
    while board.ply() < 120 and any(board.legal_moves):
        board.push(random_move(rng, board))
        feed.show(contents_of(board))
    feed.show(contents_of(board), final=True)
    assert main_line(only_game(feed.entries)) == [move.uci() for move in board.move_stack]
    assert not of_type(feed.entries, events.Revision)


ACTS = ["move"] * 5 + ["unseen", "undo", "shift", "remove", "add", "noise", "cover", "reset"]


@settings(SEEDED, max_examples=80)
@given(st.lists(st.sampled_from(ACTS), min_size=5, max_size=40), st.integers(0, 10**6))
def test_whatever_it_sees_it_stays_sound_and_records_the_next_game(acts, seed):
    rng, feed, board = np.random.default_rng(seed), Feed(), chess.Board()
    for act in ["cover", *acts]:
        square = int(rng.integers(64))
        if act in ("move", "unseen"):
            for _ in range(1 if act == "move" else rng.integers(2, 12)):
                if any(board.legal_moves):
                    board.push(random_move(rng, board))
        elif act == "undo" and board.move_stack:
            board.pop()
        elif act in ("shift", "remove") and board.occupied:
            piece = board.remove_piece_at(int(rng.choice(list(board.piece_map()))))
            board.set_piece_at(square, piece if act == "shift" else None)
        elif act == "add":
            board.set_piece_at(square, chess.Piece.from_symbol(rng.choice(list(SYMBOLS[1:]))))
        elif act == "reset":
            board.reset()
        contents = rng.integers(13, size=64) if act == "noise" else contents_of(board)
        hidden = rng.random((8, 8)) < rng.random() * (act == "cover")
        feed.show(contents, hidden, rng.choice([10, 1000, 1000]), rng.choice([0.1, 1, 5]))
    board.reset()
    feed.show(contents_of(board))
    feed.play(board, ["d4", "Nf6", "c4", "e6"])
    feed.show(contents_of(board), final=True)
    assert main_line(recorded_games(feed.entries)[-1])[-4:] == ["d2d4", "g8f6", "c2c4", "e7e6"]


def test_a_later_move_corrects_an_early_misreading():
    feed, board, misread = Feed(), chess.Board(), chess.Board()
    feed.show(contents_of(board))
    misread.push_san("e3")
    feed.show(contents_of(misread), sureness=200)
    board.push_san("e4")
    feed.play(board, ["d5", "exd5"])
    feed.show(contents_of(board), final=True)
    assert of_type(feed.entries, events.Move)[0].uci == "e2e3"
    assert of_type(feed.entries, events.Correction)
    assert main_line(only_game(feed.entries)) == ["e2e4", "d7d5", "e4d5"]


def test_a_piece_that_is_held_over_an_edge_square_has_not_moved_yet():
    feed, board, edge = Feed(), chess.Board(), STILL.copy()
    feed.show(contents_of(board))
    edge[5, 7] = True  # h3
    board.push_san("Nh3")
    feed.show(contents_of(board), hidden=0.05 * edge, reached=edge)
    assert not of_type(feed.entries, events.Move)
    feed.show(contents_of(board), seconds=0.2)
    assert [move.san for move in of_type(feed.entries, events.Move)] == ["Nh3"]


@pytest.mark.parametrize("sureness", [3, 5, 8, 12])
def test_a_doubtful_move_is_not_told_while_the_hand_is_back(sureness):
    feed, board, hand = Feed(), chess.Board(), STILL.copy()
    feed.show(contents_of(board))
    board.push_san("Nf3")
    feed.show(contents_of(board), sureness=sureness, seconds=0.2)
    told, hand[4, 5] = of_type(feed.entries, events.Move), True  # f4
    feed.show(contents_of(board), hidden=hand, seconds=0.2)
    assert of_type(feed.entries, events.Move) == told


OPENING = ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "d3", "d6", "Nc3", "Nf6"]


def opened():
    feed, board = Feed(), chess.Board()
    feed.show(contents_of(board))
    feed.play(board, OPENING)
    return feed, board


def uci(board):
    return [move.uci() for move in board.move_stack]


@pytest.mark.parametrize("plies", [1, 2, 3, 5])
def test_moves_taken_back_one_at_a_time(plies):
    feed, board = opened()
    for _ in range(plies):
        board.pop()
        feed.show(contents_of(board))
    feed.play(board, ["a3", "a6"][:: 1 if board.turn else -1])
    feed.show(contents_of(board), final=True)
    assert main_line(only_game(feed.entries)) == uci(board)


@settings(SEEDED, max_examples=30)
@given(st.integers(0, 10**6))
def test_putting_the_pieces_back_in_any_order_adds_no_moves(seed):
    rng, (feed, board) = np.random.default_rng(seed), opened()
    feed.play(board, ["Bg5", "h6", "Bxf6", "Qxf6", "Nd5", "Qg6", "Qe2", "Bg4"])
    contents, home = contents_of(board), contents_of(chess.Board())
    feed.show(contents, seconds=8)
    while len(gaps := np.flatnonzero((contents == 0) & (home > 0))):
        gap = rng.choice(gaps)
        strays = np.flatnonzero((contents == home[gap]) & (contents != home))
        contents[strays[:1]], contents[gap] = 0, home[gap]
        feed.show(contents)
    rematch = chess.Board()
    feed.play(rematch, ["d4", "d5"])
    feed.show(contents_of(rematch), final=True)
    games = recorded_games(feed.entries)
    assert list(map(main_line, games)) == [uci(board), uci(rematch)]
    assert "Illegal" not in str(games[0])


def test_a_rematch_that_is_never_seen_set_up():
    (feed, board), rematch = opened(), chess.Board()
    feed.play(rematch, ["d4", "d5", "c4", "e6"])
    feed.show(contents_of(rematch), final=True)
    assert list(map(main_line, recorded_games(feed.entries))) == [uci(board), uci(rematch)]


def test_castling_without_the_right_is_one_illegal_move():
    feed, board = opened()
    feed.play(board, ["Ke2", "a6", "Ke1", "a5"])
    played, board.castling_rights = uci(board), chess.BB_CORNERS
    board.clear_stack()
    feed.play(board, ["O-O", "h6", "h3"])
    feed.show(contents_of(board), final=True)
    (illegal,) = of_type(feed.entries, events.IllegalPosition)
    assert illegal.reason == "White may not castle here"
    assert list(map(main_line, recorded_games(feed.entries))) == [played, ["h7h6", "h2h3"]]


def test_a_start_that_had_to_be_read_afresh_is_not_called_standard():
    feed, board = Feed(), chess.Board()
    feed.show(contents_of(board), hidden=np.indices((8, 8))[0] // 2 == 1)
    board = chess.Board("r4rk1/pp2bppp/2nqbn2/3p4/3P4/2NQBN2/PP2BPPP/R4RK1 w - - 0 1")
    for _ in range(3):
        feed.show(contents_of(board))
    feed.play(board, ["h3", "h6", "a3"])
    (started,) = of_type(feed.entries, events.GameStarted)
    assert (started.start, started.fen.split("/")[0]) == ("camera", "r4rk1")
