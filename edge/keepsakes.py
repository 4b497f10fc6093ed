"""What the daemon keeps of the camera's view: the calibration, the last look, settled frames."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from edge.arrays import Picture
from edge.capture.photos import jpeg
from edge.capture.source import Frame, Outage
from edge.games.chess.calibration import Calibration
from edge.games.chess.game import ChessGame, Setup
from edge.games.chess.memory import Memory
from edge.log import EventLog
from edge.storage import DataDir, load, save, write_whole

MOST_WAITING = 4


def remembered(setup: Setup, folder: DataDir) -> Setup:
    calibration, memory = load(Calibration, folder.calibration), load(Memory, folder.memory)
    return replace(setup, calibration=calibration, memory=memory)


class Keeper:
    """None of this is vital, and the log reports a bad disk, so a failed write is passed over."""

    def __init__(
        self, folder: DataDir, game: ChessGame, log: EventLog, saved: Calibration | None, most: int
    ) -> None:
        self._folder, self._game, self._log, self._most = folder, game, log, most
        self._saved, self._seq, self._frames = saved, 0, 0
        self._writer = ThreadPoolExecutor(1)
        self._writing: list[Future[None]] = []

    def __call__(self, tick: Frame | Outage) -> None:
        """It writes only when something has happened, and never makes the next frame wait."""
        self._writing = [each for each in self._writing if not each.done()]
        if len(self._writing) >= MOST_WAITING or isinstance(tick, Outage):
            return
        seq, game = self._log.state.seq, self._game
        if seq != self._seq and (calibration := game.calibration):
            self._seq = seq
            self._writing.append(self._writer.submit(self._save, calibration, game.memory))
        if self._most and game.is_settled:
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
