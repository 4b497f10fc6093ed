"""The access token: where it comes from, and when it is needed."""

import json
import os
import re
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal

from edge.config import Config
from edge.errors import InputError, UsageError
from edge.storage import load
from edge.web.settings import WebSettings, listen_address

TOKEN_FILE = "web_token.json"


@dataclass(frozen=True)
class _Kept:
    token: str = field(repr=False)
    format: Literal[1] = 1


def needs_token(web: WebSettings) -> bool:
    """Not while only this machine can reach the page, unless a token is set."""
    host, _ = listen_address(web.listen) or ("", 0)
    with suppress(ValueError):
        host = "localhost" if ip_address(host).is_loopback else host
    return bool(host != "localhost" or web.token or web.hosts)


def token_for(config: Config) -> str | None:
    """None if none is needed. One that is not set is made once, and kept in the data folder."""
    if not needs_token(config.web):
        return None
    if not config.web.token:
        return _kept_token(config.folder / TOKEN_FILE)
    if not re.fullmatch(r"[!-~]{12,200}", config.web.token):
        raise UsageError("web.token must be 12 to 200 ASCII letters, digits or signs")
    return config.web.token


def _kept_token(path: Path) -> str:
    try:
        if not path.exists():
            _create(path)
    except OSError as error:
        raise InputError(f"cannot keep the page's token in {path}: {error.strerror}") from error
    kept = load(_Kept, path)
    if not (kept and kept.token):
        raise InputError(f"cannot read the page's token in {path}; try sudo, or delete the file")
    return kept.token


def _create(path: Path) -> None:
    """With mode 600 from the start. If two processes try at once, the first one's stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=path.parent, prefix=".token") as draft:
        json.dump(asdict(_Kept(secrets.token_urlsafe(18))), draft)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
