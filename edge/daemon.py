"""Joins a source, the game, the journal and the links into a table that runs until stopped."""

import logging
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

import chess

from edge import pipeline
from edge.capture.recording import held, open_recording, paced
from edge.capture.settings import is_live
from edge.capture.source import Frame, Outage
from edge.config import Config
from edge.events import GameName
from edge.games.catalogue import Chooser, tabletop_game
from edge.games.chess.game import ChessGame, Setup
from edge.games.protocol import Game, Obeyer
from edge.inbox import Inbox
from edge.journal import Journal
from edge.keepsakes import Choice, Keeper, chosen_game, remembered
from edge.links.link import Link, following
from edge.links.pgn_files import save_games
from edge.log import EventLog
from edge.native import share_one_heap
from edge.service import Watchdog, today
from edge.storage import DataDir, save

_log = logging.getLogger(__name__)


class Daemon:
    """Add to `links`, `taps` and `obeyers`, then `serve`."""

    def __init__(self, config: Config, given: chess.Board | None = None) -> None:
        share_one_heap()
        self.config, self._watchdog = config, Watchdog()
        source = config.source
        self._recording = None if is_live(source) else open_recording(Path(source), config.fps)
        # A recording can be played again, so nothing of it is kept unless a folder is named.
        self.folder = DataDir(config.folder) if config.data_dir or not self._recording else None
        if self.folder:
            self.folder.claim()
        self.log = EventLog(config.table, Journal(self.folder.journal if self.folder else None))
        self._given = given
        self.chess: ChessGame | None = None  # while that is the game
        name = config.game
        if self.folder and not config.needs_chess:
            name = chosen_game(name, self.folder)
        if self.folder and name == config.game:
            with suppress(OSError):  # an overruled choice must not return with the old config
                self.folder.choice.unlink()
        self.game = Chooser(name, self._make_game(name), self._change_game, config.needs_chess)
        self.inbox, self.is_live = Inbox(), not self._recording
        self.links: list[Link] = []
        self.obeyers: list[Obeyer] = []
        self.offers: set[str] = set()  # the commands that the obeyers add
        self.taps: list[Callable[[Frame | Outage], None]] = []  # called after each tick
        self._last: Frame | None = None
        if self.folder:
            self.links.append(partial(save_games, self.folder.games))
            self.taps.append(Keeper(self.folder, lambda: self.chess, self.log, config.keep_frames))

    def serve(self, stop: Event, lingers: bool = True) -> None:
        """A game that is journaled stays open, for the next run to resume."""
        with self.serving(stop):
            if self._recording:
                self._play_recording(self._recording, stop, lingers)
            else:
                self.play(self._watch(stop))

    @contextmanager
    def serving(self, stop: Event) -> Iterator[None]:
        if self._recording:
            self.log.t = 0
        self.log.tell(*self.game.resume(self.log.state))
        with following(self.log, self.links, stop):
            self._watchdog.notify("READY=1")
            yield
            self._watchdog.notify("STOPPING=1")

    def play(self, ticks: Iterable[Frame | Outage]) -> None:
        pipeline.play(self._tapped(ticks), self.game, self.log, self.inbox, self.obeyers)

    def _change_game(self, name: GameName) -> Game:
        if self.folder:
            with suppress(OSError):  # the log reports a bad disk
                save(Choice(name, self.config.game), self.folder.choice)
        return self._make_game(name)

    def _make_game(self, name: GameName) -> Game:
        config, self.chess = self.config, None
        if name != "chess":
            return tabletop_game(name, config)
        corners = config.corners_for(name)
        setup = Setup(self._given, corners, tournament=config.tournament, name_game=_name_game)
        setup, self._given = remembered(setup, self.folder) if self.folder else setup, None
        self.chess = ChessGame(setup if self._recording else replace(setup, today=today))
        return self.chess

    def _watch(self, stop: Event) -> Iterator[Frame | Outage]:
        from edge.capture.live import watch

        start = self.log.t
        for tick in watch(self.config.source, self.config.camera, stop):
            if isinstance(tick, Outage):
                yield replace(tick, t=start + tick.t)
            else:
                tick.t += start
                yield tick

    def _play_recording(self, recording: Iterable[Frame], stop: Event, lingers: bool) -> None:
        try:
            self.play(paced(recording, stop))
        finally:
            if not (stop.is_set() and self.folder):
                self.log.tell(*self.game.finish())
        if lingers and self._last and not stop.is_set():
            _log.info("the recording has ended; still serving until stopped (Ctrl-C)")
            self.play(paced(held(self._last), stop))

    def _tapped(self, ticks: Iterable[Frame | Outage]) -> Iterator[Frame | Outage]:
        for tick in ticks:
            yield tick
            self._last = tick if self._recording and isinstance(tick, Frame) else None
            self._watchdog.feed(self.log.state.status.message)
            for tap in self.taps:
                tap(tick)


def _name_game(_number: int) -> str:
    """A Pi may boot with the same clock twice, so the time alone would not be unique."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
