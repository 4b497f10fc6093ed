"""What the two kinds of network camera share."""

from urllib.parse import SplitResult, urlsplit

from edge.capture.outlet import CameraError
from edge.capture.settings import shown

TIMEOUT_S = 5


def split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        # After a bare / ? or # in a password, the user's name would be taken for the host.
        is_sound = parts.hostname and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        is_sound = False
    if not is_sound:
        raise CameraError(
            f"{shown(url)} is not a valid address. In a password, write / ? # and a space "
            "as %2F %3F %23 and %20."
        )
    return parts


def unreachable(url: str) -> CameraError:
    return CameraError(f"Cannot reach {shown(url)}. Check its power, the network and the address.")
