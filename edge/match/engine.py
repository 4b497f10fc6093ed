"""A UCI engine as the opponent. It sees confirmed moves only, and never judges a reading."""

import os
import shutil
from contextlib import closing
from pathlib import Path

import chess.engine

from edge.errors import UsageError
from edge.games.protocol import Obeyer
from edge.log import EventLog
from edge.match.local import Local, awaits_reply, is_same_line
from edge.match.settings import PlaySettings
from edge.state import GameState

NAME = "engine"
RETRY_S = 3
# For each level: Stockfish's skill, and a depth, which also weakens engines that have no skill.
_STRENGTHS = ((0, 1), (1, 2), (3, 3), (6, 5), (9, 8), (12, 10), (16, 14), (20, 99))


def find_engine(name: str) -> str:
    """Debian puts Stockfish in /usr/games, which sudo and services leave off the path."""
    if path := shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}:/usr/games"):
        return path
    raise UsageError(f"play.engine: there is no program {name}; try sudo apt install stockfish")


class Engine(Local):
    def __init__(self, settings: PlaySettings, table: Obeyer) -> None:
        super().__init__(settings.colour, table)
        self._path, self._settings = find_engine(settings.engine), settings
        self.name = f"{Path(self._path).name.title()} level {settings.level}"

    def serve(self, log: EventLog) -> None:
        while not log.is_closed:
            try:
                with closing(chess.engine.SimpleEngine.popen_uci(self._path, setpgrp=True)) as uci:
                    if NAME not in log.state.parts:  # one that has failed must first give a move
                        log.report(NAME, "", f"{self.name} is ready.")
                    self._answer_all(uci, log)
            except (chess.engine.EngineError, OSError) as error:
                log.report(NAME, f"{self._path} failed ({error or 'no answer'}). Trying again.")
                log.rest(RETRY_S)

    def _answer_all(self, uci: chess.engine.SimpleEngine, log: EventLog) -> None:
        skill, depth = _STRENGTHS[self._settings.level - 1]
        if "Skill Level" in uci.options:
            uci.configure({"Skill Level": skill})
        limit, state = chess.engine.Limit(self._settings.think_s, depth), log.state
        while not log.is_closed:
            if (game := state.game) and self._is_due(game):
                if not (move := uci.play(game.board.copy(), limit, game=game.id).move):
                    raise chess.engine.EngineError("it gave no move")
                log.report(NAME, "", f"{self.name} is ready.")
                self.reply(game, move.uci())
            state = log.wait(state.seq)

    def _is_due(self, game: GameState) -> bool:
        is_answered = self._reply and is_same_line(self._reply[0], game)
        return awaits_reply(game) and not (game.expected or is_answered)
