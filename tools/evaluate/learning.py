"""The figures for learning a set from the first still of each real game."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import chess
import numpy as np
from tqdm import tqdm

from edge.arrays import Ints
from edge.capture.recording import open_recording
from edge.errors import InputError
from edge.games.chess.learning import Shelf
from edge.games.chess.lessons import teachable
from edge.games.chess.photo import PhotoReader, oriented
from edge.games.chess.reading import contents_of
from edge.games.chess.study import Study
from edge.vision.chequers import chequering
from tools.dataset import Example
from tools.evaluate.photos import wrong_squares
from tools.evaluate.tables import percent, print_table


@dataclass(frozen=True)
class Still:
    board: chess.Board
    study: Study | None  # None if no board was found
    first_is_light: bool = True

    def errors(self, shelf: Shelf) -> int:
        if not self.study:
            return 64
        contents: Ints = oriented(shelf.adapted(self.study).reading, self.first_is_light)[1]
        return len(wrong_squares(contents_of(self.board).reshape(8, 8)[::-1], contents))


def _stills(reader: PhotoReader, game: Example) -> Iterator[Still]:
    for frame, plies in zip(open_recording(game.path), game.label["frame_plies"], strict=True):
        board = chess.Board(game.label.get("start_fen", chess.STARTING_FEN))
        for uci in game.label["moves"][:plies]:
            board.push_uci(uci)
        try:
            grid = reader.find(frame.picture)
        except InputError:
            yield Still(board, None)
        else:
            study = reader.examiner.study(grid, frame.picture)
            yield Still(board, study, chequering(grid, frame.picture) > 0)


def _has_arm(still: Still) -> bool:
    """The labels do not say, so this is the reader's opinion."""
    return bool(still.study and (still.study.glance.hidden > 0.5).any())


def evaluate_learning(games: Sequence[Example]) -> None:
    reader = PhotoReader()
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    taught: list[tuple[str, Shelf, list[Still]]] = []
    games = [game for game in games if "frame_plies" in game.label and game.label["moves"]]
    for game in tqdm(games, desc="games", disable=None, leave=False):
        first, *later = _stills(reader, game)
        contents = teachable(first.study, first.board) if first.study else None
        shelf = (
            Shelf().taught(first.study, contents)
            if first.study and contents is not None
            else Shelf()
        )
        counts = groups[game.setup]
        counts.update(games=1, learned=len(shelf.sets), arms=sum(map(_has_arm, later)))
        for still in (each for each in later if not _has_arm(each)):
            before, after = still.errors(Shelf()), still.errors(shelf)
            counts.update(stills=1, right_before=not before, right=not after)
            counts.update(wrong_before=before, wrong=after)
            counts.update(known=bool(still.study and shelf.recognise(still.study)))
        taught.append((game.setup, shelf, later))
    for setup, shelf, _ in taught:
        others = [each.study for name, _, later in taught if name != setup for each in later[::4]]
        noticed = [not shelf.recognise(study) for study in others if study]
        groups[setup].update(others=len(noticed), noticed=int(np.sum(noticed)))
    groups["all"] = sum(groups.values(), Counter())
    print_table({name: _row(counts) for name, counts in groups.items()})


def _row(counts: Counter[str]) -> dict[str, object]:
    return {
        "learned": f"{counts['learned']}/{counts['games']}",
        "with arms": counts["arms"],
        "right before": percent(counts["right_before"], counts["stills"]),
        "right after": percent(counts["right"], counts["stills"]),
        "wrong squares": f"{counts['wrong_before']} -> {counts['wrong']}",
        "own set known": percent(counts["known"], counts["stills"]),
        "other sets noticed": percent(counts["noticed"], counts["others"]),
    }
