"""Streams that are joined again whenever they break."""

from collections.abc import Callable
from threading import Thread

from edge.lichess.client import (
    Client,
    LichessError,
    RateLimitedError,
    RefusedError,
    Stream,
    UnauthorisedError,
)
from edge.lichess.online import Json
from edge.log import EventLog
from edge.public.backoff import backoff

FIRST_WAIT_S, LONGEST_WAIT_S = 0.5, 8.0  # a clock may be running
TOKEN_WAIT_S = 5.0


def wait_after(error: LichessError, usual: float) -> float:
    if isinstance(error, RateLimitedError):
        return error.seconds
    return max(usual, TOKEN_WAIT_S) if isinstance(error, UnauthorisedError) else usual


class Lasting:
    """`take` hears each message in this stream's own thread. `report` hears each trouble."""

    def __init__(
        self,
        client: Client,
        path: str,
        log: EventLog,
        take: Callable[[Json], None],
        report: Callable[[str], None],
    ) -> None:
        self._client, self._path, self._log = client, path, log
        self._take, self._report = take, report
        self._stream: Stream | None = None
        self.is_up = self.is_over = self.is_refused = False
        self._has_taken = self._is_garbled = False

    @property
    def is_current(self) -> bool:
        """Whether what was last taken came over the present connection."""
        return self.is_up and self._has_taken

    def start(self) -> None:
        Thread(target=self._run, daemon=True).start()

    def rejoin(self) -> None:
        if stream := self._stream:
            self.is_up = False
            stream.close()

    def close(self) -> None:
        self.is_over = True
        self.rejoin()

    def _run(self) -> None:
        failures = 0
        while not (self.is_over or self._log.is_closed):
            failures, least_s = failures + 1, 0.0
            try:
                failures = 1 if self._listen() else failures
            except LichessError as error:
                self.is_refused = isinstance(error, RefusedError)
                self._report(f"{error} Trying again.")
                least_s = wait_after(error, 0)
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                self._is_garbled = True
                self._report(
                    f"Lichess sent what this table cannot follow: {self._client.quoted(error)}."
                )
            self.is_up = False
            self._log.rest(max(least_s, backoff(failures, FIRST_WAIT_S, LONGEST_WAIT_S)))

    def _listen(self) -> bool:
        """Whether it was sound for a while. Two tables on one token cut each other off."""
        with self._client.stream(self._path) as self._stream:
            self._has_taken, self.is_up, heard = False, True, 0
            if not self._is_garbled:  # the same may come again
                self._report("")
            for message in self._stream:
                heard += 1
                if message and not self.is_over:
                    self._take(message)
                    self._has_taken = True
                elif self._is_garbled:
                    self._is_garbled = False
                    self._report("")
                if self.is_over:
                    break
        return heard > 1
