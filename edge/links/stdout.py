"""Results on standard output. Apart from the console, so that `read` need not load PGN."""

import sys


def say(text: str) -> None:
    """Print a result without tearing a progress bar. The daemon has none, and is spared tqdm."""
    bars = sys.modules.get("tqdm")
    (bars.tqdm.write if bars else print)(f"{text}\n", end="")
    sys.stdout.flush()
