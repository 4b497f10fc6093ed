"""The events in SQLite. What `store` has returned from survives a power cut."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from itertools import chain, count
from pathlib import Path
from typing import Any, cast

from edge.errors import InputError
from edge.events import Entry, GameStarted, Status
from edge.state import State

FORMAT = 1
TOWN_KINDS = "town", "town_removed", "towns_cleared"

_TABLES = f"""
BEGIN;
CREATE TABLE events (seq INTEGER PRIMARY KEY, game_id TEXT, json TEXT NOT NULL);
CREATE INDEX events_by_game ON events (game_id);
CREATE TABLE games (seq INTEGER PRIMARY KEY, game_id TEXT NOT NULL);
CREATE TABLE marks (name TEXT PRIMARY KEY, seq INTEGER NOT NULL);
CREATE TABLE tally (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_KIND = "json_extract(json, '$.event_type')"
_TABLETOP = "roll", "rolls_cleared", "cards", "game_chosen", "town_setup", *TOWN_KINDS
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_log = logging.getLogger(__name__)


class Journal:
    """For one thread at a time. Writing raises sqlite3.Error, and may be tried again later."""

    def __init__(self, path: Path | None = None, only_reads: bool = False) -> None:
        """With no path it lives in memory."""
        self.path, self._is_writable = path, not path
        self._db = _writer(":memory:")
        if path and path.exists():
            self._db = _reader(path) if only_reads else self._opened(path)

    def store(self, entries: Sequence[Entry]) -> None:
        with self._writing("FULL") as db:
            rows = ((each.seq, each.game_id, each.to_json()) for each in entries)
            db.executemany("REPLACE INTO events VALUES (?, ?, ?)", rows)
            starts = ((each.seq, each.game_id) for each in entries if _starts(each))
            db.executemany("REPLACE INTO games VALUES (?, ?)", starts)

    def set_mark(self, name: str, seq: int) -> None:
        """Not synced: a mark that a power cut loses only makes a link repeat itself."""
        with self._writing("NORMAL") as db:
            db.execute("REPLACE INTO marks VALUES (?, ?)", (name, seq))

    def set_tally(self, state: State) -> None:
        """Sums up the rolls, cards and towns so far, so that a start need not read them all."""
        latest = state.shown, state.town_setup, *state.towns.values()
        shown, *towns = (each and Entry("", state.seq, 0, each).to_json() for each in latest)
        tally = json.dumps([state.seq, shown, list(state.rolls.items()), *towns])
        with self._writing("NORMAL") as db:
            db.execute("REPLACE INTO tally VALUES (1, ?)", (tally,))

    def delete(self, game_id: str) -> None:
        with self._writing("FULL") as db:
            db.execute("REPLACE INTO marks SELECT 'deleted', max(seq) FROM events")
            db.execute("DELETE FROM events WHERE game_id = ?", (game_id,))
            db.execute("DELETE FROM games WHERE game_id = ?", (game_id,))

    def delete_towns(self, game_id: str, began: int, ended: int | None) -> None:
        """A mark keeps the id from being used again. The tally may hold these towns."""
        span = "seq > ? AND seq < ifnull(?, seq + 1)"
        with self._writing("FULL") as db:
            db.execute("REPLACE INTO marks SELECT ?, max(seq) FROM events", (game_id,))
            db.execute(f"DELETE FROM events WHERE {span} AND {_KIND} = 'town'", (began, ended))
            db.execute("DELETE FROM tally")

    def marks(self) -> list[str]:
        return self._column("SELECT name FROM marks")

    def mark(self, name: str) -> int | None:
        return next(iter(self._column("SELECT seq FROM marks WHERE name = ?", name)), None)

    def last_seq(self) -> int:
        """The highest that was ever stored."""
        stored = self._column("SELECT seq FROM events ORDER BY seq DESC LIMIT 1")
        return int(max([*stored, *self._column("SELECT seq FROM marks"), 0]))

    def after(self, seq: int, limit: int) -> list[Entry]:
        return self._entries("WHERE seq > ? ORDER BY seq LIMIT ?", seq, limit)

    def latest(self, limit: int) -> list[Entry]:
        return self._entries("ORDER BY seq DESC LIMIT ?", limit)[::-1]

    def game(self, game_id: str, after: int = 0) -> list[Entry]:
        return self._entries("WHERE game_id = ? AND seq > ? ORDER BY seq", game_id, after)

    def latest_game(self) -> list[Entry]:
        ids = self._column("SELECT game_id FROM games ORDER BY seq DESC LIMIT 1")
        return self.game(ids[0]) if ids else []

    def recalled(self) -> State:
        """The latest game, the rolls, and what lay on the table."""
        state = State()
        for seq, shown, rolls, *towns in map(json.loads, self._column("SELECT json FROM tally")):
            state = State(seq, rolls={tuple(face): times for face, times in rolls})
            state = replace(state, shown=shown and cast(Any, Entry.from_json(shown).event))
            state = reduce(State.after, map(Entry.from_json, filter(None, towns)), state)
        return reduce(State.after, chain(self.latest_game(), self.tabletop(state.seq)), state)

    def tabletop(self, seq: int = 0, kinds: Sequence[str] = _TABLETOP) -> Iterator[Entry]:
        """The events of cards, dice and towns after `seq`."""
        is_wanted = f"{_KIND} IN ({', '.join('?' * len(kinds))})"
        query = f"WHERE game_id IS NULL AND seq > ? AND {is_wanted} ORDER BY seq LIMIT 1000"
        while entries := self._entries(query, seq, *kinds):
            seq = entries[-1].seq
            yield from entries

    def latest_status(self) -> Status | None:
        """Of the table, not of a link."""
        newest = "ORDER BY seq DESC LIMIT 1000"
        entries = self._entries(f"WHERE game_id IS NULL AND {_KIND} = 'status' {newest}")
        statuses = (entry.event for entry in entries if isinstance(entry.event, Status))
        return next((each for each in statuses if each.state not in ("warning", "ok")), None)

    def game_ids(self) -> list[str]:
        return self._column("SELECT game_id FROM games ORDER BY seq")

    def games_changed_after(self, seq: int) -> list[str]:
        return self._column("SELECT DISTINCT game_id FROM events NOT INDEXED WHERE seq > ?", seq)

    def verify(self) -> None:
        """Reads the whole file."""
        (verdict,) = self._db.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise InputError(f"{self.path} is damaged")

    def _entries(self, clause: str, *values: object) -> list[Entry]:
        return list(
            map(Entry.from_json, self._column(f"SELECT json FROM events {clause}", *values))
        )

    def _column(self, query: str, *values: object) -> list[Any]:
        try:
            return [value for (value,) in self._db.execute(query, values) if value is not None]
        except sqlite3.Error as error:
            _log.warning("cannot read %s: %s", self.path, error)
            return []

    @contextmanager
    def _writing(self, synchronous: str) -> Iterator[sqlite3.Connection]:
        if self.path and not self._is_writable:
            self._reopen(self.path)
        self._is_writable = not self.path  # after a failure, the file is opened afresh
        self._db.execute(f"PRAGMA synchronous = {synchronous}")
        with self._db:
            yield self._db
        self._is_writable = True

    def _reopen(self, path: Path) -> None:
        self._db.close()  # or the new connection would share its read-only side files
        try:
            self._db = _writer(str(path))
        except sqlite3.Error:
            self._db = _writer(":memory:")
            with suppress(InputError):
                self._db = _reader(path)
            raise

    def _opened(self, path: Path) -> sqlite3.Connection:
        try:
            db = _writer(str(path))
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                return _reader(path)
            _set_aside(path)
            return self._db
        self._is_writable = True
        return db


def _starts(entry: Entry) -> bool:
    return isinstance(entry.event, GameStarted)


def _writer(name: str) -> sqlite3.Connection:
    db = sqlite3.connect(name, timeout=2, check_same_thread=False)
    is_new = not _format(db, name)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA cache_size = -256")  # kB; what is read again is only the newest
    if is_new:
        db.executescript(_TABLES)
    return db


def _reader(path: Path) -> sqlite3.Connection:
    """On a full or read-only disk SQLite cannot make its side files, and must be told not to."""
    for how in ("mode=ro", "immutable=1"):
        try:
            uri = f"{path.absolute().as_uri()}?{how}"
            db = sqlite3.connect(uri, uri=True, check_same_thread=False)
            return db if _format(db, str(path)) else _writer(":memory:")
        except sqlite3.Error as error:
            cause = error
    raise InputError(f"{path}: {cause}; check its owner and permissions")


def _format(db: sqlite3.Connection, name: str) -> int:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise InputError(f"{name}: written by a newer Tablesight (format {version}); upgrade")
    if version:
        db.execute("SELECT max(seq) FROM events").fetchall()  # damage shows here
    return int(version)


def _set_aside(path: Path) -> None:
    names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    _log.warning("%s is damaged, and is now %s; the PGN files are kept", path, aside.name)
