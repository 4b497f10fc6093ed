"""The name by which a table is known."""

import hashlib
import socket
from pathlib import Path

_SERIAL = Path("/proc/device-tree/serial-number")
_NETWORK = Path("/sys/class/net")


def default_table_id() -> str:
    """From the board's serial number or else its network card, so that cloned SD cards differ."""
    cards = [device.parent for device in sorted(_NETWORK.glob("*/device"))]
    # An address of any other type was made up, and may change at the next boot.
    burnt_in = [card / "address" for card in cards if _read(card / "addr_assign_type") == b"0\n"]
    seed = next(filter(None, map(_read, [_SERIAL, *burnt_in])), socket.gethostname().encode())
    return f"table-{hashlib.sha256(seed).hexdigest()[:6]}"


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
