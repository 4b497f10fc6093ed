"""Keeps a link's scoresheet, so that a move does not cost a reading of the whole game."""

from edge.games.chess.pgn import Scoresheet
from edge.log import EventLog


class Scribe:
    def __init__(self, log: EventLog) -> None:
        self._log, self._sheet, self._seq = log, Scoresheet(), 0

    def sheet(self, game_id: str) -> Scoresheet:
        if game_id != self._sheet.game_id:
            self._sheet, self._seq = Scoresheet(), 0
        for entry in self._log.game(game_id, after=self._seq):
            self._sheet.add(entry)
            self._seq = entry.seq
        return self._sheet
