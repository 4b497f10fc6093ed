"""The real daemon, with this test in systemd's place."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

PATIENCE_S = 60


@contextmanager
def notices_from_daemon(address, folder):
    """Yields the process, and its notices as they come."""
    config = folder / "config.toml"
    config.write_text('source = "/dev/v4l/by-id/absent"\ndata_dir = "data"\n')
    command = [sys.executable, "-m", "edge", "run", "--config", config, "--web", "off"]
    environment = os.environ | {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "300000"}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("\0" + address[1:] if address.startswith("@") else address)
        systemd.settimeout(PATIENCE_S)
        with subprocess.Popen(command, env=environment) as daemon:
            try:
                yield daemon, iter(lambda: systemd.recv(4096).decode(), None)
            finally:
                daemon.kill()


@pytest.mark.parametrize("address", ["{}/notify", "@{}"], ids=["path", "abstract"])
def test_without_a_camera_it_is_ready_feeds_the_watchdog_and_stops(tmp_path, address):
    with notices_from_daemon(address.format(tmp_path), tmp_path) as (daemon, notices):
        assert next(notices) == "READY=1"
        # More than one, so that it is not only a change of status that feeds it.
        for _ in range(5):
            assert next(notices).startswith("WATCHDOG=1\nSTATUS=There is no camera at")
        daemon.terminate()
        assert next(each for each in notices if "WATCHDOG" not in each) == "STOPPING=1"
        assert daemon.wait(PATIENCE_S) == 0
