"""`tablesight read`: the position in each photo."""

import json
import logging
from argparse import Namespace
from itertools import count
from pathlib import Path

import chess
from tqdm import tqdm

from edge.capture.photos import jpeg, load_photo
from edge.errors import InputError
from edge.games.chess.annotate import annotated
from edge.games.chess.photo import Photo, PhotoReader
from edge.links.console import say
from edge.native import stderr_muted

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    reader, failed, several = PhotoReader(options.corners), False, len(options.photos) > 1
    written: set[Path] = set()
    if options.annotate:
        options.annotate.mkdir(parents=True, exist_ok=True)
    for name in tqdm(
        options.photos, unit=" photos", disable=None if several else True, leave=False
    ):
        try:
            photo = _read(reader, Path(name))
        except InputError as error:
            failed = True
            _log.error("%s", error)
            if options.json:
                say(json.dumps({"file": name, "error": str(error)}))
            continue
        if options.json:
            say(json.dumps({"file": name, **photo.to_json()}))
        else:
            say(photo.board.board_fen() + (f"  {name}" if several else ""))
            if photo.uncertain:
                _log.info(
                    "%s: unsure of %s", name, " ".join(map(chess.square_name, photo.uncertain))
                )
        if options.annotate:
            _annotate(photo, options.annotate / Path(name).stem, written)
    return int(failed)


def _read(reader: PhotoReader, path: Path) -> Photo:
    with stderr_muted():  # libpng and libjpeg would repeat our error
        picture = load_photo(path)
    try:
        return reader.read(picture)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _annotate(photo: Photo, stem: Path, written: set[Path]) -> None:
    """The name is never that of the photo, nor of another photo's annotation in this run."""
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.annotated.jpg") for n in count(1))
    path = next(name for name in names if name not in written)
    written.add(path)
    path.write_bytes(jpeg(annotated(photo, photo.uncertain)))
