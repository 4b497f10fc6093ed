"""Keeps each game in a PGN file that is always whole."""

import logging
from collections.abc import Iterator
from pathlib import Path

from edge.events import Confirmed, Entry, GameEvent
from edge.games.chess.pgn import Scoresheet

_log = logging.getLogger(__name__)


def save_games(folder: Path, entries: Iterator[Entry]) -> None:
    sheet = Scoresheet()
    for entry in entries:
        if isinstance(entry.event, GameEvent) and not isinstance(entry.event, Confirmed):
            sheet.add(entry)
            path = folder / f"{entry.event.game_id}.pgn"
            try:
                path.with_suffix(".new").write_text(sheet.pgn(), encoding="utf-8")
                path.with_suffix(".new").replace(path)
            except OSError as error:
                _log.warning(
                    "cannot save %s: %s; trying again at the next move", path, error.strerror
                )
