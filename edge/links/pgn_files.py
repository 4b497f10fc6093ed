"""Keeps each game in a PGN file that is always whole."""

from pathlib import Path

from edge.archive import FILES_MARK
from edge.events import Confirmed, GameEvent
from edge.games.chess.pgn import Scoresheet
from edge.links.scribe import Scribe
from edge.log import RETRY_S, EventLog
from edge.storage import write_whole


def save_games(folder: Path, log: EventLog) -> None:
    """Also those that an earlier run journaled and had no time, or no room, to write."""
    seq = saved = log.mark(FILES_MARK)
    changed, scribe = set[str](), Scribe(log)
    for batch in log.batches(seq, RETRY_S):
        told = (entry.event for entry in batch if not isinstance(entry.event, Confirmed))
        changed |= {event.game_id for event in told if isinstance(event, GameEvent)}
        seq = batch[-1].seq if batch else seq
        try:
            for game_id in sorted(changed):
                _save(folder, scribe.sheet(game_id))
                changed.remove(game_id)
        except OSError as error:
            log.report("pgn", f"Cannot save PGN files in {folder}: {error.strerror}. Trying again.")
            continue
        if "pgn" in log.state.parts:
            log.report("pgn", "", "PGN files are being saved again.")
        if seq != saved:
            log.set_mark(FILES_MARK, saved := seq)


def _save(folder: Path, sheet: Scoresheet) -> None:
    path = folder / f"{sheet.game_id}.pgn"
    if not sheet.is_blank or path.exists():
        write_whole(path, sheet.pgn().encode())
