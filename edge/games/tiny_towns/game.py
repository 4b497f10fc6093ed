"""Towns on a live table: a `town` event when a board's pieces or its score have changed."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from edge import commands, events
from edge.capture.source import Frame
from edge.errors import CommandError
from edge.events import Event, Status
from edge.games.tiny_towns.board import Board
from edge.games.tiny_towns.cards import piece_named
from edge.games.tiny_towns.layout import buildings_in, layout_of, pieces_in, scored
from edge.games.tiny_towns.lookout import Lookout
from edge.games.tiny_towns.pieces import EMPTY, MONUMENT
from edge.games.tiny_towns.settings import MOST_TOWNS, Facts, TownSettings
from edge.games.tiny_towns.squares import ALL, NAMES, square_named
from edge.games.watcher import Watcher
from edge.shapes import build
from edge.state import State
from edge.vision.tabletop import Tabletop

LOST_S = 2.0
AWAY_S = 60.0  # a town that is out of sight for this long does not hold up a new game
BUILT = 3  # buildings; a board that had so many and is bare again has been cleared

_WATCHING = Status("recording", "Watching the towns.")
_NO_BOARD = Status("no_board", "No town is in view. Show each board whole, in good light.")


class TownsGame(Watcher):
    watching = _WATCHING

    def __init__(self, configured: TownSettings, corners: Sequence[float] | None = None) -> None:
        super().__init__()
        self.lookout = Lookout(corners)
        self.places: dict[int, tuple[list[float], ...]] = {}  # the corners of those in sight
        self._configured = self._settings = configured
        self._boards, self._built = self.lookout.boards, set[int]()
        self._told: dict[int, events.Town] = {}
        self._told_setup: events.TownSetup | None = None
        self._sighted_t = inf

    def resume(self, state: State) -> list[Event]:
        self._told, self._told_setup = dict(state.towns), state.town_setup
        self._boards |= {key: Board(layout_of(town)) for key, town in state.towns.items()}
        if setup := state.town_setup:
            kept, was = (build(TownSettings, each) for each in (setup.settings, setup.configured))
            self._settings = kept.reconfigured(was, self._configured)
        return self._news_of_towns()

    def obey(self, command: commands.Command, state: State) -> list[Event] | None:
        first: list[Event] = []
        match command:
            case commands.NewGame():
                first = self._start_afresh()
            case commands.SetTownCards():
                self._settings = self._settings.with_cards(command.cards)
            case commands.SetTownFacts():
                self._set_facts(command)
            case commands.MendSquare():
                self._mend(self._board(command.town), square_named(command.square), command.piece)
            case commands.RemoveTown():
                self._board(command.town)
                if command.town in self.places:
                    raise CommandError(f"town {command.town} is in view; take its board away first")
                first = self._remove(command.town)
            case _:
                return None
        return first + self._news_of_towns()

    def _step(self, frame: Frame, table: Tabletop, is_last: bool) -> list[Event]:
        told: list[Event] = []
        if (newcomers := self.lookout.look(frame, table, is_last)) is not None:
            told += self._start_afresh() if self._is_cleared(frame.t, newcomers) else []
            for board in newcomers:
                told += self._welcome(board, frame)
            self.places = {key: self._boards[key].corners for key in self.lookout.in_sight}
            told += self._news_of_towns()
        self._sighted_t = frame.t if self.places else min(self._sighted_t, frame.t)
        self.watching = _NO_BOARD if frame.t - self._sighted_t >= LOST_S else _WATCHING
        return told

    def _is_cleared(self, t: float, newcomers: list[Board]) -> bool:
        """Whether the last game has been put away."""
        in_sight = self.lookout.in_sight
        boards = [*(self._boards[key] for key in in_sight), *newcomers]
        if not (boards and self._built) or any(buildings_in(each.pieces) for each in boards):
            return False
        lost_t = max(self.lookout.lost_t.get(key, -inf) for key in self._built)
        return bool(self._built & {*in_sight}) or t - lost_t > AWAY_S

    def _start_afresh(self) -> list[Event]:
        for number in self._boards.keys() - self.lookout.in_sight:
            del self._boards[number]
        self._settings = self._settings.for_next_game(self._configured)
        self._told, self._built = {}, set()
        return [events.TownsCleared()]

    def _welcome(self, board: Board, frame: Frame) -> list[Event]:
        told, absent = [], self._boards.keys() - self.lookout.in_sight
        if len(self._boards) == MOST_TOWNS and absent:
            told = self._remove(min(absent, key=lambda key: self.lookout.lost_t.get(key, -inf)))
        if free := set(range(1, MOST_TOWNS + 1)) - self._boards.keys():
            self.lookout.add(min(free), board, frame)
        return told

    def _remove(self, number: int) -> list[Event]:
        del self._boards[number], self._told[number]
        self._built.discard(number)
        self._settings = self._settings.with_facts(number, self._configured.facts(number))
        return [events.TownRemoved(number)]

    def _board(self, number: int) -> Board:
        if number not in self._boards:
            raise CommandError(f"there is no town {number}")
        return self._boards[number]

    def _set_facts(self, command: commands.SetTownFacts) -> None:
        known = self._settings.facts(command.town).given
        kept = Facts(**{key: each for key, each in known.items() if key not in command.forget})
        try:
            self._settings = self._settings.with_facts(command.town, kept.with_(command))
        except ValueError as error:
            raise CommandError(str(error)) from error

    def _mend(self, board: Board, square: int, name: str | None) -> None:
        piece = piece_named(name) if name else board.read[square]
        rivals = [at for at in ALL if board.pieces[at] == piece == MONUMENT and at != square]
        if rivals:
            raise CommandError(f"a town has one monument; mend that on {NAMES[rivals[0]]} first")
        board.mends[square] = piece
        if not name:
            del board.mends[square]

    def _news_of_towns(self) -> list[Event]:
        setup = events.TownSetup(self._settings.to_json(), self._configured.to_json())
        told: list[Event] = [setup] * (setup != self._told_setup)
        self._told_setup = setup
        layouts = {key: self._boards[key].layout for key in sorted(self._boards)}
        self._built |= {key for key, each in layouts.items() if buildings_in(each.pieces) >= BUILT}
        for town in scored(layouts, self._settings):
            before = self._told.get(town.id)
            if not before or _gist(before) != _gist(town):
                old = pieces_in(before.grid) if before else [EMPTY] * len(ALL)
                changed = (NAMES[at] for at in ALL if old[at] != layouts[town.id].pieces[at])
                self._told[town.id] = replace(town, changed=tuple(sorted(changed)))
                told.append(self._told[town.id])
        return told


def _gist(town: events.Town) -> object:
    """A board that has only moved, or is only seen better, is no news."""
    return town.grid, town.breakdown, town.facts, list(town.mended)
