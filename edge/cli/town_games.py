"""The part of `tablesight games` that is about Tiny Towns, whose games are only in the journal."""

import json
import logging
import sqlite3
from collections.abc import Sequence

from edge.errors import InputError
from edge.games.tiny_towns.history import PREFIX, Played, games_in
from edge.games.tiny_towns.ranking import ranked
from edge.games.tiny_towns.words import owner, sheets, worth
from edge.journal import TOWN_KINDS, Journal
from edge.storage import DataDir

Games = dict[str, Played]

_log = logging.getLogger(__name__)


def are_named(names: Sequence[str]) -> bool:
    return any(name.startswith(PREFIX) for name in names)


def played_in(folder: DataDir) -> Games:
    journal = Journal(folder.journal, only_reads=True)
    return games_in(journal.tabletop(kinds=TOWN_KINDS), deleted=journal.marks())


def act(action: str, names: Sequence[str], folder: DataDir, as_json: bool) -> int:
    games = played_in(folder)
    for name in names:
        if name not in games:
            raise InputError(f"no game of Tiny Towns is called {name!r}; see `tablesight games`")
    named = {name: games[name] for name in names}
    if action == "delete":
        _delete(named, folder)
    elif action == "list" or as_json:
        print_list(named, as_json)
    else:
        print(*(sheets(ranked(game.towns)) for game in named.values()), sep="\n\n")
    return 0


def print_list(games: Games, as_json: bool) -> None:
    for name, game in games.items():
        line = "; ".join(f"{owner(vars(town))}: {worth(vars(town))}" for town in game.towns)
        listing = {"game_id": name, "game": "tiny-towns", "towns": ranked(game.towns)}
        print(json.dumps(listing) if as_json else f"{name}  {line}")


def _delete(games: Games, folder: DataDir) -> None:
    for name, game in games.items():
        if not game.ended and folder.is_claimed():
            raise InputError(f"{name} is the running table's latest game; clear its boards first")
        try:
            Journal(folder.journal).delete_towns(name, game.began, game.ended)
        except sqlite3.Error as error:
            raise InputError(f"{folder.journal}: {error}") from error
        _log.info("deleted %s", name)
