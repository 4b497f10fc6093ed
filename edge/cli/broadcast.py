"""`tablesight broadcast`: creates a Lichess broadcast and a round, or adds a round to one."""

import json
import logging
import re
from argparse import Namespace
from typing import Any

from edge.cli.settings import settings
from edge.errors import InputError, UsageError
from edge.lichess.client import Client, LichessError

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    lichess, tour = settings(options).lichess, options.tour
    name = options.round or (options.name if tour else "1")
    name = f"Round {name}" if name.isdecimal() else name
    if not lichess.token:
        raise UsageError("set LICHESS_TOKEN to a token with the scope study:write")
    if not all(3 <= len(each.strip()) <= 80 for each in ([name] if tour else [name, options.name])):
        raise UsageError("the name of a broadcast or a round has 3 to 80 characters")
    if tour and not re.fullmatch(r"[A-Za-z0-9]{8}", tour):
        raise UsageError("--tour: give the 8 letters and digits that end the broadcast's address")
    client = Client(lichess.url, lichess.token)
    if not tour:
        form = {"name": options.name, "visibility": options.visibility}
        tour = _create(client, "/broadcast/new", form, "tour")["id"]
        _log.info("the broadcast is %s; add rounds with --tour %s", options.visibility, tour)
    made = _create(client, f"/broadcast/{tour}/new", {"name": name}, "round")
    if options.json:
        print(json.dumps({"tour": tour, "broadcast_round": made["id"], "url": made.get("url")}))
    else:
        _log.info("watch it at %s, and put this in the config:", client.quoted(made.get("url")))
        print(f"[lichess]\nbroadcast_round = {json.dumps(made['id'])}")
    return 0


def _create(client: Client, path: str, form: dict[str, str], kind: str) -> dict[str, Any]:
    try:
        made = client.post(path, form).get(kind)
    except LichessError as error:
        raise InputError(str(error)) from error
    if not isinstance(made, dict) or "id" not in made:
        raise InputError(f"Lichess did not say which {kind} it made; look on its site")
    return made
