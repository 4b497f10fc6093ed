import json
import socket

import cv2
import numpy as np

from edge.cli.demo import RECORDING
from edge.web import uploads
from edge.web.limits import LIMITS, Limit
from tools.evaluate.processes import until


def tried(table, kind, content):
    answer = table.ask(f"/api/try/chess/{kind}", content)
    assert answer.status == 200
    lines = map(json.loads, filter(None, answer.body.splitlines()))
    return {key: value for line in lines for key, value in line.items()}


def announce(table, kind, length):
    """Sends the head of an upload, and none of the file."""
    line = socket.create_connection(("127.0.0.1", table.port), timeout=15)
    head = f"POST /api/try/chess/{kind} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}"
    line.sendall(f"{head}\r\n\r\n".encode())
    return line


def test_a_video_gives_its_game(table, demo_moves):
    (game,) = tried(table, "video", RECORDING.read_bytes())["result"]["games"]
    (part,) = game["parts"]
    assert [ply["uci"] for ply in part["plies"]] == demo_moves
    assert all(0.5 <= ply["confidence"] <= 1 for ply in part["plies"])


def test_too_many_bytes_are_refused_before_any_is_sent(table):
    for kind, limit in LIMITS.items():
        with announce(table, kind, limit.megabytes * 10**6 + 1) as line:
            assert b" 413 " in line.recv(100)
    assert table.ask("/api/try/chess/photo", iter([b"of no stated length"])).status == 411
    assert table.ask("/api/try/chess/photo", b"x", Content_Encoding="gzip").status in (400, 411)


def test_too_many_pixels_are_refused(table, ffmpeg, tmp_path):
    photo = cv2.imencode(".png", np.zeros((5001, 5000), np.uint8))[1].tobytes()
    assert "over 25 megapixels" in tried(table, "photo", photo)["error"]
    ffmpeg("-f", "lavfi", "-i", "color=size=2560x1440", "-frames", 1, video := tmp_path / "a.avi")
    assert "1080p" in tried(table, "video", video.read_bytes())["error"]


def test_a_playlist_is_not_followed(table, files_at, tmp_path, capfd):
    piece = f"http://127.0.0.1:{files_at(tmp_path)}/piece.ts"
    for playlist in (
        f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{piece}\n#EXT-X-ENDLIST\n",
        f"ffconcat version 1.0\nfile {RECORDING}\n",
    ):
        assert tried(table, "video", playlist.encode()) == {"error": "Not a playable video."}
    assert "piece.ts" not in capfd.readouterr().err


def test_one_at_a_time_while_the_table_goes_on(table):
    with announce(table, "video", 1000):
        table.play(2)
        assert table.ask("/api/try/chess/photo", b"x").status == 429
    until(lambda: table.ask("/api/try/chess/photo", b"").status == 200)


def test_a_reading_that_costs_too_much_is_ended(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "MEMORY_MB", 10)
        assert "more than 10 MB" in tried(table, "video", RECORDING.read_bytes())["error"]
    monkeypatch.setitem(LIMITS, "video", Limit(200, 2.1, 0.3))
    assert "takes more than" in tried(table, "video", RECORDING.read_bytes())["error"]
