"""Leads a person through showing the robot the four corner squares."""

import re
from collections.abc import Callable

from firmware_bridge.robot.driver import Driver
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import CORNERS, Geometry, Point
from firmware_bridge.robot.planner import Planner

WARNING = (
    "The camera does not guard the robot while it is taught; Ctrl-C stops it.\n"
    "Clear the board and keep your hands away. Type yes to home the robot:"
)
HOW = "Type steps in mm, such as `x+50 y-2.5`, and `ok` when it is there."
_STEP = re.compile(r"([xyz]) ?([-+]?\d+(?:\.\d+)?)")


def teach(driver: Driver, ask: Callable[[str], str]) -> Geometry:
    if ask(f"{driver.connect()}.\n{WARNING}") != "yes":
        raise RobotError("The robot was not homed", "nothing is saved")
    driver.home()
    geometry = Geometry.from_corners({corner: _lead(driver, corner, ask) for corner in CORNERS})
    Planner(driver.settings, geometry)  # refuses a board that the machine cannot serve
    return geometry


def _lead(driver: Driver, corner: str, ask: Callable[[str], str]) -> Point:
    part = "tips of the gripper down on" if driver.settings.overhead else "magnet under"
    note = f"Bring the {part} the centre of {corner}. {HOW}"
    while (line := ask(f"{note}\n{driver.position()} >".lstrip())) != "ok":
        steps = {f"d{axis}": float(length) for axis, length in _STEP.findall(line)}
        note = HOW if not steps or _STEP.sub("", line).strip() else _jog(driver, steps)
    return driver.position()


def _jog(driver: Driver, steps: dict[str, float]) -> str:
    try:
        driver.jog(**steps)
    except RobotError as error:
        if not driver.homed:
            raise
        return f"{error}."
    return ""
