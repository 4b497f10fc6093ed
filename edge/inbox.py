"""Checks the commands that arrive, and queues them for the frame loop."""

from collections.abc import Iterator
from concurrent.futures import Future
from queue import Full, Queue

from edge.commands import KINDS, Command
from edge.errors import CommandError
from edge.shapes import build, json_object, nearest

MAX_WAITING = 32
MAX_BYTES = 16_000


def arguments_in(payload: bytes | bytearray) -> dict[str, object]:
    if len(payload) > MAX_BYTES:
        raise CommandError(f"a command holds at most {MAX_BYTES} bytes")
    if (arguments := json_object(payload or b"{}")) is None:
        raise CommandError("give the arguments as one JSON object, or nothing")
    return arguments


def parse(name: str, arguments: object) -> Command:
    if name not in KINDS:
        raise CommandError(f"there is no command {name[:40]!r}; {nearest(name[:40], KINDS)}")
    try:
        return build(KINDS[name], arguments)
    except ValueError as error:
        raise CommandError(str(error)[:400]) from error


class Inbox:
    def __init__(self) -> None:
        self._waiting: Queue[tuple[Command, Future[None]]] = Queue(MAX_WAITING)

    def submit(self, command: Command) -> Future[None]:
        """The outcome is known once its events are in the log. It fails with CommandError."""
        outcome: Future[None] = Future()
        try:
            self._waiting.put_nowait((command, outcome))
        except Full:
            outcome.set_exception(CommandError(f"{MAX_WAITING} commands are waiting; slow down"))
        return outcome

    def take(self) -> Iterator[tuple[Command, Future[None]]]:
        for _ in range(self._waiting.qsize()):
            command, outcome = self._waiting.get_nowait()
            if outcome.set_running_or_notify_cancel():
                yield command, outcome
