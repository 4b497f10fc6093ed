"""Step messages on the acknowledged line protocol: the action, then key=value words."""

import secrets
from collections import deque
from itertools import count

from firmware_bridge.lines import Channel
from firmware_bridge.port import Port
from firmware_bridge.robot.errors import RobotError
from firmware_bridge.robot.messages import Message


class SerialTransport:
    def __init__(self, path: str, baud: int) -> None:
        self._path, self._baud = path, baud
        self._open: tuple[Port, Channel] | None = None
        self._waiting: deque[list[str]] = deque()
        self._numbers = count(secrets.randbelow(10**6))  # or a restart could look like a repeat

    def send(self, message: Message) -> None:
        action = message["action"]
        words = [action, *(f"{k}={_text(v)}" for k, v in message.items() if k != "action")]
        if action in ("abort", "identify"):  # whatever has not arrived by now never must
            self._waiting.clear()
            self._channel().send(next(self._numbers), words)
        else:
            self._waiting.append(words)
            self._send_next()

    def receive(self, timeout: float) -> list[Message]:
        replies = self._channel().poll(timeout)
        self._send_next()
        return [_reply(words) for words in replies]

    def close(self) -> None:
        if self._open:
            self._open[0].close()
        self._open = None
        self._waiting.clear()

    def _send_next(self) -> None:
        channel = self._channel()
        if self._waiting and channel.is_idle:
            channel.send(next(self._numbers), self._waiting.popleft())

    def _channel(self) -> Channel:
        if not self._open:
            port = Port(self._path, self._baud)
            self._open = port, Channel(port)
        port, channel = self._open
        # Left alone, the port would reopen and hand an old step to a robot that has restarted.
        if not port.is_connected or port.openings > 1:
            trouble = port.trouble or f"{self._path} was disconnected"
            self.close()
            raise RobotError(f"The robot's port {trouble}", "then home the robot again")
        return channel


def _text(value: object) -> str:
    return ",".join(map(_text, value)) if isinstance(value, list) else str(value)


def _reply(words: list[str]) -> Message:
    fields = {key: value for key, _, value in (word.partition("=") for word in words[1:])}
    position = {"position": fields["position"].split(",")} if "position" in fields else {}
    return {**fields, **position, "status": words[0]}
