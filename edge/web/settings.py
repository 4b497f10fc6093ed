"""The [web] table. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from edge.shapes import secret

OFF = "off"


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


@dataclass(frozen=True)
class WebSettings:
    listen: Annotated[str, listen_address] = "127.0.0.1:8420"
    token: str = secret("TABLESIGHT_WEB_TOKEN")

    @property
    def is_on(self) -> bool:
        return self.listen != OFF
