"""The `tablesight` command. Each subcommand imports what it needs only when it runs."""

import atexit
import logging
import os
import sys
from importlib import import_module

from edge.cli.flags import parse
from edge.cli.stopping import leave_stuck_threads
from edge.errors import InputError, UsageError

# OpenCV reads these when it is imported. Its own complaints would bury ours.
_OPENCV = {
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "OPENCV_IO_MAX_IMAGE_PIXELS": str(120_000_000),
    "OPENBLAS_NUM_THREADS": "1",
}


def main() -> int:
    status = _run()
    atexit.register(leave_stuck_threads, status)  # by then, every file has been written
    return status


def _run() -> int:
    os.environ.update(_OPENCV | dict(os.environ))
    sys.stdout.reconfigure(  # type: ignore[union-attr]
        encoding="utf-8", errors="surrogateescape", line_buffering=True
    )
    logging.basicConfig(level=logging.INFO, format="tablesight: %(message)s")
    options = parse(sys.argv[1:])
    try:
        return int(import_module(f"edge.cli.{options.command}").main(options))
    except UsageError as error:
        logging.error("%s", error)
        return 2
    except InputError as error:
        logging.error("%s", error)
    except BrokenPipeError:  # the reader of our output has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        logging.error("%s: %s", error.filename or "cannot write the output", error.strerror)
    except KeyboardInterrupt:
        return 130
    return 1
