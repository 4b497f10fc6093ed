"""What the hub must not forget, as named records in SQLite."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from edge.errors import InputError

FORMAT = 1


def packed(record: object) -> bytes:
    return zlib.compress(json.dumps(record).encode(), 1)


def unpacked(record: bytes) -> Any:
    return json.loads(zlib.decompress(record))


class Store:
    """For one thread at a time. What the disk refuses waits in memory."""

    def __init__(self, path: Path) -> None:
        self.trouble, self._path = "", path
        self._unsaved: dict[tuple[str, str], bytes | None] = {}
        try:
            self._db = db = sqlite3.connect(path, timeout=0, check_same_thread=False)
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise InputError(f"{path}: written by a newer Tablesight; upgrade")
            # Not synced: after a power cut, the tables' retained states mend the last moments.
            db.executescript(f"""
                PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS records (kind, key, value, PRIMARY KEY (kind, key));
                PRAGMA user_version = {FORMAT};
            """)
        except sqlite3.Error as error:
            raise InputError(f"{path}: {error}; free some room, or move it away") from error

    def all(self, kind: str) -> Iterator[tuple[str, bytes]]:
        """In the order of their keys."""
        query = "SELECT key, value FROM records WHERE kind = ? ORDER BY key"
        try:
            yield from self._db.execute(query, [kind])
        except sqlite3.Error as error:
            raise InputError(f"{self._path}: {error}; move it away") from error

    def one(self, kind: str) -> Any:
        return next((unpacked(value) for _, value in self.all(kind)), None)

    def put(self, kind: str, value: bytes | None, key: str = "") -> None:
        """None drops it."""
        self._unsaved[kind, key] = value

    def flush(self) -> None:
        """All that was put, or none of it."""
        if not self._unsaved:
            return
        try:
            with self._db as db:
                for name, value in self._unsaved.items():
                    if value is None:
                        db.execute("DELETE FROM records WHERE kind = ? AND key = ?", name)
                    else:
                        db.execute("REPLACE INTO records VALUES (?, ?, ?)", (*name, value))
            self.trouble, self._unsaved = "", {}
        except sqlite3.Error as error:
            self.trouble = f"Cannot save to {self._path}: {error}. Do not restart the hub."
