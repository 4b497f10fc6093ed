"""The thread that talks to the machine, one job at a time."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from edge.log import EventLog
from firmware_bridge.robot.driver import Driver
from firmware_bridge.robot.errors import RobotError

IDLE_POLL_S = 0.1


class Worker:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self.fault: RobotError | None = None  # that came between jobs

    def submit[T](self, job: Callable[[], T]) -> Future[T]:
        outcome: Future[T] = Future()
        self._jobs.put((job, outcome))
        return outcome

    def serve(self, log: EventLog) -> None:
        while not log.is_closed:
            with suppress(Empty):
                job, outcome = self._jobs.get(timeout=IDLE_POLL_S)
                try:
                    outcome.set_result(job())
                except RobotError as error:
                    outcome.set_exception(error)
            try:
                self._driver.listen()
            except RobotError as error:
                self.fault = error
        self._driver.close()
