"""What the web page costs a table: `python -m tools.evaluate.viewers`.

A camera on loopback shows the demo's positions to the real daemon, one after another. A move's
delay runs from showing its picture to its line on the daemon's output.
"""

import argparse
import asyncio
import json
import random
import socket
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median, stdev
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp

from edge import pipeline
from edge.arrays import Picture
from edge.capture.recording import open_recording
from edge.cli.demo import RECORDING
from edge.events import Move
from edge.games.chess.game import ChessGame
from edge.log import EventLog
from tools.evaluate.processes import Running, free_port
from tools.evaluate.stream import MjpegServer

VIEWERS, WITH_CAMERA = 50, 5
OFF, IDLE, WATCHED, UPLOADING = CASES = "page off", "nobody looks", "50 viewers", "an upload"

_UPGRADE = (
    b"GET /api/live HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@dataclass
class Figures:
    delays: list[float] = field(default_factory=list)
    pushes: list[float] = field(default_factory=list)  # from the move's line to the last viewer
    megabytes: list[float] = field(default_factory=list)


class _Stamped(list[dict[str, Any]]):
    def append(self, event: dict[str, Any]) -> None:
        super().append({**event, "arrived": time.monotonic()})


@contextmanager
def stalled_viewer(port: int) -> Iterator[None]:
    """It joins the feed, and then reads nothing."""
    with socket.socket() as line:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        line.connect(("127.0.0.1", port))
        line.sendall(_UPGRADE)
        if b" 101 " not in line.recv(100):
            raise ConnectionError("the feed refused the viewer")
        yield


def _visit(port: int, case: str) -> list[dict[int, float]]:
    """Until the daemon goes. Gives the time at which each viewer got each ply."""
    url = f"http://127.0.0.1:{port}/api"
    times: list[dict[int, float]] = [{} for _ in range(VIEWERS - 1)]

    async def watch(session: aiohttp.ClientSession, seen: dict[int, float]) -> None:
        async with session.ws_connect(f"{url}/live") as line:
            async for message in line:
                if game := json.loads(message.data).get("table", {}).get("game"):
                    seen.setdefault(len(game["moves"]), time.monotonic())

    async def repeat(session: aiohttp.ClientSession, path: str, body: bytes = b"") -> None:
        while True:
            async with session.request("POST" if body else "GET", url + path, data=body) as answer:
                await answer.read()

    async def visit() -> None:
        async with aiohttp.ClientSession(raise_for_status=True) as session:
            if case == WATCHED:
                jobs = [watch(session, seen) for seen in times]
                jobs += [repeat(session, "/camera.jpg") for _ in range(WITH_CAMERA)]
            else:
                jobs = [repeat(session, "/try/chess/video", RECORDING.read_bytes())]
            with suppress(aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
                await asyncio.gather(*jobs)

    asyncio.run(visit())
    return times


def _positions() -> list[Picture]:
    log = EventLog("demo")
    pipeline.play_out(open_recording(RECORDING), ChessGame(), log)
    log.close()
    times = [0, *(entry.t + 0.2 for entry in log.follow() if isinstance(entry.event, Move))]
    frames = iter(open_recording(RECORDING))
    return [next(frame for frame in frames if frame.t >= t).picture for t in times]


def _play(case: str, positions: list[Picture], figures: Figures, outside: Executor) -> None:
    with ExitStack() as stack:
        camera, port = stack.enter_context(MjpegServer()), free_port()
        flags = ["--source", camera.url, "--data-dir", stack.enter_context(TemporaryDirectory())]
        web = "off" if case == OFF else f"127.0.0.1:{port}"
        daemon = stack.enter_context(Running("run", *flags, "--web", web))
        daemon.events = _Stamped()
        camera.show(positions[0])
        daemon.expect("game_started")
        visitors = outside.submit(_visit, port, case) if case in (WATCHED, UPLOADING) else None
        if case == WATCHED:
            stack.enter_context(stalled_viewer(port))
        time.sleep(2)
        told = {}
        for ply, picture in enumerate(positions[1:], 1):
            time.sleep(random.uniform(0.4, 0.6))
            camera.show(picture)
            shown = time.monotonic()
            told[ply] = daemon.expect("move", ply=ply)["arrived"]
            figures.delays.append(told[ply] - shown)
        time.sleep(0.5)
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        figures.megabytes.append(int(status.partition("VmHWM:")[2].split()[0]) / 1000)
        daemon.stop()
    times = visitors.result() if visitors else []
    if case == WATCHED:
        figures.pushes += [max(seen[ply] for seen in times) - t for ply, t in told.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4, help="for each case, taken in turn")
    games, positions = parser.parse_args().games, _positions()
    results = {case: Figures() for case in CASES}
    # In this process, the visitors' own work would hold up the stopwatch.
    with ProcessPoolExecutor(1, get_context("spawn")) as outside:
        outside.submit(int).result()
        for case in CASES * games:
            _play(case, positions, results[case], outside)
    for case, figures in results.items():
        delays = [1000 * each for each in figures.delays]
        print(
            f"{case:13} {len(delays)} moves: mean delay {mean(delays):.0f} ms "
            f"± {stdev(delays) / len(delays) ** 0.5:.0f}, worst {max(delays):.0f}, "
            f"{mean(figures.delays) / mean(results[OFF].delays):.2f} x page off; "
            f"peak memory {max(figures.megabytes):.0f} MB"
        )
    pushes = [1000 * each for each in results[WATCHED].pushes]
    print(f"the last viewer has a move {median(pushes):.0f} ms later (worst {max(pushes):.0f})")


if __name__ == "__main__":
    main()
