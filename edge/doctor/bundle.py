"""What someone needs to replay a failure, in one zip file with no secrets."""

import json
import platform
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from edge.capture.settings import shown
from edge.config import Config
from edge.doctor.finding import Finding
from edge.journal import Journal
from edge.storage import DataDir

EVENTS = 2000

_PACKAGES = ("tablesight", "numpy", "opencv", "ai-edge", "chess", "paho", "picamera2")


def write_bundle(path: Path, config: Config, findings: Sequence[Finding]) -> int:
    """Returns the number of frames in it."""
    folder = DataDir(config.folder)
    is_sound = not any(each.check == "journal" and each.verdict == "fail" for each in findings)
    entries = Journal(folder.journal, only_reads=True).latest(EVENTS) if is_sound else []
    frames = sorted(folder.frames.glob("*.jpg"))
    packages = [
        each for each in distributions() if each.name.replace("_", "-").startswith(_PACKAGES)
    ]
    versions = sorted({f"{each.name} {each.version}" for each in packages})
    report = [platform.platform(), f"Python {platform.python_version()}", *versions, *findings]
    settings = _public(config) | {"source": shown(config.source)}
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.writestr("report.txt", "".join(f"{line}\n" for line in report))
        bundle.writestr("settings.json", json.dumps(settings, indent=1, default=str))
        bundle.writestr("events.jsonl", "".join(f"{each.to_json()}\n" for each in entries))
        for file in [folder.calibration, *frames]:
            if file.exists():  # the daemon may be pruning them
                bundle.write(file, file.relative_to(folder.root))
    return len(frames)


def _public(settings: Any) -> dict[str, Any]:
    """A setting that may hold a secret is marked by being left out of `repr`."""
    values = {each.name: getattr(settings, each.name) for each in fields(settings) if each.repr}
    return {name: _public(each) if is_dataclass(each) else each for name, each in values.items()}
