"""CPU time, with the yardstick timed in between so that both suffer the same noise."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Self

from edge.vision.model import load_interpreter

TURN_S, POLL_S = 0.25, 0.01

Command = Sequence[object]


def tablesight(*words: object) -> Command:
    return sys.executable, "-m", "edge", *words


def cpu_ms(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return (time.process_time() - start) * 1000


def peak_megabytes(pid: int) -> float:
    """Not from `wait4`, whose figure includes the parent's memory."""
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000


def cpu_seconds(pid: int, of_main_thread: bool = False) -> float:
    stat = Path(f"/proc/{pid}", f"task/{pid}" * of_main_thread, "stat").read_text()
    return sum(map(int, stat.split()[13:15])) / os.sysconf("SC_CLK_TCK")


class Job:
    """A process that runs only in its turns."""

    def __init__(self, command: Command) -> None:
        self._words, self._output = list(map(str, command)), TemporaryFile("w+")  # noqa: SIM115
        self._process: subprocess.Popen[bytes] | None = None
        self.seconds = self.wall_s = self.megabytes = self.main_thread_s = 0.0
        self.status: int | None = None
        self.output = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._output.close()

    def take_turn(self, seconds: float) -> None:
        start = time.monotonic()
        self._process = process = self._process or subprocess.Popen(
            self._words, stdout=self._output, stderr=subprocess.STDOUT
        )
        os.kill(process.pid, signal.SIGCONT)
        while self.status is None and time.monotonic() < start + seconds:
            time.sleep(POLL_S)
            self._poll(process)
        if self.status is None:
            os.kill(process.pid, signal.SIGSTOP)
        self.wall_s += time.monotonic() - start

    def _poll(self, process: subprocess.Popen[bytes]) -> None:
        with suppress(IndexError):  # it has ended
            self.megabytes = peak_megabytes(process.pid)
        self.main_thread_s = cpu_seconds(process.pid, of_main_thread=True)
        has_ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if has_ended:
            self.status = process.returncode = os.waitstatus_to_exitcode(status)
            self.seconds = usage.ru_utime + usage.ru_stime
            self._output.seek(0)
            self.output = self._output.read()


class Meter:
    def __init__(self, yardstick: Path) -> None:
        self._yardstick = load_interpreter(yardstick)
        self._yardstick.invoke()
        self.unit_ms = cpu_ms(self._yardstick.invoke)  # as of the latest measurement

    def units(self, jobs: Iterable[Callable[[], object]]) -> list[float]:
        times = [(cpu_ms(job), cpu_ms(self._yardstick.invoke)) for job in jobs]
        self.unit_ms = median(unit for _, unit in times)
        return [ms / self.unit_ms for ms, _ in times]

    def run(self, *commands: Command, status: int = 0) -> list[Job]:
        """The processes take turns, one at a time. Each must end with the `status`."""
        units = []
        with ExitStack() as stack:
            jobs = [stack.enter_context(Job(command)) for command in commands]
            while running := [job for job in jobs if job.status is None]:
                for job in running:
                    job.take_turn(TURN_S)
                units.append(cpu_ms(self._yardstick.invoke))
        self.unit_ms = median(units)
        for command, job in zip(commands, jobs, strict=True):
            if job.status != status:
                raise RuntimeError(f"{command} ended with {job.status}: {job.output[-500:]}")
        return jobs
