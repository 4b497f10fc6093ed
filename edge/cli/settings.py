"""The config file with the flags laid over it."""

from argparse import Namespace
from collections import defaultdict
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from edge import config
from edge.config import Config
from edge.errors import UsageError
from edge.events import GameName
from edge.games.tiny_towns.settings import FACTS, Facts, TownSettings

# The games for which a flag has a use, if not for all.
_ONLY_FOR = {
    "corners": ("chess", "tiny-towns"),
    **dict.fromkeys(("fen", "tournament"), ("chess",)),
    **dict.fromkeys(("cards", *FACTS), ("tiny-towns",)),
}


def config_file(options: Namespace) -> Path | None:
    """The installed one, unless the flags name another or say where to look by themselves."""
    flags = vars(options)
    is_own = flags["source"] if "source" in flags else flags.get("data_dir")
    is_installed = not is_own and config.INSTALLED.parent.exists()
    return options.config or (config.INSTALLED if is_installed else None)


def settings(options: Namespace) -> Config:
    path = config_file(options)
    base = config.load(path) if path else Config()
    flags = {each.name: getattr(options, each.name, None) for each in fields(base)}
    given = {name: value for name, value in flags.items() if value}
    if url := given.get("mqtt"):
        given["mqtt"] = replace(base.mqtt, url=url)
    if address := given.get("web"):
        given["web"] = replace(base.web, listen=address)
    if port := given.get("dgt"):
        given["dgt"] = replace(base.dgt, port=port)
    try:
        return replace(base, **given, tiny_towns=_towns(base.tiny_towns, options))
    except ValueError as error:
        raise UsageError(str(error)) from error


def rules_in(options: Namespace) -> Config:
    """For one game and no table: the rules and the folder come from a file, if one is named."""
    game: GameName = options.game or "chess"
    base = config.load(options.config) if options.config else Config()
    data_dir = getattr(options, "data_dir", None) or base.data_dir
    for name, games in _ONLY_FOR.items():
        if getattr(options, name, None) and game not in games:
            raise UsageError(f"{_flag(name)} is for --game {' or '.join(games)}, not for {game}")
    try:
        towns = _towns(base.tiny_towns, options)
        return Config(
            game=game,
            data_dir=data_dir,
            corners=options.corners,
            blackjack=base.blackjack,
            tiny_towns=towns,
        )
    except ValueError as error:
        raise UsageError(str(error)) from error


def _towns(towns: TownSettings, options: Namespace) -> TownSettings:
    flags = vars(options)
    given = defaultdict[int, dict[str, Any]](dict)
    for name in FACTS:
        for town, fact in flags.get(name) or ():
            if given[town].setdefault(name, fact.given[name]) != fact.given[name]:
                flag = _flag(name)
                raise ValueError(f"{flag} is given twice for town {town}; write {flag} TOWN=...")
    for town, facts in given.items():
        towns = towns.with_facts(town, towns.facts(town).with_(Facts(**facts)))
    return towns.with_cards(flags.get("cards") or ())


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
