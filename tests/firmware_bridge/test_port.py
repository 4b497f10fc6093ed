import os
import subprocess
import sys
import termios
import tty
from contextlib import closing
from pathlib import Path

import pytest

from firmware_bridge.port import Port
from tests.firmware_bridge.support import Adapter, open_client, until

FRAME = b"<" + b"x" * 61 + b">"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "port"


def assert_both_ways(port, end):
    end.write(b"\r\x03\xff")
    heard = bytearray()
    until(lambda: len(heard) >= 3, lambda: heard.extend(port.read(0.01)))
    assert port.write(b"\n\x11\x80")
    until(lambda: len(end.read(0.01)) >= 3)
    assert (heard, end.take(99), port.trouble) == (b"\r\x03\xff", b"\n\x11\x80", "")


def test_a_device_may_come_late_and_be_unplugged(path):
    with closing(Port(path, 9600)) as port:
        assert "does not exist" in port.trouble and not port.write(b"lost")
        for openings in (1, 2):
            with closing(Adapter(path)) as adapter:
                until(lambda: port.is_connected, lambda: port.read(0.01))
                assert port.openings == openings
                assert_both_ways(port, adapter)
            until(lambda: port.trouble, lambda: port.read(0.01))
            assert not port.write(b"lost")


def test_each_client_of_a_pty_starts_afresh(path):
    with closing(Port(path, 9600, make_pty=True)) as port:
        for openings in range(1, 5):
            assert not port.write(b"to nobody")
            with closing(open_client(path)) as client:
                assert_both_ways(port, client)
                assert port.openings == openings and port.write(b"never read")
                mode = termios.tcgetattr(client.fd)
                mode[tty.LFLAG] |= termios.ECHO | termios.ICANON
                termios.tcsetattr(client.fd, termios.TCSANOW, mode)
            until(lambda: not port.is_connected, lambda: port.read(0.01))
    assert not list(path.parent.iterdir()) and not port.write(b"closed")


def test_a_stalled_client_gets_few_and_whole_frames(path):
    with closing(Port(path, 9600, make_pty=True)) as port, closing(open_client(path)) as client:
        accepted = []
        until(
            lambda: port.trouble,
            lambda: accepted.append(port.write(FRAME)),
            lambda: port.read(0.002),
        )
        assert "not being read" in port.trouble and not port.write(FRAME)
        until(lambda: len(client.read(0.01)) >= len(FRAME) * sum(accepted))
        assert client.take(10**6) == FRAME * sum(accepted) and sum(accepted) < 100
        assert_both_ways(port, client)


def test_a_frame_that_the_kernel_took_in_part_is_finished(path):
    long_frame = bytes(range(256)) * 1000
    with closing(Adapter(path)) as adapter, closing(Port(path, 9600)) as port:
        assert port.write(long_frame) and not port.write(FRAME)
        until(lambda: len(adapter.read(0.001)) >= len(long_frame), lambda: port.read(0))
        assert adapter.received == long_frame


def test_its_own_stale_link_is_replaced_even_when_the_number_was_taken(path, tmp_path):
    crash = f"import os; from firmware_bridge.port import Port; p = Port({str(path)!r}, 9600, True)"
    subprocess.run([sys.executable, "-c", f"{crash}; os._exit(0)"], check=True)
    stale = os.readlink(path)  # noqa: PTH115
    with closing(Adapter(tmp_path / "other")) as other:
        # Other programs take pty numbers too, so the coincidence is arranged.
        path.unlink()
        path.symlink_to(f"{stale.rpartition('/')[0]}/{(tmp_path / 'other').resolve().name}")
        with closing(Port(path, 9600, make_pty=True)) as port, closing(open_client(path)) as client:
            assert_both_ways(port, client)
        assert other.read() == b""


def test_a_live_link_of_another_port_is_left_alone(path):
    with closing(Port(path, 9600, make_pty=True)) as first:
        with closing(Port(path, 9600, make_pty=True)) as second:
            assert "in use" in second.trouble
        with closing(open_client(path)) as client:
            assert_both_ways(first, client)


def test_a_link_to_a_device_is_used_and_kept(path):
    with closing(Adapter(path)) as adapter:
        with closing(Port(path, 9600, make_pty=True)) as port:
            assert_both_ways(port, adapter)
            assert "in use" in Port(path, 9600).trouble
        assert path.exists()


def test_a_file_or_a_foreign_dangling_link_is_kept(path, tmp_path):
    path.write_text("notes")
    (link := tmp_path / "link").symlink_to(tmp_path / "unplugged")
    assert "cannot be used as a serial port" in Port(path, 9600, make_pty=True).trouble
    assert "does not exist" in Port(link, 9600, make_pty=True).trouble
    assert path.read_text() == "notes" and link.readlink().name == "unplugged"


def test_an_absent_device_is_not_shadowed():
    path = Path("/dev/ttyTablesightTest")
    with closing(Port(path, 9600, make_pty=True)) as port:
        assert "does not exist" in port.trouble and not path.is_symlink()
