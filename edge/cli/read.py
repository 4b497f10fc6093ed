"""`tablesight read`: what is on the table in each photo."""

import json
import logging
from argparse import Namespace
from itertools import count
from pathlib import Path

from tqdm import tqdm

from edge.arrays import Picture
from edge.capture.photos import jpeg, load_photo_quietly
from edge.cli.readings import Reader, Reading, reader_for
from edge.cli.settings import rules_in
from edge.errors import InputError
from edge.links.stdout import say

_log = logging.getLogger(__name__)


def main(options: Namespace) -> int:
    reader, failed, several = reader_for(rules_in(options)), False, len(options.photos) > 1
    written: set[Path] = set()
    if options.annotate:
        options.annotate.mkdir(parents=True, exist_ok=True)
    for name in tqdm(
        options.photos, unit=" photos", disable=None if several else True, leave=False
    ):
        try:
            reading = _read(reader, Path(name))
        except InputError as error:
            failed = True
            _log.error("%s", error)
            if options.json:
                say(json.dumps({"file": name, "error": str(error)}))
            continue
        if options.json:
            say(json.dumps({"file": name, **reading.fields}))
        else:
            say(_titled(reading.text, name) if several else reading.text)
            if reading.unsure:
                _log.info("%s: unsure of %s", name, " ".join(reading.unsure))
        if options.annotate:
            _annotate(reading.drawn(), options.annotate / Path(name).stem, written)
    return int(failed)


def _titled(text: str, name: str) -> str:
    return f"{name}\n{text}\n" if "\n" in text else f"{text}  {name}"


def _read(reader: Reader, path: Path) -> Reading:
    picture = load_photo_quietly(path)
    try:
        return reader(picture)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _annotate(drawn: Picture, stem: Path, written: set[Path]) -> None:
    """The name is never that of the photo, nor of another photo's annotation in this run."""
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.annotated.jpg") for n in count(1))
    path = next(name for name in names if name not in written)
    written.add(path)
    path.write_bytes(jpeg(drawn))
