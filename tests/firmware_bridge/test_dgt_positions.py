import random

import chess
import pytest

from firmware_bridge.dgt import is_shutdown, result_position
from firmware_bridge.dgt.positions import placement, steps
from tests.firmware_bridge.dgt_client import RESULTS, SHUTDOWNS
from tests.firmware_bridge.support import after, positions, random_game


def passed_through(source, target):
    board, fens = placement(source), []
    for step in steps(board.copy(), placement(target)):
        board.set_piece_at(*step)
        fens.append(board.board_fen())
    assert board == placement(target)
    return set(fens[:-1])


def one_move_away(board):
    for move in list(board.legal_moves):
        board.push(move)
        yield board.board_fen()
        board.pop()


@pytest.mark.parametrize(
    ("fen", "san", "expected"),
    [
        ("4k3/8/8/3p4/4P3/8/8/4K3 w - -", "exd5", "e4 Pd5"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", "e5 d5 Pd6"),
        ("r3k3/8/8/8/8/8/8/4K3 b q -", "O-O-O", "e8 a8 kc8 rd8"),
        ("4k3/8/8/8/8/8/8/5KR1 w G -", "O-O", "f1 g1 Kg1 Rf1"),
        ("4k3/8/8/8/8/8/8/6KR w H -", "O-O", "h1 Rf1"),
        ("1r2k3/P7/8/8/8/8/8/4K3 w - -", "axb8=N", "a7 Nb8"),
    ],
)
def test_the_order_of_a_move(fen, san, expected):
    board = chess.Board(fen, chess960=True)
    source = placement(board)
    board.push_san(san)
    way = steps(source, placement(board))
    assert " ".join(f"{piece or ''}{chess.square_name(at)}" for at, piece in way) == expected


@pytest.mark.parametrize("seed", range(4))
def test_no_jump_passes_through_a_legal_move(seed):
    rng = random.Random(seed)
    game = list(positions(random_game(seed, 100, chess.Board.from_chess960_pos(seed * 160))))
    for index, source in enumerate(game):
        legal = set(one_move_away(source))
        for target in [*game[max(0, index - 2) : index + 4], rng.choice(game), game[0]]:
            assert not passed_through(source, target) & legal


def test_a_new_game_follows_bare_kings():
    for square in chess.SquareSet(chess.BB_RANK_1 | chess.BB_RANK_2):
        source = chess.Board("4k3/8/8/8/8/8/8/8 w - -")
        source.set_piece_at(square, chess.Piece(chess.KING, chess.WHITE))
        assert not passed_through(source, chess.Board()) & set(one_move_away(source))


def test_a_jump_that_would_look_like_a_capture():
    source = chess.Board("4k3/8/8/4p3/8/5N2/8/4K3 w - -")
    target = chess.BaseBoard("4k3/8/8/4N3/4p3/8/8/4K3")
    assert not passed_through(source, target) & set(one_move_away(source))


@pytest.mark.parametrize("fen", sorted(SHUTDOWNS))
def test_no_way_leads_through_a_shutdown(fen):
    assert is_shutdown(chess.Board(fen))
    neighbours = [chess.BaseBoard(), chess.BaseBoard.empty()]
    for square, symbol in [(chess.A4, "k"), (chess.B4, "k"), (chess.H5, "Q")]:
        neighbours.append(chess.BaseBoard(fen))
        neighbours[-1].set_piece_at(square, chess.Piece.from_symbol(symbol))
    for source in neighbours:
        assert not is_shutdown(source)
        for target in neighbours:
            assert not passed_through(source, target) & SHUTDOWNS


@pytest.mark.parametrize("result", ["1-0", "0-1", "1/2-1/2"])
def test_the_kings_signal_a_result(result):
    board = after("e4 e5 d4 d5 a4 h5 Ke2 Ke7 Ke3 Kd6")
    signal = result_position(board, result)
    ranks = signal.board_fen().split("/")
    assert RESULTS["/".join(ranks[3:5])] == result and signal.kings.bit_count() == 2
    assert ranks[0] == "rnbq1bnr"
    assert not passed_through(board, signal) & set(one_move_away(board))


def test_an_open_game_has_no_signal():
    with pytest.raises(ValueError, match="not '\\*'"):
        result_position(chess.Board(), "*")
