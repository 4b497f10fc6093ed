"""Passes an order to the running hub, through a socket that only its user can open."""

import json
import socket
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from threading import Thread
from typing import Any

from edge.errors import InputError
from edge.hub.desk import Desk

# Used from within its folder, since a socket's whole path may hold only about 100 bytes.
_NAME = "orders.sock"
_MAX_BYTES = 100_000
_WAIT_S = 30


@contextmanager
def taking_orders(folder: Path, desk: Desk) -> Iterator[None]:
    """Enter it before any thread that may open a relative path starts."""

    class Handler(StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, ValueError):
                outcome = desk.order(str(json.loads(self.rfile.readline(_MAX_BYTES))))
                error = outcome.exception()
                reply = {"error": str(error)} if error else {"message": outcome.result()}
                hall = {"round": desk.round(), "tables": desk.tables()}
                self.wfile.write(json.dumps(reply | hall).encode())

    with chdir(folder):
        Path(_NAME).unlink(missing_ok=True)
        server = ThreadingUnixStreamServer(_NAME, Handler, bind_and_activate=False)
        server.server_bind()
        Path(_NAME).chmod(0o600)
        server.server_activate()
    server.daemon_threads = True
    Thread(target=server.serve_forever, args=(0.2,), daemon=True).start()
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()


def give_order(folder: Path, line: str) -> dict[str, Any]:
    """Returns its `message`, and the `round` and `tables` after it."""
    try:
        with socket.socket(socket.AF_UNIX) as hub:
            hub.settimeout(_WAIT_S)
            with chdir(folder):
                hub.connect(_NAME)
            hub.sendall(json.dumps(line).encode() + b"\n")
            with hub.makefile("rb") as answer:
                reply: dict[str, Any] = json.load(answer)
    except PermissionError as error:
        raise InputError(f"{folder}: only the hub's user may give orders; try sudo") from error
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError) as error:
        raise InputError(f"no hub is running in {folder.parent}; try --data-dir") from error
    except (OSError, ValueError) as error:
        raise InputError("the hub did not answer; see its log") from error
    if "error" in reply:
        raise InputError(reply["error"])
    return reply
