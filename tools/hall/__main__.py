"""`python -m tools.hall`: how right and how quick the hub is, with simulated tables."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tools.evaluate.tables import print_table
from tools.hall.trial import Plan, run


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.hall", description=__doc__)
    parser.add_argument("--tables", type=int, default=Plan.tables)
    parser.add_argument("--plies", type=int, default=Plan.plies)
    parser.add_argument("--seconds-a-ply", type=float, default=Plan.seconds_a_ply)
    parser.add_argument("--no-states", dest="has_states", action="store_false", help="events alone")
    parser.add_argument("--queue", type=int, default=Plan.queue, help="the broker's, in messages")
    plan = Plan(**vars(parser.parse_args()))
    program = shutil.which("mosquitto") or shutil.which("/usr/sbin/mosquitto")
    with tempfile.TemporaryDirectory() as folder:
        figures = run(plan, program or sys.exit("mosquitto is not installed"), Path(folder))
    print_table({name: {"": f"{round(figure, 2):g}"} for name, figure in figures.items()})


if __name__ == "__main__":
    main()
