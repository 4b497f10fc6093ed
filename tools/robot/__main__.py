"""Act out the plans for random games on a simulated table, and count what goes wrong."""

import argparse
import statistics
import sys

from tools.robot.games import BUILDS, play_games


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.robot", description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each kind of machine")
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1")
    failed = False
    for name, build in BUILDS.items():
        tally = play_games(build, range(options.first_seed, options.first_seed + options.games))
        times = [1000 * seconds for seconds in tally.move_seconds]
        print(f"{name}: {len(tally.failures)} of {options.games} games failed")
        print("  " + ", ".join(f"{kind} {count}" for kind, count in sorted(tally.counts.items())))
        print(f"  planning a move: mean {statistics.mean(times):.2f} ms, worst {max(times):.0f} ms")
        for failure in tally.failures[:5]:
            print(f"  {failure}")
        failed |= bool(tally.failures)
    sys.exit(failed)


if __name__ == "__main__":
    main()
