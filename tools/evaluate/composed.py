"""The composed benchmark: seeded games at 30 frames/s with situations and human timing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from multiprocessing import Pool

import chess
import numpy as np
from tqdm import tqdm

from edge import events
from edge.capture.recording import open_recording
from edge.capture.source import Frame
from edge.events import Entry
from tools.dataset import DATA, Example, examples
from tools.evaluate.scoring import lines_told, record, score
from tools.evaluate.tables import percent, print_table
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


@cache
def _real_games() -> list[Example]:
    """Those with one still for each ply, from a fixed camera, and no arms of their own."""
    return [
        game
        for game in examples(DATA / "dev" / "chess-games")
        if game.label.get("frame_plies") == list(range(len(game.label["moves"]) + 1))
        and game.label["camera"] == "fixed"
    ]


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
        kind, game = "real stills", _real_games()[seed // REAL_EVERY % len(_real_games())]
        sitting, stills = _real_sitting(rng, game)
    else:
        kind, stills = "rendered", rendered_stills(random_studio(rng))
        sitting = Sitting(rng, chess.Board())
        sitting.improvise(0 if idle else plies)
    if idle:
        sitting = Sitting(rng, sitting.players.board.root())
        sitting.idle(IDLE_S)
    return kind, sitting.players, compose(rng, stage(), sitting.players.script, stills)


@dataclass
class Tally:
    games: int = 0
    perfect: int = 0
    plies: int = 0
    right: int = 0
    published: int = 0
    withdrawn: int = 0
    wrongly_confirmed: int = 0
    in_view: int = 0
    confirmed_in_time: int = 0
    seconds: float = 0
    delays: list[float] = field(default_factory=list)
    confirm_delays: list[float] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        vars(self).update({name: mine + vars(other)[name] for name, mine in vars(self).items()})


def tally(players: Players, entries: list[Entry]) -> Tally:
    true, played = players.moves, players.played
    unseen = {
        len(move.line)
        for move, after in zip(played, played[1:], strict=False)
        if move.left_t is None is after.left_t
    }
    result = score(entries, true, [ply for ply in range(len(true) + 1) if ply not in unseen])
    total = Tally(1, result.perfect, len(true), result.right, result.published, result.withdrawn)
    total.seconds = players.script.t
    # A line is known by its length and its moves in any order, since a gap may hide the order.
    told: dict[tuple[str, ...], list[float]] = {}
    confirmed: dict[tuple[str, ...], list[float]] = {}
    real, wrong, done = {tuple(sorted(move.line)) for move in played}, set(), 0
    for entry, before, after in lines_told(entries):
        for ply in range(1, len(after) + 1):
            if after[:ply] != before[:ply]:
                told.setdefault(tuple(sorted(after[:ply])), []).append(entry.t)
                done = min(done, ply - 1)
        if isinstance(entry.event, events.Confirmed):
            for ply in range(done + 1, entry.event.ply + 1):
                line = tuple(sorted(after[:ply]))
                confirmed.setdefault(line, []).append(entry.t)
                if (
                    line not in real
                    and ply not in unseen
                    and not any(after[: len(w)] == w for w in wrong)
                ):
                    wrong.add(after[:ply])
            done = entry.event.ply
    total.wrongly_confirmed = len(wrong)
    for move, reply in zip(played, [*played[1:], None], strict=True):
        if move.left_t is not None:
            line, early = tuple(sorted(move.line)), move.left_t - 1.5
            told_t, sure_t = (
                min((t for t in times.get(line, []) if t > early), default=np.inf)
                for times in (told, confirmed)
            )
            total.in_view += 1
            total.delays.append(told_t - move.left_t)
            total.confirm_delays.append(sure_t - move.left_t)
            total.confirmed_in_time += sure_t < (
                reply.left_t or move.left_t + 2 if reply else np.inf
            )
    return total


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
