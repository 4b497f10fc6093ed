"""What the daemon keeps of the camera's view: calibration, last look, sets and settled frames."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

from edge.arrays import Picture
from edge.capture.photos import jpeg
from edge.capture.source import Frame, Outage
from edge.events import GameName
from edge.games.chess.calibration import Calibration
from edge.games.chess.game import ChessGame, Setup
from edge.games.chess.memory import Memory
from edge.games.chess.shelf_file import load_shelf, save_shelf
from edge.log import EventLog
from edge.storage import DataDir, load, save, write_whole

MOST_WAITING = 4


def remembered(setup: Setup, folder: DataDir) -> Setup:
    calibration, memory = load(Calibration, folder.calibration), load(Memory, folder.memory)
    shelf = load_shelf(folder, may_write=True)
    return replace(setup, calibration=calibration, memory=memory, shelf=shelf)


@dataclass(frozen=True)
class Choice:
    """A game chosen by command holds until the config or a flag names another."""

    chosen: GameName
    configured: GameName
    format: Literal[1] = 1


def chosen_game(configured: GameName, folder: DataDir) -> GameName:
    choice = load(Choice, folder.choice)
    return choice.chosen if choice and choice.configured == configured else configured


class Keeper:
    """None of this is vital, and the log reports a bad disk, so a failed write is passed over."""

    def __init__(
        self, folder: DataDir, chess: Callable[[], ChessGame | None], log: EventLog, most: int
    ) -> None:
        self._folder, self._chess, self._log, self._most = folder, chess, log, most
        self._saved, self._seq, self._frames = load(Calibration, folder.calibration), 0, 0
        self._writer = ThreadPoolExecutor(1)
        self._writing: list[Future[None]] = []

    def __call__(self, tick: Frame | Outage) -> None:
        """It writes only when something has happened, and never makes the next frame wait."""
        self._writing = [each for each in self._writing if not each.done()]
        if len(self._writing) >= MOST_WAITING or isinstance(tick, Outage):
            return
        seq, game = self._log.state.seq, self._chess()
        is_settled = game.is_settled if game else seq != self._seq
        if not game:
            self._seq = seq
        elif seq != self._seq and (calibration := game.calibration):
            self._seq = seq
            self._writing.append(self._writer.submit(self._save, calibration, game.memory))
        if game and (shelf := game.student.take_news()):
            self._writing.append(self._writer.submit(save_shelf, shelf, self._folder.sets))
        if self._most and is_settled:
            self._frames += 1
            name = f"{seq:012}-{self._frames:08}.jpg"
            self._writing.append(self._writer.submit(self._save_frame, name, tick.picture))

    def _save(self, calibration: Calibration, memory: Memory | None) -> None:
        if not (self._saved and calibration.is_like(self._saved)):
            save(calibration, self._folder.calibration)
            self._saved = calibration
        save(memory, self._folder.memory)

    def _save_frame(self, name: str, picture: Picture) -> None:
        write_whole(self._folder.frames / name, jpeg(picture))
        for old in sorted(self._folder.frames.glob("*.jpg"))[: -self._most]:
            old.unlink()
