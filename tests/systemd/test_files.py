"""The unit, the scripts, and the installer's edits to the config."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import urllib3

from edge import config
from tools.evaluate.processes import Running, free_port

SYSTEMD = Path(__file__).parents[2] / "systemd"
OPEN = {"listen": "0.0.0.0:8420"}


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def edited(folder, text, *call):
    """The config after one of the installer's functions has had it."""
    path = folder / "config.toml"
    path.write_text(text)
    result = run("bash", "-c", 'source "$1"; "${@:2}"', "-", SYSTEMD / "install.sh", *call, path)
    assert (result.returncode, result.stderr) == (0, "")
    return path


def test_systemd_accepts_the_unit(program, tmp_path):
    units, programs = tmp_path / "etc/systemd/system", tmp_path / "opt/tablesight/current/bin"
    for folder in (units, programs):
        folder.mkdir(parents=True)
    unit = shutil.copy(SYSTEMD / "tablesight.service", units)
    (units / "sysinit.target").write_text("[Unit]\n")
    (programs / "tablesight").touch(0o755)
    result = run(program("systemd-analyze"), "verify", f"--root={tmp_path}", unit)
    # A misspelt option is only a warning.
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def test_the_scripts_pass_shellcheck(program):
    result = run(program("shellcheck"), SYSTEMD / "install.sh", SYSTEMD / "wrapper.sh")
    assert (result.returncode, result.stdout) == (0, "")


def test_a_usb_camera_becomes_the_source_in_the_example(tmp_path):
    camera = "/dev/v4l/by-id/usb-046d_HD_Pro_Webcam_C920-video-index0"
    path = edited(tmp_path, (SYSTEMD / "config.toml").read_text(), "set_source", camera)
    settings = config.load(path)
    assert (settings.source, settings.folder) == (camera, Path("/var/lib/tablesight"))


@pytest.mark.parametrize(
    "before",
    [
        pytest.param((SYSTEMD / "config.toml").read_text(), id="the example"),
        pytest.param('table = "one"', id="no web table"),
        pytest.param('[web]\nlisten = "0.0.0.0:8420"\n', id="already open"),
        pytest.param('[web]\n#listen = ""\nlisten="[::1]:80"\n[other]\nlisten = 1', id="changed"),
    ],
)
def test_opening_the_page_changes_nothing_else(tmp_path, before):
    after = edited(tmp_path, before, "open_page").read_text()
    assert tomllib.loads(after) == tomllib.loads(before) | {"web": OPEN}


def test_the_opened_page_lets_in_only_the_printed_link(tmp_path, tablesight, stills_folder):
    path = edited(tmp_path, (SYSTEMD / "config.toml").read_text(), "open_page")
    path.write_text(path.read_text().replace("0.0.0.0:8420", f"0.0.0.0:{(port := free_port())}"))
    flags = "--config", path, "--data-dir", tmp_path / "data"
    with Running("run", *flags, "--source", stills_folder) as daemon:
        daemon.expect("game_started")
        links = tablesight("link", *flags).stdout.split()
        (token,) = {link.partition(f":{port}/#token=")[2] for link in links}
        url = f"http://127.0.0.1:{port}/api/camera.jpg"
        answers = (
            urllib3.request("GET", url, headers={"Authorization": f"Bearer {each}"}, timeout=40)
            for each in ("", token)
        )
        assert [answer.status for answer in answers] == [401, 200]
        assert not any("0.0.0.0" in link for link in links)


@pytest.mark.parametrize(
    ("version", "has_picamera2", "has_another", "outcome"),
    [
        ("3.13.5", True, True, "/own"),
        ("3.11.2", False, True, "/python3.14"),
        ("3.15.1", False, True, "/python3.14"),
        ("3.11.2", True, True, "a Pi camera needs Raspberry Pi OS Trixie, not Python 3.11.2"),
        ("3.11.2", False, False, "this needs Python 3.14"),
    ],
)
def test_the_installer_chooses_a_python(tmp_path, version, has_picamera2, has_another, outcome):
    own = tmp_path / "own"
    own.write_text(f"#!/bin/sh\necho Python {version}; exit {int(not has_picamera2)}")
    own.chmod(0o755)
    if has_another:
        (tmp_path / "python3.14").touch(0o755)
    script = 'source "$1"; PATH=$2; choose_python "$2/own"'
    result = run("bash", "-c", script, "-", SYSTEMD / "install.sh", tmp_path)
    assert outcome in result.stdout + result.stderr
    assert (result.returncode == 0) == outcome.startswith("/")
