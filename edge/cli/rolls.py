"""`tablesight rolls`: how often each face has come up at this table, and whether that is fair."""

import json
from argparse import Namespace

from edge.cli.settings import settings
from edge.errors import InputError
from edge.games.dice.history import history, lines_of
from edge.journal import Journal
from edge.storage import DataDir


def main(options: Namespace) -> int:
    folder = DataDir(settings(options).folder)
    rolls = Journal(folder.journal, only_reads=True).recalled().rolls
    if not rolls:
        raise InputError(f"{folder.root}: no dice have been rolled here; try --data-dir")
    print(*(map(json.dumps, history(rolls)) if options.json else lines_of(rolls)), sep="\n")
    return 0
