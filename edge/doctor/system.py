"""Checks the disk, the permissions and the power."""

import grp
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from edge.capture.settings import shown
from edge.config import Config
from edge.doctor.finding import Finding
from edge.errors import InputError
from edge.journal import Journal
from edge.storage import DataDir

LEAST_FREE_MB = 50

_DEVICES = ("video[0-9]*", "media[0-9]*", "dma_heap/*", "ttyUSB*", "ttyACM*", "ttyGS*")
_THROTTLED = Path("/sys/devices/platform/soc/soc:firmware/get_throttled")
_UNDER_VOLTAGE, _TOO_HOT = 0x10001, 0x80008  # now, or since the boot


def check_disk(config: Config) -> Iterator[Finding]:
    folder = DataDir(config.folder)
    existing = next(
        each for each in (folder.root, *folder.root.absolute().parents) if each.exists()
    )
    free_mb = shutil.disk_usage(existing).free // 10**6
    try:
        if free_mb >= LEAST_FREE_MB:
            with tempfile.TemporaryFile(dir=existing) as probe:
                os.write(probe.fileno(), b"probe")
                os.fsync(probe.fileno())
    except OSError as error:
        fix = "Give it to this user, remount it for writing, or set data_dir."
        yield Finding("disk", "fail", f"Cannot write in {existing}: {error.strerror}. {fix}")
    else:
        room = f"{folder.root} has {free_mb} MB free."
        if free_mb < LEAST_FREE_MB:
            yield Finding("disk", "fail", f"{room} Delete files, or use a larger card.")
        else:
            yield Finding("disk", "ok", room)
    if folder.journal.exists():
        yield _journal(folder)


def check_permissions(config: Config, config_file: Path | None) -> Iterator[Finding]:
    devices = [each for pattern in _DEVICES for each in Path("/dev").glob(pattern)]
    barred = [each for each in devices if not os.access(each, os.R_OK | os.W_OK)]
    if barred:
        yield Finding("permissions", "note", how_to_open(barred[0]))
    has_secrets = config.has_secrets or shown(config.source) != config.source
    if config_file and has_secrets and config_file.stat().st_mode & 0o004:
        fix = f"If a secret is in it: chmod o-r {config_file}"
        yield Finding("permissions", "note", f"Anyone here can read the config file. {fix}")
    elif not barred:
        yield Finding("permissions", "ok", "No camera or port is barred to this user.")


def check_power() -> Iterator[Finding]:
    if not _THROTTLED.exists():
        return
    flags = int(_THROTTLED.read_text(), 16)
    if flags & _UNDER_VOLTAGE:
        yield Finding("power", "fail", "The voltage has dropped. Use the official power supply.")
    elif flags & _TOO_HOT:
        yield Finding("power", "note", "The Pi has slowed down from heat. Add a heat sink.")
    else:
        yield Finding("power", "ok", "No low voltage or overheating since the boot.")


def how_to_open(device: Path) -> str:
    group = str(device.stat().st_gid)
    with suppress(KeyError):  # in a container, the group may have no name
        group = grp.getgrgid(int(group)).gr_name
    return f"This user may not open {device}. Run: sudo usermod -aG {group} USER, and log in again."


def _journal(folder: DataDir) -> Finding:
    try:
        Journal(folder.journal, only_reads=True).verify()
    except (InputError, sqlite3.Error) as error:
        fix = "Stop the daemon and move the file away; the PGN files keep the games."
        return Finding("journal", "fail", f"{error}. {fix}")
    return Finding("journal", "ok", f"{folder.journal} is sound.")
