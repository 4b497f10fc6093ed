"""Where the page listens, and the links that lead there."""

import errno
import fcntl
import socket
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from edge.config import Config
from edge.errors import InputError
from edge.storage import DataDir, load, save
from edge.web.access import needs_token
from edge.web.settings import Unnamed, WebSettings, listen_address

SPARE_PORTS = 20
PORT_FILE = "web_port.json"

_EVERYWHERE = ("0.0.0.0", "::")
_SIOCGIFADDR = 0x8915


@dataclass(frozen=True)
class _Port:
    port: int
    format: Literal[1] = 1


def bind(listen: str) -> socket.socket:
    host, port = _address(listen)
    spares = [*range(port + 1, port + SPARE_PORTS), 0] if isinstance(listen, Unnamed) else []
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for each in (port, *spares):
        try:
            return socket.create_server((host, each), family=family, dualstack_ipv6=host == "::")
        except (OSError, ValueError) as error:
            is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
            cause = "another program has that port" if is_taken else str(error)
    raise InputError(f"cannot serve the page at {listen}: {cause}; change --web or [web] listen")


def configured_port(listen: str) -> int:
    return _address(listen)[1]


def is_moved(listen: str, port: int) -> bool:
    return configured_port(listen) not in (port, 0)


def note_port(folder: DataDir, port: int) -> None:
    """So that `tablesight link` knows the port of a running table."""
    with suppress(OSError):
        save(_Port(port), folder.root / PORT_FILE)


def port_in_use(config: Config) -> int:
    folder = DataDir(config.folder)
    noted = load(_Port, folder.root / PORT_FILE)
    return noted.port if noted and folder.is_claimed() else configured_port(config.web.listen)


def urls(listen: str, port: int, token: str | None = None) -> list[str]:
    """The token goes after `#`, which a browser sends to nobody."""
    host, _ = _address(listen)
    hosts = [*_own_addresses(), f"{own_name()}.local"] if host in _EVERYWHERE else [host]
    key = f"#token={quote(token, safe='')}" if token else ""
    return [f"http://{f'[{each}]' if ':' in each else each}:{port}/{key}" for each in hosts]


def whereabouts(web: WebSettings, port: int) -> str:
    """For the log, so without the token."""
    cause = "The usual port is taken, so the" if is_moved(web.listen, port) else "The"
    hint = " (`tablesight link` adds the token)" if needs_token(web) else ""
    return f"{cause} page is at {urls(web.listen, port)[0]}{hint}"


def own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def _address(listen: str) -> tuple[str, int]:
    address = listen_address(listen)
    if not address:
        raise InputError("the web page is off; set listen under [web]")
    return address


def _own_addresses() -> list[str]:
    found = []
    with socket.socket(type=socket.SOCK_DGRAM) as probe, suppress(OSError):
        for _, name in socket.if_nameindex():
            with suppress(OSError):  # it has no IPv4 address
                reply = fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                found.append(socket.inet_ntoa(reply[20:24]))
    return [each for each in found if not each.startswith("127.")]
