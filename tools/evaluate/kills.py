"""Kills the real daemon at random moments of games that go on over a live stream meanwhile."""

import io
import json
import random
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, pairwise
from pathlib import Path

import chess.pgn

from edge.arrays import Picture
from edge.capture.recording import open_recording
from edge.games.chess.pgn import Scoresheet
from edge.journal import Journal
from edge.storage import DataDir
from tools.dataset import real_games
from tools.evaluate.processes import Running, until
from tools.evaluate.scoring import withdrawn
from tools.evaluate.stream import MjpegServer
from tools.evaluate.tables import print_table

PLY_S, PATIENCE_S = 0.9, 20  # a move behind other pieces is told only after later ones
MOST_UNSEEN = 2  # plies; the order of more cannot always be known


def killed_game(
    stills: Sequence[Picture],
    true: Sequence[str],
    root: Path,
    rng: random.Random,
    most_unseen: int = MOST_UNSEEN,
) -> Counter[str]:
    """Counts the kills, and everything that went wrong."""
    folder, counts, shown = DataDir(root), Counter(games=1, plies=len(true)), 0
    with MjpegServer() as camera:
        camera.show(stills[0])
        with Running("run", "--source", camera.url, "--data-dir", root, "--web", "off") as daemon:
            daemon.expect("game_started")
            move_t, kill_t = time.monotonic(), time.monotonic() + rng.uniform(0, 3)
            while shown < len(true):
                is_behind = shown - _plies_told(daemon) >= most_unseen
                if time.monotonic() > kill_t:
                    daemon.kill()
                    counts.update(kills=1, broken_files=_broken_files(folder))
                    daemon.start()
                    kill_t = time.monotonic() + rng.uniform(0.1, 3)
                elif time.monotonic() > move_t + PATIENCE_S * is_behind:
                    camera.show(stills[shown := shown + 1])
                    move_t = time.monotonic() + PLY_S
                time.sleep(0.003)
            until(lambda: _plies_told(daemon) == len(true))
            daemon.stop()
    entries = Journal(folder.journal, only_reads=True).after(0, 10**6)
    stored = {entry.seq: json.loads(entry.to_json()) for entry in entries}
    pairs = list(pairwise(daemon.events))
    sheet, (saved,) = Scoresheet.of(entries), folder.games.glob("*.pgn")
    counts.update(
        lost_or_changed=sum(stored.get(each["seq"]) != each for each in daemon.events),
        seq_or_t_back=sum(b["seq"] <= a["seq"] or b["t"] < a["t"] for a, b in pairs),
        not_resumed=len({entry.game_id for entry in entries if entry.game_id}) - 1,
        withdrawn=withdrawn(entries),
        wrong_games=[part.moves for part in sheet.parts] != [list(true)],
        broken_files=saved.read_text() != sheet.pgn(),
    )
    return counts


def evaluate_kills(kills: int, seed: int) -> None:
    rng, total = random.Random(seed), Counter[str]()
    games = real_games()
    for game in cycle(rng.sample(games, len(games))):
        if total["kills"] >= kills:
            break
        if game.label.get("start_fen", chess.STARTING_FEN) == chess.STARTING_FEN:
            stills = [frame.picture for frame in open_recording(game.path)]
            with tempfile.TemporaryDirectory() as root:
                counts = killed_game(stills, game.label["moves"], Path(root), rng)
            print(game.setup, game.path.name, dict(+counts), flush=True)
            total.update(counts)
    print_table({"all": total})


def _plies_told(daemon: Running) -> int:
    for event in reversed(daemon.events):
        if event["event_type"] == "move":
            return int(event["ply"])
        if "moves" in event:
            return len(event["moves"])
    return 0


def _broken_files(folder: DataDir) -> int:
    texts = [path.read_text() for path in folder.games.glob("*.pgn")]
    games = [chess.pgn.read_game(io.StringIO(text)) for text in texts]
    ends = all(text.endswith(("*\n", "1-0\n", "0-1\n", "1/2\n")) for text in texts)
    return int(not ends or any(not game or game.errors for game in games))
