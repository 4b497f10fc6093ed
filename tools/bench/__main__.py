"""Time each feature through the interface that users call, and print each figure by its target."""

import argparse
import compileall
import traceback

import cv2

import edge
import firmware_bridge
from tools.bench import commands, daemon, frames, recordings
from tools.bench.footage import FOLDER
from tools.bench.meter import Meter
from tools.dataset import YARDSTICK

PARTS = {
    part.__name__: part
    for part in (
        *(recordings.record, recordings.sizes, recordings.tables, recordings.real, recordings.long),
        frames.frames,
        *(commands.start, commands.read, commands.learn, commands.games, commands.limits),
        *(daemon.run, daemon.links, daemon.page, daemon.hub),
    )
}


def main() -> int:
    epilog = f"Inputs are made once, and kept in {FOLDER}. The status is 1 if a target is missed."
    parser = argparse.ArgumentParser("python -m tools.bench", description=__doc__, epilog=epilog)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {' '.join(PARTS)}")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    if not YARDSTICK.exists():
        parser.error("first make the yardstick: python -m tools.train.yardstick")
    cv2.setNumThreads(1)
    for package in (edge, firmware_bridge):  # as installing would
        compileall.compile_dir(package.__path__[0], quiet=2)
    meter, missed = Meter(YARDSTICK), 0
    for name in names:
        print(name)
        try:
            for figure in PARTS[name](meter):
                print(f"  {figure}", flush=True)
                missed += figure.is_missed
        except Exception:  # the other parts are still worth their minutes
            traceback.print_exc()
            missed += 1
    print(f"targets missed and parts failed: {missed}")
    return int(missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
