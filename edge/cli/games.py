"""`tablesight games`: lists, shows, exports and deletes what the daemon has recorded."""

import json
import logging
from argparse import Namespace

from edge.archive import Archive
from edge.cli import town_games
from edge.cli.settings import settings
from edge.errors import InputError, UsageError
from edge.storage import DataDir

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    folder = DataDir(settings(options).folder)
    if not folder.root.is_dir():
        raise InputError(f"{folder.root}: no games have been recorded here; try --data-dir")
    if town_games.are_named(options.games):
        return town_games.act(options.action, options.games, folder, options.json)
    archive = Archive(folder)
    named = [archive.find(name) for name in options.games]
    if options.action == "list":
        ids, towns = named or archive.ids(), {} if named else town_games.played_in(folder)
        if not (ids or towns):
            _log.info("no games yet")
        _list(archive, ids, options.json)
        town_games.print_list(towns, options.json)
    elif options.action == "delete":
        if not named:
            raise UsageError("name the games to delete")
        for game_id in dict.fromkeys(named):
            archive.delete(game_id)
            _log.info("deleted %s", game_id)
    else:
        unnamed = archive.ids if options.action == "export" else lambda: [archive.find("last")]
        for game_id in named or unnamed():
            print(archive.pgn(game_id).rstrip(), end="\n\n")
    return 0


def _list(archive: Archive, ids: list[str], as_json: bool) -> None:
    for game in archive.listings(ids):
        players = f"{game.white} - {game.black}"
        line = f"{game.game_id}  {game.date}  {game.plies:3} plies  {game.result:7}  {players}"
        print(json.dumps(vars(game)) if as_json else line)
