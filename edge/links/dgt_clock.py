"""A real DGT clock or Revelation II: it shows the opponent's move, and gives the times."""

from contextlib import closing

import chess

from edge.commands import Answer
from edge.events import NO, YES, ClockTime
from edge.inbox import Inbox
from edge.links.dgt import DgtLink
from edge.links.settings import DgtSettings
from edge.log import EventLog
from edge.state import GameState
from firmware_bridge.dgt import BAUD, Clock, Times
from firmware_bridge.port import Port

NAME = "dgt clock"
POLL_S = 0.05
_BUTTONS = {0: NO, 4: YES}


class ClockLink:
    def __init__(self, settings: DgtSettings, inbox: Inbox, board: DgtLink | None) -> None:
        self._settings, self._inbox, self._board = settings, inbox, board
        self._running: str | None = None
        self._untold: list[tuple[int, ClockTime]] = []  # with their parts

    def __call__(self, log: EventLog) -> None:
        with closing(Port(str(self._settings.clock_port), BAUD)) as port:
            clock = Clock(port, leds=self._settings.leds)
            while not log.is_closed:
                _show(clock, log.state.playing)
                reading = clock.poll(POLL_S)
                if self._board:
                    self._board.times = reading.times
                if game := log.state.game:
                    self._note_press(reading.times, game)
                    self._tell(log, game)
                for choice in filter(None, map(_BUTTONS.get, reading.buttons)):
                    self._inbox.submit(Answer(choice))
                trouble = clock.trouble and f"The DGT clock: {clock.trouble}."
                log.report(NAME, trouble, f"The DGT clock is on {port.path}.")

    def _note_press(self, times: Times | None, game: GameState) -> None:
        """The lever is pressed a little before or after the move is seen."""
        stopped, self._running = self._running, times.running if times else None
        if times and stopped and self._running not in (None, stopped):
            is_seen = game.board.turn != (stopped == self._settings.white)
            ply, seconds = len(game.moves) + (not is_seen), getattr(times, stopped)
            self._untold.append((game.part, ClockTime(game.id, ply, seconds)))

    def _tell(self, log: EventLog, game: GameState) -> None:
        untold = [
            time for part, time in self._untold if (time.game_id, part) == (game.id, game.part)
        ]
        self._untold = [(game.part, time) for time in untold[-2:] if time.ply > len(game.moves)]
        if told := [time for time in untold if 0 < time.ply <= len(game.moves)]:
            log.tell(*told)


def _show(clock: Clock, game: GameState | None) -> None:
    if game and (due := game.expected) and len(game.moves) == due.ply - 1:
        clock.show_move(game.board.copy(stack=False), chess.Move.from_uci(due.uci))
    else:
        clock.clear()
