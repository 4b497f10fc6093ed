"""Makes the driver that the settings name, and runs a plan on it."""

from collections.abc import Callable, Sequence

from firmware_bridge.robot.arm import Arm
from firmware_bridge.robot.driver import Driver, Guard
from firmware_bridge.robot.graveyard import Graveyard
from firmware_bridge.robot.grbl import Grbl
from firmware_bridge.robot.marlin import Marlin
from firmware_bridge.robot.messages import MessageDriver, Transport
from firmware_bridge.robot.motions import check_plan
from firmware_bridge.robot.serial_steps import SerialTransport
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Ask, Step


def make_driver(settings: RobotSettings, guard: Guard, mqtt: Transport | None = None) -> Driver:
    """Nothing is opened until it connects or homes."""
    settings.require("move")
    if settings.driver == "mqtt":
        assert mqtt, "the mqtt driver needs its transport"
        return MessageDriver(settings, guard, mqtt)
    if settings.driver == "serial":
        return MessageDriver(settings, guard, SerialTransport(str(settings.port), settings.baud))
    if settings.driver == "grbl":
        return Grbl(settings, guard)
    return Marlin(settings, guard) if settings.driver == "marlin" else Arm(settings, guard)


def execute(
    driver: Driver, steps: Sequence[Step], graveyard: Graveyard, save: Callable[[Graveyard], None]
) -> Ask | None:
    """Carry out a plan as far as its first Ask, which is returned, and park.

    What `save` was last given is true whenever the process dies: slots are unknown while a step
    works on them, and until pieces that were moved aside are back. If it raises, nothing moves.
    After an Ask or an error, plan afresh from what the board shows.
    """
    check_plan(driver.settings, steps)
    driver.require_homed()
    saved, ask = graveyard, None
    for step in steps:
        if isinstance(step, Ask):
            ask = step
            break
        if saved.during(step) != saved:
            save(saved := saved.during(step))
        driver.carry(step)
        graveyard = graveyard.after(step)
        if not step.interim and graveyard != saved:
            save(saved := graveyard)
    driver.park()
    return ask
