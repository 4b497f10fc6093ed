import fcntl
import os
import pty
import subprocess
import sys

import pytest

from tools.evaluate.processes import until

RUN = [sys.executable, "-m", "edge", "run", "--web", "off"]
# Such a loop spends much of its time holding the event's lock.
WAITER = """
import os, signal, sys
from threading import Timer
from edge.cli.stopping import stop_on_signal

for _ in range(40):
    stop = stop_on_signal()
    Timer(0.001, os.kill, (os.getpid(), signal.Signals[sys.argv[1]])).start()
    while not stop.wait(0):
        pass
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_a_program_that_is_just_asking_whether_to_stop(name):
    subprocess.run([sys.executable, "-c", WAITER, name], check=True, timeout=20)


def test_the_daemon_stops_cleanly_though_nobody_reads_its_output(stills_folder, tmp_path):
    unread, output = os.pipe()
    os.write(output, b" " * fcntl.fcntl(output, fcntl.F_GETPIPE_SZ))
    command = [*RUN, "--source", stills_folder, "--data-dir", tmp_path]
    with subprocess.Popen(["env", "-u", "PYTHONUNBUFFERED", *command], stdout=output) as daemon:
        try:
            until(lambda: list(tmp_path.glob("games/*.pgn")))
            daemon.terminate()
            assert daemon.wait(30) == 0
        finally:
            daemon.kill()
            os.close(unread)
            os.close(output)


def test_a_daemon_that_takes_answers_records_as_a_background_job(stills_folder, tmp_path):
    ours, terminal = pty.openpty()
    command = [*RUN, "--tournament", "--source", stills_folder, "--data-dir", tmp_path]
    job = 'set -m; "$@" & until ls "$0"/games/*.pgn 2>&1; do sleep 0.1; done; kill %1; wait -f %1'
    shell = ["setsid", "--ctty", "--wait", "bash", "-c", job, tmp_path, *command]
    streams = {"stdin": terminal, "stdout": subprocess.DEVNULL, "stderr": terminal}
    subprocess.run(shell, **streams, check=True, timeout=40)
    os.close(ours)
    os.close(terminal)
