"""The figures for real recordings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import cv2
import numpy as np
from tqdm import tqdm

from edge.capture.recording import open_recording
from edge.capture.source import Frame
from edge.games.chess.annotate import annotated
from edge.games.chess.calibration import corners_of
from edge.games.chess.photo import PhotoReader
from tools.dataset import Example
from tools.evaluate.scoring import Score, record, score
from tools.evaluate.tables import percent, print_table

HARDEST = "bgu-tournament"


@dataclass(frozen=True)
class Result:
    score: Score
    delays: list[float]  # of videos
    prompt: list[bool]  # of stills: published by the still that first shows it


def _kept(game: Example, thinned: bool) -> list[int]:
    count = len(game.label["frame_plies"])
    return [at for at in range(count) if not (thinned and at % 3 == 2 and at < count - 1)]


def _frames(game: Example, thinned: bool) -> Iterator[Frame]:
    frames = iter(open_recording(game.path, game.label.get("fps")))
    if not thinned:
        return frames
    kept = _kept(game, thinned)
    return (Frame(kept.index(at), frame.picture) for at, frame in enumerate(frames) if at in kept)


def _evaluate(game: Example, thinned: bool, failures: Path) -> Result:
    label, true = game.label, game.label["moves"]
    on_stills = "frame_plies" in label
    stops = (
        [label["frame_plies"][at] for at in _kept(game, thinned)]
        if on_stills
        else list(range(len(true) + 1))
    )
    entries = record(_frames(game, thinned), label.get("start_fen"))
    result = score(entries, label.get("start_fen", chess.STARTING_FEN), true, stops)
    shown = [int(np.searchsorted(stops, ply + 1)) for ply in range(len(true))]
    due = shown if on_stills else label.get("settled_s", [])
    late = [result.first_told.get(ply, np.inf) - t for ply, t in enumerate(due)]
    if not result.perfect:
        at = result.right
        told, played = result.moves[at : at + 3], true[at : at + 3]
        tqdm.write(f"{game.setup}/{game.path.name}: after {at} plies, {told} for {played}")
        _draw_failure(game, thinned, due[at] if at < len(due) else np.inf, at, failures)
    return Result(result, [] if on_stills else late, [each <= 0 for each in late if on_stills])


def _draw_failure(game: Example, thinned: bool, t: float, ply: int, folder: Path) -> None:
    """The frame that shows the first missed move, with that move's squares ringed."""
    for frame in _frames(game, thinned):
        if frame.t >= t:
            break
    missed = [chess.Move.from_uci(uci) for uci in game.label["moves"][ply : ply + 1]]
    squares = [square for move in missed for square in (move.from_square, move.to_square)]
    corners = corners_of(game.grid(frame.picture), frame.size)
    picture = annotated(PhotoReader(corners).read(frame.picture), squares)
    cv2.imwrite(str(folder / f"{game.setup}-{game.path.stem}.png"), picture)


def evaluate_games(games: Sequence[Example], thinned: bool, failures: Path) -> None:
    """`thinned` removes stills 2, 5, 8 and so on, but never the last."""
    games = [game for game in games if "moves_after_illegal" not in game.label]
    if thinned:
        games = [game for game in games if "frame_plies" in game.label and game.setup != HARDEST]
    groups: dict[str, list[Result]] = defaultdict(list)
    for game in tqdm(games, desc="games", disable=None, leave=False):
        groups[game.setup].append(_evaluate(game, thinned, failures))
    others = [result for setup, results in groups.items() if setup != HARDEST for result in results]
    everything = others + groups.get(HARDEST, [])
    groups |= {f"all but {HARDEST}": others, "all": everything}
    print_table({name: _row(results) for name, results in groups.items()})


def _row(results: Sequence[Result]) -> dict[str, object]:
    def total(name: str) -> int:
        return sum(getattr(result.score, name) for result in results)

    delays = [delay for result in results for delay in result.delays]
    prompt = [each for result in results for each in result.prompt]
    return {
        "games perfect": f"{total('perfect')}/{len(results)}",
        "plies right": percent(total("right"), total("plies")),
        "withdrawn": f"{total('withdrawn')}/{total('published')}",
        "told by first still": percent(sum(prompt), len(prompt)),
        "median delay s": f"{np.median(delays):.2f}" if delays else "-",
    }
