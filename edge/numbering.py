"""Keeps `seq` and `t` counting up across restarts, even past events that the disk refused."""

import hashlib
import os
import struct
from contextlib import suppress
from pathlib import Path

SKIP = 100_000  # more events than a table makes in a month

_RAM = Path("/dev/shm")
_NOTE = struct.Struct("qd")


class Numbering:
    """A note in RAM outlives a kill. After a reboot there is none, so `seq` skips ahead."""

    def __init__(self, journal: Path | None, stored_seq: int, stored_t: float) -> None:
        self._note: int | None = None
        self.seq, self.t = stored_seq and stored_seq + SKIP, stored_t
        if not journal:
            return
        name = hashlib.sha256(bytes(journal.resolve())).hexdigest()[:16]
        with suppress(OSError, struct.error):
            flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
            self._note = os.open(_RAM / f"tablesight-{os.getuid()}-{name}", flags, 0o600)
            seq, t = _NOTE.unpack(os.pread(self._note, _NOTE.size, 0))
            if seq >= stored_seq:
                self.seq, self.t = seq, t

    def next(self, t: float) -> int:
        self.seq += 1
        if self._note is not None:
            with suppress(OSError):
                os.pwrite(self._note, _NOTE.pack(self.seq, t), 0)
        return self.seq
