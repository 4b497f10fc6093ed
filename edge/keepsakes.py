"""What the daemon keeps of the camera's view: the calibration, and if asked, settled frames."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from edge.arrays import Picture
from edge.capture.photos import jpeg
from edge.capture.source import Frame, Outage
from edge.games.chess.calibration import Calibration
from edge.games.chess.game import ChessGame
from edge.log import EventLog
from edge.storage import DataDir, write_whole


class Keeper:
    """Neither is vital, and the log reports a bad disk, so failures to write are passed over."""

    def __init__(
        self, folder: DataDir, game: ChessGame, log: EventLog, saved: Calibration | None, most: int
    ) -> None:
        self._folder, self._game, self._log, self._most = folder, game, log, most
        self._saved, self._seq, self._frames = saved, 0, 0
        self._writer = ThreadPoolExecutor(1)
        self._writing: list[Future[None]] = []

    def __call__(self, frame: Frame | Outage) -> None:
        """After each frame. It writes only when something has happened."""
        seq = self._log.state.seq
        if seq != self._seq:
            self._seq, now = seq, self._game.calibration
            if now and not (self._saved and now.is_like(self._saved)):
                with suppress(OSError):
                    now.save(self._folder.calibration)
                    self._saved = now
        if self._most and self._game.is_settled and isinstance(frame, Frame):
            self._writing = [each for each in self._writing if not each.done()]
            if len(self._writing) < 3:
                self._frames += 1
                name = f"{seq:012}-{self._frames:08}.jpg"
                self._writing.append(self._writer.submit(self._write, name, frame.picture))

    def _write(self, name: str, picture: Picture) -> None:
        with suppress(OSError):
            write_whole(self._folder.frames / name, jpeg(picture))
            for old in sorted(self._folder.frames.glob("*.jpg"))[: -self._most]:
                old.unlink()
