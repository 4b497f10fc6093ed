"""Measure the product with default settings and no corners given, and draw its failures."""

import argparse
from pathlib import Path

import cv2

from tools.dataset import BUILD, DATA, boardless_photos, examples
from tools.evaluate.cards_and_dice import count_imagined, evaluate_things
from tools.evaluate.cost import evaluate_cost
from tools.evaluate.games import evaluate_games
from tools.evaluate.kills import evaluate_kills
from tools.evaluate.learning import evaluate_learning
from tools.evaluate.photos import evaluate_photos


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.evaluate", description=__doc__)
    suites = ["real", "games", "photos", "learning", "thinned", "composed", "idle", "kills"]
    suites += ["cards", "dice", "towns"]
    parser.add_argument(
        "suite", nargs="?", choices=suites, default="real", help="real is games and photos"
    )
    parser.add_argument("--data", type=Path, default=DATA / "dev")
    parser.add_argument("--only", default="", help="set-ups whose name holds this")
    parser.add_argument("--failures", type=Path, default=BUILD / "failures")
    parser.add_argument("--first-seed", type=int, default=1000, help="lower seeds are for tuning")
    parser.add_argument("--games", type=int, help="default: 110 composed, or 12 idle")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--kills", type=int, default=200)
    options = parser.parse_args()
    cv2.setNumThreads(1)

    if options.suite in ("composed", "idle"):
        from tools.evaluate.composed import evaluate_composed  # needs OpenGL

        idle = options.suite == "idle"
        count = options.games or (12 if idle else 110)
        evaluate_composed(range(options.first_seed, options.first_seed + count), idle, options.jobs)
        return
    if options.suite == "kills":
        evaluate_kills(options.kills, options.first_seed)
        return
    if not options.data.is_dir():
        parser.error(f"no labelled data in {options.data}")
    options.failures.mkdir(parents=True, exist_ok=True)
    if options.suite == "towns":
        from tools.evaluate.towns import evaluate_towns  # needs OpenGL

        evaluate_towns(options.data, options.first_seed, options.failures)
    games, photos = (
        [each for each in examples(options.data / task) if options.only in each.setup]
        for task in ("chess-games", "chess-photos")
    )
    if options.suite in ("real", "games", "thinned"):
        evaluate_games(games, options.suite == "thinned", options.failures)
    if options.suite in ("real", "photos"):
        evaluate_photos(photos, games, boardless_photos(options.data), options.failures)
    if options.suite == "learning":
        evaluate_learning(games)
    if options.suite in ("cards", "dice"):
        shown = [e for e in examples(options.data / options.suite) if options.only in e.setup]
        evaluate_things(options.suite, shown, options.failures)
        count_imagined(options.suite, [each.path for each in photos], options.failures)
        evaluate_cost(options.suite, shown)
    print(f"failures are drawn in {options.failures}")


if __name__ == "__main__":
    main()
