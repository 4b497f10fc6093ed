"""The config file with the flags laid over it."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path

from edge import config
from edge.config import Config
from edge.errors import UsageError
from edge.games.blackjack.settings import BlackjackSettings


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
        return replace(base, **given)
    except ValueError as error:
        raise UsageError(str(error)) from error


def rules_in(options: Namespace) -> BlackjackSettings:
    """For commands that need no other setting, and so no installed config."""
    return config.load(options.config).blackjack if options.config else BlackjackSettings()
