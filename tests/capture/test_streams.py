import base64
import os
import socket
import socketserver
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import cv2
import numpy as np
import pytest

from edge.capture import live, network, rtsp
from edge.capture.source import Frame
from edge.cli.demo import RECORDING
from tools.evaluate.stream import MjpegServer


def plain(shade, size=(48, 64)):
    return np.full((*size, 3), shade, np.uint8)


def jpeg(shade):
    return cv2.imencode(".jpg", plain(shade))[1].tobytes()


def answer(kind, body, *headers):
    return (
        "\r\n".join(["HTTP/1.0 200 OK", f"Content-Type: {kind}", *headers, "\r\n"]).encode() + body
    )


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def camera():
    with MjpegServer() as server:
        server.show(plain(50))
        yield server


@pytest.fixture
def serve():
    """Answers each request with `reply(request)` and hangs up. Gives the host and port."""

    def start(reply):
        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                with suppress(OSError):
                    self.request.sendall(reply(self.request.recv(65536)))

        server = stack.enter_context(socketserver.TCPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(server.shutdown)
        return f"127.0.0.1:{server.server_address[1]}"

    with ExitStack() as stack:
        yield start


@pytest.fixture
def deaf():
    """A host and port of our own that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_a_slow_loop_gets_the_newest_frame_and_the_rest_are_not_decoded(
    camera, watching, monkeypatch
):
    from edge.capture import mjpeg

    received, decoded = [], []
    jpegs, decode = mjpeg._jpegs, cv2.imdecode
    monkeypatch.setattr(mjpeg, "_jpegs", lambda r: (received.append(j) or j for j in jpegs(r)))
    monkeypatch.setattr(cv2, "imdecode", lambda *given: decoded.append(1) or decode(*given))
    watcher = watching(camera.url)
    watcher.frame(50)
    wait_for(lambda: len(received) > 5)
    camera.show(plain(200, (96, 128)))
    wait_for(lambda: camera.jpeg in received)
    frame = watcher.frame()
    assert (frame.size, frame.picture.mean(), len(decoded)) == ((128, 96), 200, 2)


def test_frames_come_no_faster_than_asked(camera, watching):
    watcher = watching(camera.url, fps=5)
    times = [watcher.frame().t for _ in range(6)]
    assert times[-1] - times[0] >= 4.5 / 5


def test_absence_arrival_loss_and_return(watching):
    with MjpegServer() as first:
        port, watcher = first.server_port, watching(first.url)
    watcher.outage(f"Cannot reach {first.url}")
    for shade in (50, 200):
        with MjpegServer(port) as server:
            server.show(plain(shade))
            watcher.frame(shade)
        watcher.outage("Cannot reach")


@pytest.mark.parametrize("timeout_s", [0.2, 600])
def test_a_stall_is_an_outage_with_one_message(camera, watching, monkeypatch, timeout_s):
    monkeypatch.setattr(network, "TIMEOUT_S", timeout_s)
    watcher = watching(camera.url)
    watcher.frame()
    camera.stall()
    for _ in range(5):
        watcher.outage(f"No picture from {camera.url}")
    camera.show(plain(200))
    camera.resume()
    watcher.frame(200)
    assert len({outage.message for outage in watcher.outages}) == 1


def test_a_hiccup_is_no_outage(camera, watching, monkeypatch):
    monkeypatch.setattr(live, "HICCUP_S", 60)
    watcher = watching(camera.url)
    watcher.frame()
    camera.drop()
    camera.show(plain(200))
    watcher.frame(200)
    watcher.until(lambda _: camera.clients)
    assert not watcher.outages


def test_stopping_ends_the_flow_and_hangs_up(camera, watching):
    watcher = watching(camera.url)
    watcher.frame()
    watcher.stop.set()
    assert not list(watcher.flow)
    wait_for(lambda: not camera.clients)


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        (
            "multipart/x-mixed-replace;boundary=--x",
            b"--x\r\nContent-Type: image/jpeg\r\n\r\n%b\r\n",
        ),
        ('multipart/x-mixed-replace; boundary="x"', b"--x\n\n%b"),
        ("application/octet-stream", b"--x\r\nContent-length: LENGTH\r\n\r\n%b\r\n"),
    ],
)
def test_dialects_of_mjpeg_with_a_damaged_frame(serve, watching, kind, part):
    parts = [b"\xff\xd8 damaged\n", jpeg(90), jpeg(90)]
    body = b"".join(part.replace(b"LENGTH", b"%d" % len(each)) % each for each in parts)
    frame = watching(f"http://{serve(lambda _: answer(kind, body))}").frame()
    assert frame.picture.mean() == 90


def test_one_jpeg_a_request_behind_a_login(serve, watching):
    shades = iter(range(10, 250, 10))

    def reply(request):
        if base64.b64encode(b"me:p@ss/word") not in request or b"GET /now?size=2 " not in request:
            return b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="camera"\r\n\r\n'
        return answer("image/jpeg", jpeg(next(shades)))

    host = serve(reply)
    watching(f"http://me:wrong@{host}/now?size=2").outage("401. Check the user and the password")
    watcher = watching(f"http://me:p%40ss%2Fword@{host}/now?size=2")
    assert [watcher.frame().picture.mean() for _ in range(3)] == [10, 20, 30]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (answer("video/mp4", RECORDING.read_bytes()), "download it"),
        (answer("text/html", b"<html>"), "not a live camera"),
        (answer("image/jpeg", b""), "cannot be read"),
        (answer("multipart/x-mixed-replace", b"text\n" * 1000), "No picture"),
        (b"HTTP/1.0 404 No\r\n\r\n", "404. Check the address"),
        (b"SSH-2.0\r\n", "No picture"),
    ],
    ids=["video file", "page", "empty", "no JPEG", "404", "not HTTP"],
)
def test_what_is_no_camera_gives_no_frame(serve, watching, reply, cause):
    requests = []
    watcher = watching(f"http://{serve(lambda request: requests.append(request) or reply)}/x")
    watcher.until(lambda _: len(requests) > 2)
    watcher.outage(cause)
    assert watcher.seen == watcher.outages


def test_secrets_reach_no_message_and_no_output(serve, deaf):
    refusing = serve(lambda _: b"RTSP/1.0 401 Unauthorized\r\nCSeq: 1\r\n\r\n")
    causes = {
        f"rtsp://me:secret@{deaf}/live?key=secret": "Cannot reach",
        f"rtsp://me:secret@{refusing}/live?key=secret": "the password",
        f"http://me:secret@{deaf}/live?key=secret": "Cannot reach",
        f"http://me:secret/secret@{deaf}/live": "%2F",
        f"http://{deaf}/live?key=secret secret": "%20",
    }
    code = """
import sys, threading
from edge.capture.live import CameraSettings, watch
for source in sys.argv[1:]:
    flow = watch(source, CameraSettings(), threading.Event())
    print(next(each.message for each in flow if "No picture" not in each.message))
    flow.close()
"""
    talkative = os.environ | {"OPENCV_FFMPEG_LOGLEVEL": "48"}
    command = [sys.executable, "-c", code, *causes]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, env=talkative)
    assert "secret" not in result.stdout + result.stderr
    for line, cause in zip(result.stdout.splitlines(), causes.values(), strict=True):
        assert cause in line


def test_an_rtsp_stream_that_falls_behind_is_opened_anew(watching, monkeypatch, deaf):
    class SlowDecoder:
        """Plays the demo in the stream's place, at under half its speed."""

        def __init__(self, _):
            self._video = cv2.VideoCapture(str(RECORDING))
            opened.append(self)

        def grab(self):
            time.sleep(0.11)
            return self._video.grab()

        def __getattr__(self, name):
            return getattr(self._video, name)

    opened = []
    monkeypatch.setattr(rtsp, "_open", SlowDecoder)
    monkeypatch.setattr(rtsp, "MOST_LAG_S", 0.2)
    monkeypatch.setattr(rtsp, "CATCH_UP_S", 0)
    watching(f"rtsp://{deaf}").until(lambda item: isinstance(item, Frame) and len(opened) > 1)
    assert not opened[0].isOpened()
