"""The composed benchmark: seeded games at 30 frames/s with situations and human timing."""

from collections.abc import Iterator
from functools import cache
from multiprocessing import Pool

import chess
import numpy as np
from tqdm import tqdm

from edge.capture.recording import open_recording
from edge.capture.source import Frame
from tools.dataset import Example, real_games
from tools.evaluate.scoring import record
from tools.evaluate.tables import percent, print_table
from tools.evaluate.tally import Tally, tally
from tools.render.camera import aimed
from tools.render.compose import Stills, compose, real_stills, rendered_stills
from tools.render.film import Studio
from tools.render.players import Players
from tools.render.situations import Sitting
from tools.render.stage import Stage

SIZE = (640, 480)
PLIES = 56
REAL_EVERY = 5  # every fifth seed uses real stills
IDLE_S = 300


@cache
def stage() -> Stage:
    return Stage(SIZE)


def random_studio(rng: np.random.Generator) -> Studio:
    """A camera from 35 degrees to overhead, square on to the board or at any angle."""
    azimuth = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1 if rng.random() < 0.75 else 1)
    elevation, distance = np.radians(rng.uniform(35, 89.9)), rng.uniform(12, 24)
    return Studio(
        rng, stage(), aimed(SIZE, azimuth, elevation, distance, fill=rng.uniform(0.7, 0.88))
    )


def _real_sitting(rng: np.random.Generator, game: Example) -> tuple[Sitting, Stills]:
    start = game.label.get("start_fen", chess.STARTING_FEN)
    board, moves = chess.Board(start), [chess.Move.from_uci(uci) for uci in game.label["moves"]]
    pictures = {}
    for frame, move in zip(open_recording(game.path), [*moves, chess.Move.null()], strict=True):
        pictures[board.board_fen()] = frame.picture
        board.push(move)
    sitting = Sitting(rng, chess.Board(start))
    sitting.replay(moves)
    return sitting, real_stills(pictures, game.grid(frame.picture).homography)


def composed_game(
    seed: int, idle: bool = False, plies: int = PLIES
) -> tuple[str, Players, Iterator[Frame]]:
    rng = np.random.default_rng([seed, 30])
    if seed % REAL_EVERY == REAL_EVERY - 1:
        kind, game = "real stills", real_games()[seed // REAL_EVERY % len(real_games())]
        sitting, stills = _real_sitting(rng, game)
    else:
        kind, stills = "rendered", rendered_stills(random_studio(rng))
        sitting = Sitting(rng, chess.Board())
        sitting.improvise(0 if idle else plies)
    if idle:
        sitting = Sitting(rng, sitting.players.board.root())
        sitting.idle(IDLE_S)
    return kind, sitting.players, compose(rng, stage(), sitting.players.script, stills)


def _run(job: tuple[int, bool]) -> tuple[int, str, Tally]:
    kind, players, frames = composed_game(*job)
    return job[0], kind, tally(players, record(frames, players.board.root().fen()))


def evaluate_composed(seeds: range, idle: bool, jobs: int) -> None:
    totals = {kind: Tally() for kind in ("rendered", "real stills", "all")}
    with Pool(jobs) as pool:
        results = pool.imap_unordered(_run, [(seed, idle) for seed in seeds])
        for seed, kind, result in tqdm(results, total=len(seeds), disable=None):
            totals[kind].add(result)
            totals["all"].add(result)
            if not result.perfect or result.wrongly_confirmed:
                wrong = f"{result.wrongly_confirmed} wrongly confirmed"
                tqdm.write(f"seed {seed} ({kind}): {result.right}/{result.plies} plies, {wrong}")
    print_table({kind: _row(total) for kind, total in totals.items() if total.games})


def _row(total: Tally) -> dict[str, object]:
    def quantile(values: list[float], share: float) -> str:
        return f"{np.quantile(values, share, method='higher'):.2f}" if values else "-"

    return {
        "minutes": round(total.seconds / 60),
        "perfect": f"{total.perfect}/{total.games}",
        "plies right": percent(total.right, total.plies),
        "withdrawn": f"{total.withdrawn}/{total.published}",
        "delay s": quantile(total.delays, 0.5),
        "90%": quantile(total.delays, 0.9),
        "wrongly confirmed": total.wrongly_confirmed,
        "confirmed before reply": percent(total.confirmed_in_time, total.in_view),
        "after s": quantile(total.confirm_delays, 0.5),
    }
