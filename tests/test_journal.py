import sqlite3
from pathlib import Path

import pytest

from edge import events, log, numbering
from edge.errors import InputError
from edge.journal import Journal
from edge.log import EventLog

STARTED = events.GameStarted("g", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "standard", "given")
MOVE = events.Move("g", 1, "e2e4", "e4", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1", 1.0)


@pytest.fixture
def path(tmp_path, monkeypatch):
    (tmp_path / "ram").mkdir()
    monkeypatch.setattr(numbering, "_RAM", tmp_path / "ram")
    return tmp_path / "journal.sqlite"


def reboot(path):
    for note in (path.parent / "ram").iterdir():
        note.unlink()


def failing(journal, monkeypatch):
    def refuse(_entries):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(journal, "store", refuse)
    return journal


def test_a_power_cut_after_the_disk_failed_reuses_no_seq(path, monkeypatch):
    first = EventLog("club", journal := Journal(path))
    first.tell(STARTED)
    failing(journal, monkeypatch)
    first.tell(MOVE)
    reboot(path)
    second = EventLog("club", Journal(path))
    assert second.opened_at >= first.state.seq
    assert (first.state.game.moves, second.state.game.moves) == (("e2e4",), ())


def test_what_waits_for_the_disk_is_bounded_and_whole_games_are_dropped(path, monkeypatch):
    monkeypatch.setattr(log, "MAX_UNSAVED", 20)
    book = EventLog("club", failing(Journal(path), monkeypatch))
    for _ in range(50):
        book.tell(STARTED, MOVE, events.Confirmed("g", 1))
    kept = book.after(0)
    assert (kept[0].event, len(kept) <= 21) == (STARTED, True)


def test_deleting_the_last_game_reuses_no_seq(path):
    EventLog("club", Journal(path)).tell(STARTED, MOVE)
    Journal(path).delete("g")
    reboot(path)
    again = EventLog("club", Journal(path))
    assert (again.opened_at >= 2, again.state.game) == (True, None)


def test_a_damaged_journal_is_set_aside(path):
    path.write_bytes(damage := b"not a database" * 500)
    EventLog("club", Journal(path)).tell(STARTED)
    assert Journal(path).game_ids() == ["g"]
    assert Path(f"{path}.damaged-1").read_bytes() == damage


def test_a_newer_format_is_refused_and_left_alone(path):
    sqlite3.connect(path).execute("PRAGMA user_version = 2").connection.close()
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer Tablesight"):
        Journal(path)
    assert path.read_bytes() == before


def test_a_start_reads_only_the_rolls_since_the_last_tally(path, monkeypatch):
    monkeypatch.setattr(log, "TALLY_EVERY", 10)
    first = EventLog("club", Journal(path))
    for at in range(95):
        die = {"type": "d6", "value": at % 6 + 1, "kept": False, "percentile": False}
        first.tell(events.RollsCleared() if at == 40 else events.Roll((die,), die["value"]))
    read, parse = [], events.Entry.from_json
    monkeypatch.setattr(events.Entry, "from_json", lambda text: read.append(text) or parse(text))
    second = EventLog("club", Journal(path))
    assert (second.state, sum(second.state.rolls.values())) == (first.state, 54)
    assert len(read) <= 12
