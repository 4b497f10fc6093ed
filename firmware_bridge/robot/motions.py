"""A step as straight moves of the head, with a grip and a release."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import chess

from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Point
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Carry, Step


class Move(NamedTuple):
    target: Point
    feed: float


Motion = Move | Literal["grip", "release"]


def carry_motions(settings: RobotSettings, head: Point, step: Carry) -> list[Motion]:
    return _lift(settings, head, step) if settings.overhead else _slide(settings, head, step)


def park_motions(settings: RobotSettings, head: Point) -> list[Motion]:
    if not settings.park:
        return []
    park = Point(*settings.park)
    if not settings.overhead:
        return [Move(park._replace(z=head.z), settings.travel_feed)]
    return _over_and_down(settings, head, park, park.z, settings.travel_feed)


def require_within_limits(settings: RobotSettings, motions: Iterable[Motion]) -> None:
    for motion in motions:
        if isinstance(motion, Move) and not settings.allows(*motion.target):
            raise RobotError(
                f"{motion.target} is outside the limits", "stay within them, or correct them"
            )


def check_plan(settings: RobotSettings, steps: Iterable[Step]) -> None:
    """Raise RobotError if a key is missing, or if any step would leave the limits."""
    settings.require("play")
    for step in steps:
        if isinstance(step, Carry):
            above = step.path[0]._replace(z=step.travel_z)
            require_within_limits(settings, carry_motions(settings, above, step))


def dry_run(settings: RobotSettings, steps: Iterable[Step]) -> Iterator[str]:
    """Each step and its motions as lines of text, from the park place and back to it."""
    head = Point(*settings.park) if settings.park else None
    commands = {"grip": settings.grip_commands, "release": settings.release_commands}

    def describe(motions: list[Motion]) -> Iterator[str]:
        nonlocal head
        require_within_limits(settings, motions)
        for motion in motions:
            if not isinstance(motion, Move):
                yield f"  {motion}: {', '.join(commands[motion]) or 'no command is set'}"
            elif motion.target != head:
                head = motion.target
                yield f"  move to {head} at {motion.feed:g} mm/min"

    for step in steps:
        yield str(step)
        if isinstance(step, Carry):
            start = head or step.path[0]._replace(z=step.travel_z if settings.overhead else 0)
            yield from describe(carry_motions(settings, start, step))
    if head and settings.park:
        yield "Park"
        yield from describe(park_motions(settings, head))


def _lift(settings: RobotSettings, head: Point, step: Carry) -> list[Motion]:
    height = settings.grip_height(chess.piece_name(step.piece.piece_type))
    pick, drop = (end._replace(z=end.z + height) for end in (step.path[0], step.path[-1]))
    return [
        *_over_and_down(settings, head, pick, step.travel_z, settings.travel_feed),
        "grip",
        *_over_and_down(settings, pick, drop, step.travel_z, settings.carry_feed),
        "release",
        Move(drop._replace(z=step.travel_z), settings.lift_feed),
    ]


def _over_and_down(
    settings: RobotSettings, start: Point, end: Point, lowest: float, feed: float
) -> list[Motion]:
    z = max(start.z, lowest)
    return [
        Move(start._replace(z=z), settings.lift_feed),
        Move(end._replace(z=z), feed),
        Move(end, settings.lift_feed),
    ]


def _slide(settings: RobotSettings, head: Point, step: Carry) -> list[Motion]:
    path = [point._replace(z=head.z) for point in step.path]
    # The piece trails the magnet, so the magnet goes that much too far.
    path[-1] = path[-2].towards(path[-1], 1 + settings.drag / math.dist(path[-2], path[-1]))
    return [
        Move(path[0], settings.travel_feed),
        "grip",
        *(Move(point, settings.carry_feed) for point in path[1:]),
        "release",
    ]
