"""A network camera on 127.0.0.1 that streams whatever picture it is shown."""

import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Self

import cv2

from edge.arrays import Picture

FPS = 15

_PART = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"


class MjpegServer(ThreadingHTTPServer):
    """Sends no frame until it is shown a picture."""

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Client)
        self.url = f"http://127.0.0.1:{self.server_port}/stream"
        self.clients: set[_Client] = set()
        self.jpeg = b""
        self.is_stalled = self.is_closed = False

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.is_closed = True
        self.shutdown()
        self.server_close()

    def show(self, picture: Picture) -> None:
        self.jpeg = cv2.imencode(".jpg", picture)[1].tobytes()

    def stall(self) -> None:
        """Keep connections open, and send nothing."""
        self.is_stalled = True

    def resume(self) -> None:
        self.is_stalled = False

    def drop(self) -> None:
        """Hang up on the present clients."""
        self.clients.clear()


class _Client(BaseHTTPRequestHandler):
    server: MjpegServer
    timeout = 30

    def handle(self) -> None:
        with suppress(OSError):  # a client may be killed at any moment
            super().handle()

    def do_GET(self) -> None:
        server = self.server
        server.clients.add(self)
        try:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while self in server.clients and not server.is_closed:
                if (jpeg := server.jpeg) and not server.is_stalled:
                    self.wfile.write(_PART % (len(jpeg), jpeg))
                time.sleep(1 / FPS)
        finally:
            server.clients.discard(self)

    def log_message(self, format: str, *args: object) -> None:
        pass
