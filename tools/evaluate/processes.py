"""The real daemon and a real Mosquitto, as processes to start, watch and kill."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Thread
from typing import Any, Self


def until[T](condition: Callable[[], T | None], seconds: float = 40) -> T:
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.02)
    return outcome


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Running:
    """`tablesight ... --json`. Its `events` and `errors` pile up across restarts."""

    def __init__(
        self, *words: object, env: Mapping[str, str] | None = None, through: Sequence[str] = ()
    ) -> None:
        self.command = [*through, sys.executable, "-m", "edge", *map(str, words), "--json"]
        self.events: list[dict[str, Any]] = []
        self._env = {**os.environ, **(env or {})}
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.kill()
        if failure:
            print(*self.events[-25:], self.errors, sep="\n", file=sys.stderr)
        self._stderr.close()

    @property
    def errors(self) -> str:
        file = self._stderr.fileno()  # whose offset the process shares, so it must not move
        return os.pread(file, os.fstat(file).st_size, 0).decode(errors="replace")

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=self._env,
        )
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def type(self, line: str) -> None:
        assert self.process.stdin
        os.write(self.process.stdin.fileno(), f"{line}\n".encode())

    def kill(self) -> None:
        self.process.kill()
        self._reap()

    def stop(self) -> int:
        self.process.terminate()
        return self._reap()

    def of_type(self, event_type: str, since: int = 0, **fields: object) -> list[dict[str, Any]]:
        wanted = {"event_type": event_type, **fields}.items()
        return [each for each in self.events[since:] if all(each.get(k) == v for k, v in wanted)]

    def expect(self, event_type: str, since: int = 0, **fields: object) -> dict[str, Any]:
        """Waits for such an event, from the index `since` on."""
        return until(lambda: self.of_type(event_type, since, **fields))[0]

    def _reap(self) -> int:
        status = self.process.wait(30)
        self._reader.join()
        assert self.process.stdin
        self.process.stdin.close()
        return status

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self.events.append(json.loads(line))


class Mosquitto:
    """On loopback. It keeps its subscribers' sessions across restarts."""

    def __init__(self, program: str, folder: Path, extra: str = "allow_anonymous true") -> None:
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._command = [program, "-c", str(folder / "mosquitto.conf")]
        (folder / "mosquitto.conf").write_text(
            f"user root\npersistence true\npersistence_location {folder}/\n"
            f"listener {self.port} 127.0.0.1\n{extra}\n"
        )
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        until(lambda: is_listening(self.port))

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
