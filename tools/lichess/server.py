"""The HTTP side: tokens, the rules on pace, streams, and faults made to order."""

import json
import re
import select
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty
from threading import RLock, Thread
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from tools.lichess.board import BoardApi
from tools.lichess.broadcasts import BroadcastApi
from tools.lichess.protocol import Answer, Feed, RefusalError, Request

TOKEN = "lip_0nlyForTheLocalServer"
STALL, DROP = -1, -2  # in place of a status: never answer, or hang up

_ERRORS = {400: "Not your turn, or game already over", 401: "No such token", 429: "Slow down"}


@dataclass
class Fault:
    pattern: str
    status: int
    times: int  # that are left
    acts: bool
    text: str | None
    retry_after: int | None


class Lichess(ThreadingHTTPServer):
    """`board` and `broadcasts` hold the state. A correct client leaves `violations` empty."""

    def __init__(self, pause_s: float = 60, pace: float = 1) -> None:
        """`pause_s` must pass after a 429. `pace` scales the time between keep-alives."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.token = f"http://127.0.0.1:{self.server_port}", TOKEN
        self.scopes = {"board:play", "study:read", "study:write"}
        self.pause_s, self.pace, self.lock = pause_s, pace, RLock()
        self.board, self.broadcasts = BoardApi(self.lock), BroadcastApi(self.url)
        self.requests: list[Request] = []
        self.violations: list[str] = []
        self.feeds: list[tuple[str, Feed]] = []
        self.unanswered: set[socket.socket] = set()
        self.is_closed = False
        self._faults: list[Fault] = []
        self._paused_until = 0.0

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.is_closed = True
        self.drop_streams()
        self.shutdown()
        self.server_close()

    def fail(
        self,
        pattern: str,
        status: int,
        times: int = 1,
        acts: bool = False,
        text: str | None = None,
        retry_after: int | None = None,
    ) -> Fault:
        """For the next requests whose path matches. If it `acts`, they take effect even so."""
        self._faults.append(fault := Fault(pattern, status, times, acts, text, retry_after))
        return fault

    def drop_streams(self, pattern: str = "") -> None:
        for feed in self.open_streams(pattern):
            feed.is_dropped = True
            feed.end()

    def silence_streams(self, pattern: str = "") -> None:
        """They stay open, and carry nothing more."""
        for feed in self.open_streams(pattern):
            feed.is_silent = True

    def open_streams(self, pattern: str = "") -> list[Feed]:
        return [feed for path, feed in self.feeds[:] if feed.is_open and re.search(pattern, path)]

    def asked(self, pattern: str) -> list[Request]:
        return [each for each in self.requests[:] if re.search(pattern, each.path)]

    def admit(self, request: Request, connection: socket.socket) -> Fault | None:
        with self.lock:
            self.requests.append(request)
            if not all(map(_is_hung_up, self.unanswered)):
                self.violations.append(f"{request.path}: sent while another was unanswered")
            if request.t < self._paused_until:
                self.violations.append(f"{request.path}: sent too soon after a 429")
            if self.token in f"{request.path} {request.query} {request.text}":
                self.violations.append("the token was sent outside its header")
            self.unanswered.add(connection)
            due = (f for f in self._faults if f.times and re.search(f.pattern, request.path))
            if fault := next(due, None):
                fault.times -= 1
                if fault.status == 429:
                    self._paused_until = request.t + max(self.pause_s, fault.retry_after or 0)
            return fault

    def answer(self, request: Request, authorization: str | None) -> Answer:
        try:
            with self.lock:
                return self._route(request, authorization)
        except RefusalError as refusal:
            if refusal.is_violation:
                self.violations.append(f"{request.path}: {refusal}")
            return refusal.status, {"error": str(refusal)}

    def _route(self, request: Request, authorization: str | None) -> Answer:
        for pattern, scope, serve in (*self.board.routes, *self.broadcasts.routes):
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                if (authorization or scope is not None) and authorization != f"Bearer {self.token}":
                    raise RefusalError(_ERRORS[401], 401)
                if scope and scope not in self.scopes:
                    raise RefusalError(f"Missing scope: {scope}", 403)
                if isinstance(answer := serve(request, *found.groups()), Feed):
                    self.feeds.append((request.path, answer))
                return answer
        raise RefusalError("Not found", 404, is_violation=True)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Lichess

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()

    def log_message(self, *_: Any) -> None:
        """`requests` is the log."""

    def do_POST(self) -> None:
        server, request = self.server, self._request()
        if server.is_closed:
            raise ConnectionAbortedError
        fault = server.admit(request, self.connection)
        try:
            if not fault or fault.acts:
                answer = server.answer(request, self.headers["Authorization"])
            while fault and fault.status == STALL and not self._is_over():
                time.sleep(0.02)
        finally:
            with server.lock:
                server.unanswered.remove(self.connection)
        if fault:
            if fault.status in (STALL, DROP):
                raise ConnectionAbortedError
            answer = fault.status, {"error": fault.text or _ERRORS.get(fault.status, "Oops")}
        request.status, body = answer if isinstance(answer, tuple) else (200, answer)
        self.send_response(request.status)
        if fault and fault.retry_after:
            self.send_header("Retry-After", str(fault.retry_after))
        if isinstance(body, Feed):
            self._stream(body)
        elif isinstance(body, str):
            self._send("application/x-chess-pgn", body.encode())
        else:
            self._send("application/json", json.dumps(body).encode())

    do_GET = do_POST  # noqa: N815

    def _request(self) -> Request:
        url, kind = urlsplit(self.path), self.headers.get("Content-Type", "").partition(";")[0]
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        form = dict(parse_qsl(text)) if kind == "application/x-www-form-urlencoded" else {}
        if kind == "application/json":  # which Lichess takes in place of a form
            given = (json.loads(text or "{}") or {}).items()
            form = {k: v if type(v) is str else json.dumps(v) for k, v in given if v is not None}
        query = dict(parse_qsl(url.query))
        return Request(self.command, url.path, query, form, text, kind, time.monotonic())

    def _send(self, kind: str, body: bytes) -> None:
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, feed: Feed) -> None:
        self.send_header("Content-Type", "application/x-ndjson")
        self.send_header("Transfer-Encoding", "chunked")
        self.close_connection, sent = True, time.monotonic()
        try:
            self.end_headers()
            while not self._is_over():
                try:
                    if (line := feed.lines.get(timeout=0.05)) is None:
                        self.close_connection = feed.is_dropped  # else the client may reuse it
                        self.wfile.write(b"" if feed.is_dropped else b"0\r\n\r\n")
                        return
                    self._chunk(json.dumps(line))
                except Empty:
                    is_due = time.monotonic() - sent > feed.keep_alive_s * self.server.pace
                    if is_due and not feed.is_silent:
                        self._chunk("")
                        sent = time.monotonic()
        finally:
            feed.is_open = False

    def _chunk(self, line: str) -> None:
        self.wfile.write(f"{len(line) + 1:x}\r\n{line}\n\r\n".encode())

    def _is_over(self) -> bool:
        return self.server.is_closed or _is_hung_up(self.connection)


def _is_hung_up(connection: socket.socket) -> bool:
    """A client that waits for its answer sends nothing, so anything to read is its goodbye."""
    return bool(select.select([connection], [], [], 0)[0])
