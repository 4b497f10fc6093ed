"""The soft prior, on made-up readings."""

from itertools import product

import chess
import numpy as np
import pytest

from edge.games.chess import odds
from edge.games.chess.decoding import board_of, decode
from edge.games.chess.reading import SYMBOLS, Reading, contents_of

ITALIAN = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R"


def seen(fen, sure=0.99, **doubts):
    """`e1={"Q": 0.7}` gives that share of a square's chance to another symbol."""
    contents = contents_of(chess.BaseBoard(fen))
    chances = np.eye(13)[contents] * sure + (1 - sure) / 13
    for name, rivals in doubts.items():
        row = chances[chess.parse_square(name)]
        row *= 1 - sum(rivals.values())
        row[[SYMBOLS.index(symbol) for symbol in rivals]] += list(rivals.values())
    chances = chances.reshape(8, 8, 13)[::-1]
    return Reading(chances, np.zeros((8, 8)), chances)


def placement(reading, **options):
    return board_of(decode(reading, **options)[0]).board_fen()


@pytest.mark.parametrize(
    "doubt",
    [{"e1": {"Q": 0.8}}, {"a1": {"P": 0.9}}, {"h7": {"b": 0.8}}, {"c3": {"P": 0.7}}],
    ids=["no king", "pawn on an end rank", "third bishop", "ninth pawn"],
)
def test_the_rules_mend_a_doubtful_piece(doubt):
    assert placement(seen(ITALIAN, **doubt)) == ITALIAN


@pytest.mark.parametrize(
    "fen",
    [
        "Q7/6Q1/4Q3/7Q/1Q6/3Q4/5Q2/2Q5",
        "8/8/8/3N4/8/8/8/8",
        "8/pppppppp/8/8/8/8/PPPPPPPP/8",
        "P3k3/8/8/8/8/8/8/3KK2p",
        "nqbrkrnb/pppppppp/8/8/8/8/PPPPPPPP/NQBRKRNB",
        "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR",
        "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP",
        "/".join(["PPPPPPPP"] * 8),
        "8/8/8/8/8/8/8/8",
    ],
)
def test_a_puzzle_reads_as_it_stands(fen):
    assert placement(seen(fen)) == fen


def test_a_game_has_both_kings_where_a_puzzle_need_not():
    reading = seen("4k3/8/8/8/8/8/8/4Q3", sure=0.999)
    assert placement(reading) == "4k3/8/8/8/8/8/8/4Q3"
    assert placement(reading, from_game=True) == "4k3/8/8/8/8/8/8/4K3"


def test_two_pieces_that_could_be_exchanged_are_both_in_doubt():
    fen = "4k3/8/8/2N2B2/8/8/8/4K3"
    _, confidences = decode(seen(fen, c5={"B": 0.5}, f5={"N": 0.5}))
    assert np.flatnonzero(confidences < 0.9).tolist() == [chess.C5, chess.F5]


@pytest.mark.parametrize("seed", range(5))
def test_the_tally_agrees_with_trying_every_arrangement(seed):
    rng = np.random.default_rng(seed)
    squares, weights = rng.choice(64, 4, replace=False), rng.dirichlet([0.3] * 6, 4) + 1e-4
    totals, best = np.zeros((4, 6)), (0, ())
    is_light = [bool(chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES) for square in squares]
    for kinds in product(range(6), repeat=4):
        tally = [6 if k == 2 and light else k for k, light in zip(kinds, is_light, strict=True)]
        extra = (np.bincount(tally, minlength=7) - odds._IN_A_SET).clip(0)
        weight = weights[range(4), kinds].prod() * np.prod(np.power(odds._ONE_MORE, extra))
        weight *= 1 if 5 in kinds else 0.01
        totals[range(4), kinds] += weight
        best = max(best, (weight, kinds))
    army = odds._Army(squares, 0.01)
    assert tuple(army.likeliest(weights)) == best[1]
    assert army.chances(weights)[0] == pytest.approx(totals / totals.sum(axis=1, keepdims=True))
