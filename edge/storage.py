"""The data folder, and files in it that are always whole."""

import errno
import fcntl
import json
import logging
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from edge.errors import InputError
from edge.shapes import build

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DataDir:
    root: Path

    @property
    def journal(self) -> Path:
        return self.root / "journal.sqlite"

    @property
    def games(self) -> Path:
        return self.root / "games"

    @property
    def frames(self) -> Path:
        return self.root / "frames"

    @property
    def calibration(self) -> Path:
        return self.root / "calibration.json"

    @property
    def memory(self) -> Path:
        return self.root / "last_look.json"

    @property
    def sets(self) -> Path:
        return self.root / "sets.json"

    @property
    def lessons(self) -> Path:
        return self.root / "lessons"

    @property
    def robot(self) -> Path:
        return self.root / "robot.json"

    @property
    def choice(self) -> Path:
        return self.root / "game.json"

    def claim(self) -> None:
        """For this process alone, until it ends. A full or read-only disk is no obstacle."""
        try:
            self.root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EROFS):
                return
            raise
        if not _lock(os.open(self.root, os.O_RDONLY)):
            raise InputError(
                f"{self.root} is in use by a running Tablesight; stop it "
                "(sudo systemctl stop tablesight), or give another --data-dir"
            )

    def is_claimed(self) -> bool:
        if not self.root.is_dir():
            return False
        folder = os.open(self.root, os.O_RDONLY)
        is_free = _lock(folder)
        os.close(folder)
        return not is_free


def write_whole(path: Path, content: bytes) -> None:
    """After a power cut the file is either as it was or all new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def save(record: Any, path: Path) -> None:
    write_whole(path, json.dumps(asdict(record)).encode())


def load[T](kind: type[T], path: Path) -> T | None:
    """A record that the daemon can do without."""
    try:
        return build(kind, json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        _log.warning("%s is not used: %s", path, error)
        return None


def _lock(folder: int) -> bool:
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
