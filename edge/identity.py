"""The name by which a table is known."""

import hashlib
import socket
from pathlib import Path

_PI_SERIAL = Path("/proc/device-tree/serial-number")


def default_table_id() -> str:
    """From a Pi's serial number, so that cloned SD cards differ; elsewhere from the host name."""
    seed = _PI_SERIAL.read_bytes() if _PI_SERIAL.exists() else socket.gethostname().encode()
    return f"table-{hashlib.sha256(seed).hexdigest()[:6]}"
