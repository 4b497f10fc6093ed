import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from edge.cli.demo import RECORDING
from tests.support import main_line, pgn_games

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    words = list(map(str, command))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def uv(*arguments):
    run(sys.executable, "-m", "uv", "--quiet", *arguments)


def installed(requirement, folder):
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", requirement)
    return folder / "venv" / "bin" / "tablesight"


def test_a_wheel_holds_only_the_product_and_plays_the_demo(tmp_path, demo_moves):
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"edge", "firmware_bridge"}
    assert RECORDING.stat().st_size <= 2_000_000
    output = run(installed(wheel, tmp_path), "demo", cwd=tmp_path)
    assert "5... O-O" in output
    assert main_line(pgn_games(output[output.index("[Event") :])[0]) == demo_moves


def test_an_install_from_git_records_a_game(tmp_path, program, stills_folder, demo_moves):
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    tablesight = installed(f"git+{ROOT.as_uri()}", tmp_path)
    (game,) = pgn_games(run(tablesight, "record", stills_folder, cwd=tmp_path))
    assert main_line(game) == demo_moves[:4]
