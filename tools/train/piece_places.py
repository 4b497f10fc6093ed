"""Counts where each kind of piece stands in games between weakened Stockfishes."""

import json
from collections.abc import Iterator

import chess
import chess.engine
import numpy as np
from numpy.random import Generator
from tqdm import trange

from edge.games.chess.odds import PLACES, STAGES
from edge.games.chess.reading import WHITE, contents_of

GAMES, PLIES = 400, 130


def _game(rng: Generator, engine: chess.engine.SimpleEngine) -> Iterator[chess.Board]:
    board = chess.Board()
    while not board.is_game_over() and board.ply() < PLIES:
        yield board
        lines = engine.analyse(board, chess.engine.Limit(depth=2), multipv=3)
        scores = np.array([line["score"].relative.score(mate_score=2000) for line in lines])
        board.push(lines[int((scores + rng.gumbel(0, 25, len(lines))).argmax())]["pv"][0])


def main() -> None:
    rng, counts = np.random.default_rng(0), np.zeros((len(STAGES), 64, 13))
    with chess.engine.SimpleEngine.popen_uci("stockfish") as engine:
        for _ in trange(GAMES, desc="games", disable=None):
            for board in _game(rng, engine):
                stage = np.abs(np.subtract(STAGES, board.occupied.bit_count())).argmin()
                for side in (board, board.mirror()):
                    counts[stage, np.arange(64), contents_of(side)] += 1
    kinds = counts[..., WHITE] + 3
    percents = (100 * kinds / kinds.sum(axis=2, keepdims=True)).round().astype(int)
    PLACES.write_text(json.dumps(percents.tolist(), separators=(",", ":")) + "\n")


main()
