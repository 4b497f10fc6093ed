"""The [web] table. Imports nothing heavy."""

import re
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from edge.shapes import secret

OFF = "off"


class Unnamed(str):
    """An address that nobody asked for, so another port will do if it is taken."""


DEFAULT = Unnamed("127.0.0.1:8420")


def listen_address(text: str) -> tuple[str, int] | None:
    if text == OFF:
        return None
    wrong = ValueError("give HOST:PORT, such as 127.0.0.1:8420, or off")
    try:
        url = urlsplit(f"//{text}")
        host, port = url.hostname, url.port
    except ValueError as error:
        raise wrong from error
    if not host or port is None:
        raise wrong
    return host, port


def host_name(text: str) -> None:
    if not re.fullmatch(r"[a-z0-9.-]{1,253}", text):
        raise ValueError("give a name in lower case, such as chess.example.org, with no port")


@dataclass(frozen=True)
class WebSettings:
    listen: Annotated[str, listen_address] = DEFAULT
    token: str = secret("TABLESIGHT_WEB_TOKEN")
    spectators: bool = False  # whether the board may be watched without the token
    hosts: tuple[Annotated[str, host_name], ...] = ()  # further names, such as a proxy's

    @property
    def is_on(self) -> bool:
        return self.listen != OFF
