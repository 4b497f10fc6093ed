"""`run`, `demo` and `link` as processes: ports, tokens and what is logged."""

import os
import pty
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit

from edge.web.access import TOKEN_FILE, needs_token
from edge.web.settings import WebSettings
from tests.support import assert_refused
from tools.evaluate.processes import free_port, until


def test_only_loopback_goes_without_a_token():
    for listen in ("127.0.0.1:80", "localhost:80", "[::1]:80"):
        assert not needs_token(WebSettings(listen))
    for listen in ("0.0.0.0:80", "[::]:80", "192.0.2.7:80", "table.local:80"):
        assert needs_token(WebSettings(listen))
    assert not needs_token(WebSettings())


def test_the_link_is_the_same_before_and_while_the_table_runs(
    tablesight, daemon_with, camera, site, tmp_path
):
    page = site(free_port())
    web = f'[web]\nlisten = "127.0.0.1:{page.port}"\nhosts = ["club.test"]'
    (config := tmp_path / "config.toml").write_text(f'data_dir = "data"\n{web}')
    link = tablesight("link", "--config", config).stdout
    assert link.startswith(f"{page.url}/#token=")
    token = link.strip().partition("#token=")[2]
    daemon = daemon_with(camera.url, web)
    daemon.expect("game_started")
    assert tablesight("link", "--config", config).stdout == link
    assert (tmp_path / "data" / TOKEN_FILE).stat().st_mode & 0o777 == 0o600
    assert [page.ask("/api/games", token=each).status for each in (None, token)] == [401, 200]
    assert page.ask("/", token=f"{token}\x01").status == 400  # which aiohttp would log, and quote
    assert daemon.stop() == 0
    assert page.url in daemon.errors
    assert token not in f"{daemon.errors} {daemon.events}"


def test_a_named_port_that_is_busy_fails_the_job(tablesight, stills_folder):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        address = f"127.0.0.1:{busy.getsockname()[1]}"
        result = tablesight("run", "--source", stills_folder, "--web", address)
    assert_refused(result, "another program has that port", status=1)


def test_a_busy_default_port_is_passed_over(tablesight, daemon_with, camera, site, tmp_path):
    with socket.socket() as busy:
        with suppress(OSError):  # then it is busy already
            busy.bind(("127.0.0.1", 8420))
            busy.listen()
        daemon = daemon_with(camera.url, "[web]")
        said = daemon.expect("status", about="web")["message"]
    link = tablesight("link", "--config", tmp_path / "config.toml").stdout.strip()
    assert said.endswith(link)
    assert site(urlsplit(link).port).ask("/api/camera.jpg").status == 200


def test_the_link_has_the_port_that_a_flag_gave_the_table(
    tablesight, daemon_with, camera, tmp_path
):
    port = free_port()
    daemon_with(camera.url, "[web]", "--web", f"127.0.0.1:{port}").expect("game_started")
    link = tablesight("link", "--config", tmp_path / "config.toml").stdout
    assert urlsplit(link.strip()).port == port


def test_a_short_token_is_refused(tablesight, tmp_path):
    (config := tmp_path / "config.toml").write_text('[web]\ntoken = "1234"')
    assert_refused(tablesight("link", "--config", config), "12 to 200", status=2)


def test_on_a_terminal_the_demo_serves_on_after_its_pgn(site, stills_folder):
    ours, theirs = pty.openpty()
    shorter = (
        f"from edge.cli import demo, main; demo.RECORDING = '{stills_folder}'; exit(main.main())"
    )
    command = [sys.executable, "-c", shorter, "demo", "--web", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs) as demo:
        os.close(theirs)
        try:
            shown = ""
            while not ("[Result" in shown and re.search(r"page is at .*\n", shown)):
                shown += os.read(ours, 4096).decode()
            page = site(int(re.search(r"page is at http://127.0.0.1:(\d+)/", shown)[1]))
            until(lambda: b"Nf6" in page.ask("/api/games.pgn").body)
            assert page.ask("/api/camera.jpg").status == 200
        finally:
            demo.send_signal(signal.SIGINT)
    os.close(ours)
    assert demo.returncode == 0
