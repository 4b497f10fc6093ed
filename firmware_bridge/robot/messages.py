"""Drives any other robot by acknowledged messages, a whole step in each. See docs/robot.md."""

import math
import secrets
from collections.abc import Mapping
from itertools import count, pairwise
from time import monotonic
from typing import Any, Protocol

from firmware_bridge.robot.driver import POLL, REHOME, Driver, Guard
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.geometry import Point
from firmware_bridge.robot.motions import Move
from firmware_bridge.robot.settings import RobotSettings
from firmware_bridge.robot.steps import Carry

Message = Mapping[str, Any]


class Transport(Protocol):
    """Raises RobotError when the connection is lost. It never keeps a message for later."""

    def send(self, message: Message) -> None: ...
    def receive(self, timeout: float) -> list[Message]: ...
    def close(self) -> None: ...


class MessageDriver(Driver):
    def __init__(self, settings: RobotSettings, guard: Guard, transport: Transport) -> None:
        super().__init__(settings, guard)
        self._transport = transport
        run = secrets.token_hex(3)  # so that no id comes again after a restart
        self._ids = (f"{run}-{number}" for number in count(1))
        self._replies: dict[str, Message] = {}  # for the request under way, and its holds
        self._hold_id = ""

    def _connect(self) -> str:
        return str(self._request("identify").get("name", "A robot that takes steps"))[:60]

    def _home(self) -> None:
        self._request("home")

    def _carry(self, step: Carry) -> None:
        length = sum(math.dist(*leg) for leg in pairwise(step.path))
        self._request(
            "carry",
            60 * length / self.settings.carry_feed,
            piece=step.piece.symbol(),
            origin=step.origin,
            target=step.target,
            path=[_numbers(point) for point in step.path],
        )

    def _park(self) -> None:
        park = self.settings.park
        self._request("park", 0, **({"position": _numbers(Point(*park))} if park else {}))

    def _move(self, move: Move) -> None:
        self._request("move", position=_numbers(move.target))

    def _position(self) -> Point:
        reply = self._request("position")
        try:
            return Point(*map(float, reply["position"]))
        except (KeyError, TypeError, ValueError):
            raise RobotError("The robot gave no position", "have it answer x, y and z") from None

    def _request(self, action: str, seconds: float = 0, **fields: object) -> Message:
        if not self._connecting:  # until `identify` is sent, there may be nothing to listen to
            self._before_sending()
        self._replies.clear()
        id_ = self._send(action, **fields)
        self._expect(lambda: self._replies[id_], self._answer_time, f"acknowledge '{action}'")
        allowed = self.settings.timeout + seconds
        self._expect(lambda: self._is_done(id_), allowed, f"finish '{action}'")
        return self._replies[id_]

    def _send(self, action: str, **fields: object) -> str:
        id_ = next(self._ids)
        self._replies[id_] = {}
        self._transport.send({"action": action, "id": id_, **fields})
        return id_

    def _is_done(self, id_: str) -> bool:
        return self._replies[id_].get("status") == "done"

    def _listen(self, seconds: float) -> None:
        for reply in self._transport.receive(seconds):
            status, id_ = reply.get("status"), str(reply.get("id", ""))
            is_awaited = id_ in self._replies and not self._is_done(id_)
            is_unprompted = not id_ and not self._connecting
            if status == "reset" and not self._connecting:
                raise RobotError("The robot was reset and has lost its position", REHOME)
            if status == "error" and (is_awaited or is_unprompted):
                detail = str(reply.get("detail", "no detail"))[:200]
                raise RobotError(f"The robot reported an error: {detail!r}", REHOME)
            if status in ("accepted", "done") and is_awaited:
                self._replies[id_] = reply

    def _pause(self) -> None:
        self._hold_id = self._send("hold")

    def _is_paused(self) -> bool:
        return self._is_done(self._hold_id)

    def _resume(self) -> None:
        self._send("resume")

    def _stop(self) -> None:
        id_, deadline = self._send("abort"), monotonic() + self._answer_time
        while monotonic() < deadline:
            if any(reply.get("id") == id_ for reply in self._transport.receive(POLL)):
                break
        self._replies.clear()

    def _close(self) -> None:
        self._transport.close()


def _numbers(point: Point) -> list[float]:
    return [round(value, 2) for value in point]
