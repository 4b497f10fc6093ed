"""A serial port that outlasts unplugging, and a pty that stands in for one."""

import errno
import fcntl
import grp
import os
import select
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import serial

_RETRY_S = 0.5
_NAP_S = 0.02  # neither a device nor a pty's client announces its arrival
_DRAIN_S = 0.2
_MAX_UNREAD = 1024  # bytes: a second at 9600 baud
_OWN_LINK = "/dev/./pts/"  # nobody else spells it so, which tells our links from socat's
_TROUBLES = {
    errno.ENOENT: "does not exist; plug the device in, or correct the path",
    errno.EACCES: "may not be used; check its permissions (devices need the dialout group)",
    errno.EAGAIN: "is in use; stop the other program that has it",
    errno.EBUSY: "is in use; stop the other program that has it",
}


class Port:
    """For one thread. `openings` rises whenever the device, or a pty's client, arrives."""

    def __init__(self, path: str | Path, baud: int, make_pty: bool = False) -> None:
        self.path, self._baud, self._make_pty = Path(path), baud, make_pty
        self.trouble, self.openings, self.is_connected = "", 0, False
        self._line: _Device | _Pty | None = None
        self._unsent, self._retry_at = b"", 0.0
        self._connect()

    @property
    def is_pty(self) -> bool:
        return isinstance(self._line, _Pty)

    def read(self, timeout: float) -> bytes:
        """What has arrived. It may return nothing before the timeout is over."""
        if not (line := self._connect()):
            time.sleep(max(0, min(timeout, _NAP_S)))
            return b""
        with self._surviving():
            events = _wait(line.fd, select.POLLIN | (select.POLLOUT * bool(self._unsent)), timeout)
            self._flush(line)
            if events & ~select.POLLOUT:
                return line.read()
        return b""

    def write(self, frame: bytes) -> bool:
        """Send all of a frame without waiting, or none of it (False) if nobody is reading."""
        if line := self._connect():
            with self._surviving():
                self._flush(line)
                if self._unsent or line.unread() > _MAX_UNREAD:
                    self.trouble = f"{self.path} is not being read; restart what is connected to it"
                    return False
                self._unsent, self.trouble = frame, ""
                self._flush(line)
                return True
        return False

    def close(self) -> None:
        self._drop()
        self._retry_at = float("inf")

    def _flush(self, line: "_Device | _Pty") -> None:
        if self._unsent:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(line.fd, self._unsent) :]

    def _connect(self) -> "_Device | _Pty | None":
        if not self._line and time.monotonic() >= self._retry_at:
            self._open()
        if self._line:
            with self._surviving():
                has_peer = self._line.has_peer()
                if has_peer != self.is_connected:
                    self.is_connected, self._unsent, self.trouble = has_peer, b"", ""
                    self.openings += has_peer
                    if isinstance(self._line, _Pty) and not has_peer:
                        self._line.reset()
        return self._line if self.is_connected else None

    def _open(self) -> None:
        self._retry_at = time.monotonic() + _RETRY_S
        try:
            is_pty = self._make_pty and _is_free_for_pty(self.path)
            self._line = _Pty(self.path) if is_pty else _Device(self.path, self._baud)
            self.trouble = ""
        except (OSError, ValueError, termios.error) as error:
            other = f"cannot be used as a serial port ({error}); correct the path or the baud rate"
            self.trouble = f"{self.path} {_TROUBLES.get(getattr(error, 'errno', 0), other)}"

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except BlockingIOError:
            pass
        except (OSError, termios.error):
            self._drop()
            self.trouble = f"{self.path} was disconnected; plug it in again"

    def _drop(self) -> None:
        if self._line:
            with suppress(OSError, termios.error):
                self._line.close()
        self._line, self.is_connected, self._unsent = None, False, b""


class _Device:
    def __init__(self, path: Path, baud: int) -> None:
        self._serial = serial.Serial(str(path), baud, timeout=0, exclusive=True)
        self.fd = self._serial.fileno()

    def has_peer(self) -> bool:
        return True

    def read(self) -> bytes:
        if data := os.read(self.fd, 4096):
            return data
        raise ConnectionError  # readable but empty: how an unplugged adapter looks

    def unread(self) -> int:
        return self._serial.out_waiting

    def close(self) -> None:
        with self._serial:
            if self.unread():  # or the kernel would wait half a minute for a stalled reader
                time.sleep(_DRAIN_S)
                self._serial.reset_output_buffer()


class _Pty:
    """Its client's end is kept closed, so that a hang-up says that there is no client."""

    def __init__(self, link: Path) -> None:
        lock = link.with_name(f".{link.name}.lock")  # held while the link is live
        with ExitStack() as undo:
            fcntl.flock(undo.enter_context(lock.open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            undo.callback(lock.unlink, missing_ok=True)
            self.fd, client = os.openpty()
            undo.callback(os.close, self.fd)
            self._name = _OWN_LINK + Path(os.ttyname(client)).name
            with suppress(OSError, LookupError):  # open to those who may use real ports
                os.fchown(client, -1, grp.getgrnam("dialout").gr_gid)
                os.fchmod(client, 0o660)
            os.close(client)
            os.set_blocking(self.fd, False)
            self.reset()
            _remove_own_link(link)
            link.symlink_to(self._name)
            undo.callback(_remove_own_link, link)
            self.close = undo.pop_all().close

    def has_peer(self) -> bool:
        return _wait(self.fd, select.POLLIN, 0) != select.POLLHUP

    def read(self) -> bytes:
        with suppress(OSError):  # the client has just left
            return os.read(self.fd, 4096)
        return b""

    def unread(self) -> int:
        with suppress(OSError), self._client_end() as fd:  # a client may lock others out
            return int.from_bytes(fcntl.ioctl(fd, termios.FIONREAD, bytes(4)), sys.byteorder)
        return 0

    def reset(self) -> None:
        """Leave the next client neither the last one's settings nor its unread bytes."""
        with self._client_end() as fd:
            tty.setraw(fd, termios.TCSANOW)
            termios.tcflush(fd, termios.TCIFLUSH)

    @contextmanager
    def _client_end(self) -> Iterator[int]:
        fd = os.open(self._name, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            yield fd
        finally:
            os.close(fd)


def _wait(fd: int, events: int, timeout: float) -> int:
    poller = select.poll()
    poller.register(fd, events)
    return sum(happened for _, happened in poller.poll(max(0, timeout) * 1000))


def _is_free_for_pty(path: Path) -> bool:
    folder = Path(os.path.realpath(path.parent))
    is_for_devices = folder.is_relative_to("/dev") and not folder.is_relative_to("/dev/shm")
    return _is_own_link(path) or not (is_for_devices or os.path.lexists(path))


def _is_own_link(path: Path) -> bool:
    return path.is_symlink() and os.readlink(path).startswith(_OWN_LINK)  # noqa: PTH115 keeps "/./"


def _remove_own_link(path: Path) -> None:
    if _is_own_link(path):
        path.unlink()
