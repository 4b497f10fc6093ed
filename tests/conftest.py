import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import chess
import cv2
import pytest

from edge.capture.recording import open_recording
from edge.cli.demo import RECORDING
from tests.listener import Listener
from tools.dataset import DATA
from tools.evaluate.processes import Mosquitto, Running
from tools.evaluate.stream import MjpegServer

cv2.setNumThreads(1)


@pytest.fixture(scope="session", autouse=True)
def _no_data_of_the_users(tmp_path_factory):
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TABLESIGHT_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"may not skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def program():
    def find(name):
        path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/usr/games")
        return path or pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def dev():
    return DATA / "dev" if DATA.is_dir() else pytest.skip(f"no real recordings in {DATA}")


@pytest.fixture(scope="session")
def stage():
    from tools.evaluate.composed import stage

    try:
        return stage()
    except Exception as error:  # moderngl raises a bare Exception
        pytest.skip(f"rendering needs EGL and Mesa: {error}")


@pytest.fixture(scope="session")
def ffmpeg(program):
    def run(*arguments):
        subprocess.run([program("ffmpeg"), "-v", "error", "-y", *map(str, arguments)], check=True)

    return run


@pytest.fixture(scope="session")
def tablesight():
    def run(*arguments):
        command = [sys.executable, "-m", "edge", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture(scope="session")
def demo_moves():
    board = chess.Board()
    game = "e4 Nf6 e5 d5 exd6 e5 Nf3 Be7 dxc7 O-O cxd8=Q Rxd8 Bc4 Nc6 O-O"
    return [board.push_san(san).uci() for san in game.split()]


@pytest.fixture(scope="session")
def demo_events(tablesight):
    return [
        json.loads(line) for line in tablesight("record", RECORDING, "--json").stdout.splitlines()
    ]


@pytest.fixture(scope="session")
def demo_stills(demo_events):
    """The demo's start, then the board after each move."""
    times = [0] + [event["t"] + 0.2 for event in demo_events if event["event_type"] == "move"]
    stills = []
    for frame in open_recording(RECORDING):
        if len(stills) < len(times) and frame.t >= times[len(stills)]:
            stills.append(frame.picture)
    return stills


@pytest.fixture
def stills_folder(tmp_path, demo_stills):
    """The first four plies of the demo."""
    folder = tmp_path / "stills"
    folder.mkdir()
    for index, still in enumerate(demo_stills[:5]):
        cv2.imwrite(str(folder / f"{index}.png"), still)
    return folder


@pytest.fixture
def camera(demo_stills):
    """A live stream of the demo's start. `camera.play(daemon, n)` goes on to its ply n."""

    class Camera(MjpegServer):
        ply = 0

        def play(self, daemon, last):
            while self.ply < last:
                self.ply, seen = self.ply + 1, len(daemon.events)
                self.show(demo_stills[self.ply])
                daemon.expect("move", seen, ply=self.ply)

    with Camera() as server:
        server.show(demo_stills[0])
        yield server


@pytest.fixture
def daemon_with(tmp_path):
    """Starts `tablesight run` on a source and a config, with its data in tmp_path/data."""
    with ExitStack() as running:

        def start(source, config="", *flags, **options):
            path = tmp_path / "config.toml"
            path.write_text(f'source = "{source}"\ndata_dir = "data"\n{config}')
            web = () if "[web]" in config else ("--web", "off")
            return running.enter_context(Running("run", "--config", path, *web, *flags, **options))

        yield start


@pytest.fixture(scope="session")
def chess_set(stage):
    from tests.bench import Set

    return Set(stage)


@pytest.fixture
def bench(chess_set, tmp_path):
    """`with bench(settings) as table` gives a daemon in this process."""
    from tests.bench import Bench

    return partial(Bench, chess_set, tmp_path)


@pytest.fixture(scope="session")
def cuttings(dev):
    from tests.cloth import card_cuttings

    return card_cuttings(dev)


@pytest.fixture
def stockfish(program):
    return program("stockfish")


@pytest.fixture
def mosquitto(program, tmp_path):
    with Mosquitto(program("mosquitto"), tmp_path) as broker:
        yield broker


@pytest.fixture
def listener(mosquitto):
    with Listener(mosquitto.port) as client:
        yield client
