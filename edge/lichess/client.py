"""Lichess over HTTP: one request at a time, none soon after a 429, and none sent twice."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from math import ceil
from threading import Lock
from typing import Any, Self
from urllib.parse import urlencode

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, SSLError

from edge.shapes import json_object

PAUSE_S = 60.0  # after a 429
TIMEOUT_S = 10.0
STREAM_TIMEOUT_S = 15.0  # keep-alives come every 6 or 7 s

Form = Mapping[str, object]


class LichessError(Exception):
    """Its message is for a person, and never holds the token."""


class RefusedError(LichessError):
    """The server did nothing. `reason` is in its own words."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"Lichess refused: {reason.rstrip('.')}.")
        self.status, self.reason = status, reason


class UnauthorisedError(LichessError):
    """The token is wrong, or lacks a scope."""


class RateLimitedError(LichessError):
    """The server did nothing, and nothing is sent for `seconds`."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"Lichess asks for a pause. Nothing is sent for {ceil(seconds)} s.")
        self.seconds = seconds


class UnknownOutcomeError(LichessError):
    """The server may or may not have acted."""


class Stream:
    """Yields each object, and None for a keep-alive. It raises if it breaks or falls silent."""

    def __init__(self, response: urllib3.BaseHTTPResponse) -> None:
        self._response, self._is_closed = response, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._response.close()

    def __iter__(self) -> Iterator[dict[str, Any] | None]:
        rest = b""
        try:
            with _explained():
                while not self._is_closed and (chunk := self._response.read1(65536)):
                    *lines, rest = (rest + chunk).split(b"\n")
                    yield from (_parsed(line) if line.strip() else None for line in lines)
        except UnknownOutcomeError:
            if not self._is_closed:
                raise
        finally:
            self._response.close()

    def close(self) -> None:
        """From any thread. The iteration then ends without an error."""
        self._is_closed = True
        with suppress(ValueError, RuntimeError, OSError):  # it has ended already
            self._response.shutdown()


class Client:
    """Every call raises LichessError, or else gives the server's JSON."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self._token = url.rstrip("/"), token
        self._pool = urllib3.PoolManager(retries=False, maxsize=4)
        self._turn, self._paused_until = Lock(), 0.0

    def get(self, path: str) -> dict[str, Any]:
        return _parsed(self._send("GET", path).data)

    def post(self, path: str, form: Form | None = None, text: str | None = None) -> dict[str, Any]:
        return _parsed(self._send("POST", path, form, text).data)

    def stream(self, path: str, form: Form | None = None) -> Stream:
        """Returns once the server has accepted it. With a form it is a POST."""
        return Stream(self._send("GET" if form is None else "POST", path, form, streams=True))

    def quoted(self, said: object) -> str:
        """The server's words, fit for a message."""
        return " ".join(str(said).replace(self._token or "\0", "...").split())[:200]

    def _send(
        self,
        method: str,
        path: str,
        form: Form | None = None,
        text: str | None = None,
        streams: bool = False,
    ) -> urllib3.BaseHTTPResponse:
        if not re.fullmatch(r"\w{0,512}", self._token, re.ASCII):
            raise UnauthorisedError("LICHESS_TOKEN may hold only letters, digits and '_'.")
        headers = {"User-Agent": "Tablesight", "Accept": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        if form is not None:
            headers["Content-Type"], text = "application/x-www-form-urlencoded", _encoded(form)
        elif text is not None:
            headers["Content-Type"] = "text/plain; charset=utf-8"
        with self._turn, _explained():
            if (left := self._paused_until - time.monotonic()) > 0:
                raise RateLimitedError(left)
            response = self._pool.request(
                method,
                self.url + path,
                body=None if text is None else text.encode(),
                headers=headers,
                redirect=False,
                preload_content=not streams,
                timeout=STREAM_TIMEOUT_S if streams else TIMEOUT_S,
            )
            if response.status >= 300:
                raise self._error(response)
        return response

    def _error(self, response: urllib3.BaseHTTPResponse) -> LichessError:
        status, reason = response.status, f"HTTP {response.status}"
        if status == 429:
            asked = response.headers.get("Retry-After", "")
            pause = max(PAUSE_S, min(int(asked), 3600) if asked.isdecimal() else 0)
            self._paused_until = time.monotonic() + pause
            return RateLimitedError(pause)
        with suppress(UnknownOutcomeError, KeyError):
            reason = self.quoted(_parsed(response.data)["error"])
        if status in (401, 403):
            hint = "Check LICHESS_TOKEN and its scopes."
            return UnauthorisedError(f"Lichess does not accept the token ({reason}). {hint}")
        if status >= 500:
            return UnknownOutcomeError(f"Lichess is in trouble ({reason}).")
        if status < 400:
            reason = "the address has moved; check url under [lichess]"
        return RefusedError(status, reason)


@cache
def shared_client(url: str, token: str) -> Client:
    """Whatever uses one token must take turns, and share its pauses."""
    return Client(url, token)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ConnectTimeoutError:  # also a refused connection, or an unknown name
        raise UnknownOutcomeError("Lichess cannot be reached. Check the network.") from None
    except SSLError:
        raise UnknownOutcomeError("No secure connection to Lichess. Check the date.") from None
    except (HTTPError, OSError):
        raise UnknownOutcomeError("Lichess stopped answering.") from None


def _encoded(form: Form) -> str:
    given = ((key, each) for key, each in form.items() if each is not None)
    return urlencode(
        {key: str(each).lower() if type(each) is bool else each for key, each in given},
        errors="replace",
    )


def _parsed(body: bytes) -> dict[str, Any]:
    if (reply := json_object(body)) is not None:
        return reply
    raise UnknownOutcomeError("The answer is not from Lichess. Does this network need a login?")
