"""`tablesight run` with its links, and `tablesight hub`, on loopback and ptys."""

import random
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import urllib3

from edge.capture.photos import load_photo
from tools.bench import clients, stock
from tools.bench.figures import Figure, Figures, scaling
from tools.bench.meter import Meter, cpu_seconds, peak_megabytes
from tools.evaluate.processes import Mosquitto, Running, free_port, is_listening, until
from tools.evaluate.stream import FPS, MjpegServer
from tools.hall.far import far_server
from tools.hall.tables import Table, connected
from tools.lichess.server import TOKEN

FOLDER_FPS, FRAMES_A_PLY = 14, 3
IDLE_S = 8
LIVE_PLIES = 30
HALL_PLIES, MOVES_A_SECOND = 8, 250


@dataclass(frozen=True)
class Link:
    config: str
    hear: Callable[[int], None]


@dataclass(frozen=True)
class Room:
    folder: Path
    broker: Mosquitto
    web_port: int

    @property
    def links(self) -> dict[str, Link]:
        pty, port = self.folder / "serial", self.web_port
        mqtt = f'[mqtt]\nurl = "{self.broker.url}"\nhome_assistant = true'
        return {
            "MQTT": Link(mqtt, partial(clients.hear_mqtt, self.broker.port)),
            "serial": Link(f'[serial]\nport = "{pty}"', partial(clients.hear_serial, pty)),
            "the page": Link("", partial(clients.hear_page, port)),
        }

    def daemon(self, source: object, links: Sequence[str], more: str = "") -> Running:
        config = self.folder / "config.toml"
        config.write_text("\n".join([more, *(self.links[name].config for name in links)]))
        web = f"127.0.0.1:{self.web_port}" if "the page" in links else "off"
        flags = "--source", source, "--config", config, "--data-dir", self.folder, "--web", web
        # OpenCV's own threads would be counted as the links'.
        return Running("run", *flags, env={"LICHESS_TOKEN": TOKEN, "OPENCV_FOR_THREADS_NUM": "1"})

    @contextmanager
    def hearing(self, links: Sequence[str], ply: int) -> Iterator[None]:
        until(lambda: "the page" not in links or is_listening(self.web_port))
        with ThreadPoolExecutor() as pool:
            heard = [pool.submit(self.links[name].hear, ply) for name in links]
            yield
            for each in heard:
                each.result()


@contextmanager
def room() -> Iterator[Room]:
    program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    with TemporaryDirectory() as root, Mosquitto(program, Path(root)) as broker:
        yield Room(Path(root), broker, free_port())


def played(plies: int, links: Sequence[str]) -> tuple[float, float, float]:
    """The seconds of the frame loop and of all other threads, and the memory."""
    files = sorted(stock.stills(plies).iterdir())
    with room() as at:
        (source := at.folder / "source").mkdir()
        for frame in range(-2 * FOLDER_FPS, len(files) * FRAMES_A_PLY):
            still = files[max(frame // FRAMES_A_PLY, 0)]
            (source / f"{frame + 100}.jpg").symlink_to(still)
        with at.daemon(source, links, f"fps = {FOLDER_FPS}") as daemon:
            pid = daemon.process.pid
            daemon.expect("game_started")
            with at.hearing(links, plies):
                daemon.expect("move")
                before = cpu_seconds(pid, of_main_thread=True), cpu_seconds(pid)
                until(lambda: daemon.of_type("game_ended"), clients.PATIENCE_S)
            loop = cpu_seconds(pid, of_main_thread=True) - before[0]
            return loop, cpu_seconds(pid) - before[1] - loop, peak_megabytes(pid)


def links(meter: Meter) -> Figures:
    plies, every = stock.LONG_GAME // 10, ["MQTT", "serial", "the page"]
    for names in ([], *([name] for name in every)):
        name = " and ".join(["PGN files", *names])
        yield Figure(f"{name}: a ply", 1000 * played(plies, names)[1] / plies, "ms")
    few, many = played(plies, every), played(10 * plies, every)
    yield Figure("all of them, in a game of 300 plies: a ply", 100 * many[1] / plies, "ms")
    seconds = few[0] + few[1], many[0] + many[1]
    yield from scaling("run with all of them, 300 plies over 30", seconds, (few[2], many[2]))


def run(meter: Meter) -> Figures:
    """A 720p MJPEG camera, and every link that a table needs no more hardware for."""
    pictures = list(map(load_photo, sorted(stock.stills(LIVE_PLIES).iterdir())))
    with room() as at, MjpegServer() as camera, far_server() as (url, round_id, _):
        more = (
            f'[dgt]\nport = "{at.folder}/dgt"\n[speech]\nsay = "all"\ncommand = ["true"]\n'
            f'[lichess]\nurl = "{url}"\nbroadcast_round = "{round_id}"'
        )
        camera.show(pictures[0])
        with at.daemon(camera.url, list(at.links), more) as daemon:
            pid = daemon.process.pid
            daemon.expect("game_started")
            yield Figure("from the start to a game", cpu_seconds(pid), "s")
            with at.hearing(list(at.links), LIVE_PLIES):
                time.sleep(1)
                before = cpu_seconds(pid)
                time.sleep(IDLE_S)
                idle = (cpu_seconds(pid) - before) / IDLE_S
                yield Figure(
                    f"a still table at {FPS} frames/s, decoding included", 100 * idle, "% core"
                )
                for ply, picture in enumerate(pictures[1:], 1):
                    camera.show(picture)
                    daemon.expect("move", ply=ply)
                    _get(at, "camera.jpg")
            yield Figure("with every link on: memory", peak_megabytes(pid), "MB", 150)


def _get(at: Room, path: str) -> None:
    answer = urllib3.request("GET", f"http://127.0.0.1:{at.web_port}/api/{path}", timeout=120)
    if answer.status != 200:
        raise RuntimeError(f"{path}: HTTP {answer.status}")


def page(meter: Meter) -> Figures:
    with room() as at, MjpegServer() as camera:
        (at.folder / "games").symlink_to(stock.stored_games(10_000) / "games")
        with at.daemon(camera.url, ["the page"]) as daemon:
            until(lambda: is_listening(at.web_port))
            for path, times in {"games": 10, "games/game-00001": 10, "games.pgn": 1}.items():
                before = cpu_seconds(daemon.process.pid)
                for _ in range(times):
                    _get(at, path)
                seconds = (cpu_seconds(daemon.process.pid) - before) / times
                yield Figure(f"/api/{path}, with 10,000 games", 1000 * seconds, "ms")


def hall(count: int) -> tuple[float, float]:
    """The hub's seconds and memory."""
    tables = [Table(f"table-{number}") for number in range(1, count + 1)]
    games = [list(table.play(HALL_PLIES, random.Random(table.name))) for table in tables]
    with room() as at:
        flags = (
            "--mqtt",
            at.broker.url,
            "--data-dir",
            at.folder,
            "--web",
            f"127.0.0.1:{at.web_port}",
        )
        with Running("hub", *flags) as hub:
            pid, pgn, client = hub.process.pid, at.folder / "games.pgn", connected(at.broker.port)
            until(lambda: "is connected" in hub.errors and pgn.exists())
            before = cpu_seconds(pid)
            for ply in range(HALL_PLIES):
                for table, game in zip(tables, games, strict=True):
                    for event in (event for events in game[ply : ply + 1] for event in events):
                        client.publish(f"tablesight/{table.name}/event", event, qos=1)
                    time.sleep(1 / MOVES_A_SECOND)
            until(lambda: (text := pgn.read_text()).count("[Result") == count and '"*"' not in text)
            client.disconnect()
            return cpu_seconds(pid) - before, peak_megabytes(pid)


def hub(meter: Meter) -> Figures:
    few, many = hall(50), hall(500)
    yield Figure("500 tables: a move", 1000 * many[0] / (500 * HALL_PLIES), "ms")
    yield Figure("500 tables: memory", many[1], "MB", 150)
    yield Figure("500 tables over 50: CPU", many[0] / few[0], "times")
