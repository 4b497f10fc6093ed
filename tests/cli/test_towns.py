"""Tiny Towns through the commands, on rendered towns."""

import json

import cv2
import numpy as np
import pytest

from edge.cli.flags import parse
from edge.cli.settings import rules_in
from edge.errors import UsageError
from tests.support import assert_refused, json_lines
from tests.towns import letters, shot, turned
from tools.evaluate.processes import until

GAME = "--game", "tiny-towns"
EARLY, ADA = "C.../...R/.3../....", "CW../C..R/.M../G..2"


@pytest.fixture
def photos(stage, tmp_path):
    (tmp_path / "stills").mkdir()
    paths = [tmp_path / f"stills/{name}.png" for name in range(3)]
    for path, towns in zip(paths, [[EARLY], [ADA], []], strict=True):
        cv2.imwrite(str(path), shot(stage, *towns).picture)
    return paths


def test_read_as_json_and_drawn(tablesight, stage, photos, tmp_path):
    result = tablesight("read", *GAME, "--json", "--annotate", tmp_path, *photos)
    (early,), (ada,), none = (reading["towns"] for reading in json_lines(result.stdout))
    assert (result.returncode, none, early["score"]) == (0, [], -11)
    assert early["grid"][:3] == [
        ["cottage", None, None, None],
        [None, None, None, "farm"],
        [None, "brick", None, None],
    ]
    true = shot(stage, EARLY).grids[0].corners / (640, 480)
    assert np.abs(early["corners"] - true).max() < 0.03
    assert (ada["score"], ada["subtotal"], ada["breakdown"]["monument"]) == (None, -1, None)
    assert "--monument 1=NAME" in ada["missing"][0]["how"]
    assert cv2.imread(str(tmp_path / "1.annotated.jpg")).shape[1] > 2 * 640


def test_read_as_text_with_facts_and_corners(tablesight, stage, photos, tmp_path):
    (tmp_path / "c.toml").write_text(
        '[tiny_towns]\ncards = ["Shed", "Inn"]\ntowns.1.player = "Zoë"'
    )
    corners = np.roll(shot(stage, ADA).grids[0].corners / (640, 480), 2, axis=0).round(3).ravel()
    flags = "--config", tmp_path / "c.toml", "--cards", "Almshouse", "--monument", "fort-ironweed"
    text = tablesight("read", *GAME, *flags, "--corners", *corners, photos[1]).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[:2] == ["Town 1 (Zoë): 3 points", "4 (wheat) . . almshouse"]
    assert {"2 x Cottage 6", "Fort Ironweed 7", "10 x empty square -10", "Total 3"} <= set(lines)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--cards", "Farm,Orchard"), "both red"),
        (("--cards", "Fest Hall"), "did you mean feast-hall"),
        (("--monument", "2=Castel"), "there is no monument 'Castel'"),
        (("--shrine", "0"), "from 1 to 16"),
        (("--warehouse", "two"), "whole number"),
        (("--player", "Ada\nBen"), "on one line"),
        (("--player", "13=Ada"), "numbered from 1 to 12"),
    ],
)
def test_a_wrong_flag_is_named(capsys, flags, cause):
    with pytest.raises(SystemExit, match="2"):
        parse(["read", *GAME, *flags, "a.jpg"])
    assert cause in capsys.readouterr().err


def test_facts_as_people_type_them():
    names = {"1": "Ada", "2": "山田\u3000太郎", "3": "Rave 👩\u200d💻"}
    flags = f"--player= Ada|--player=2 = {names['2']}|--player=3: {names['3']}".split("|")
    towns = rules_in(parse(["read", *GAME, *flags, "a.jpg"])).tiny_towns.towns
    assert {key: facts.player for key, facts in towns.items()} == names


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--monument fort --monument grove", "--monument is given twice for town 1"),
        ("--neighbour 2 --neighbour-halls 1", "give one of them"),
    ],
)
def test_no_flag_silently_overrules_another(flags, cause):
    with pytest.raises(UsageError, match=cause):
        rules_in(parse(["read", *GAME, *flags.split(), "a.jpg"]))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("record --game cards --corners .1,.9,.9,.9,.9,.1,.1,.1", "--corners is for"),
        ("record --game tiny-towns --fen k7/8/8/8/8/8/8/KR6", "--fen is for --game chess"),
        ("read --monument Starloom", "--monument is for --game tiny-towns"),
        ("read --corners .1,.1,.9,.1,.9,.9,.1,.9", "anticlockwise"),
    ],
)
def test_a_flag_for_another_game_is_refused(words, cause):
    with pytest.raises(UsageError, match=cause):
        rules_in(parse([*words.split(), "file"]))


def test_record_refuses_it_too(tablesight, tmp_path):
    result = tablesight("record", "--game", "cards", "--tournament", tmp_path)
    assert_refused(result, "--tournament is for --game chess", status=2)


def test_record_takes_stills_and_video_alike(tablesight, photos, ffmpeg, tmp_path):
    stills = tablesight("record", *GAME, "--json", photos[0].parent).stdout
    towns = [each for each in json_lines(stills) if each["event_type"] == "town"]
    assert [(each["id"], letters(each["grid"]), each["score"]) for each in towns] == [
        (1, EARLY, -11),
        (1, ADA, None),
    ]
    video = tmp_path / "game.mp4"
    ffmpeg(
        "-framerate",
        0.25,
        "-i",
        photos[0].parent / "%d.png",
        "-r",
        10,
        "-preset",
        "ultrafast",
        video,
    )
    text = tablesight("record", *GAME, "--monument", "Grove", "--player", "Ada", video).stdout
    assert text.count("Town 1 (Ada): ") == 3 and "Town 1 (Ada): 2 points\n" in text


def test_the_daemon_on_mqtt_through_a_restart(
    daemon_with, mosquitto, listener, camera, stage, tablesight, tmp_path
):
    camera.show(shot(stage, ADA).picture)
    daemon = daemon_with(
        camera.url, f'table = "club"\n[mqtt]\nurl = "{mosquitto.url}"\ncommands = true'
    )
    until(lambda: listener.texts("/availability"))
    assert listener.ask("choose_game", game="tiny-towns") == {"status": "ok"}
    daemon.expect("town", id=1)
    assert "no monument" in listener.ask("town_facts", town=1, monument="x")["error"]
    listener.ask("town_facts", town=1, monument="Fort Ironweed", player="Ada")
    until(lambda: [town["score"] for town in listener.state().get("towns", [])] == [6])
    daemon.stop()
    chosen, seen = (tmp_path / "data/game.json").stat(), len(daemon.events)
    camera.show(shot(stage, turned(ADA.replace("2", "G"), 1)).picture)
    daemon.start()
    town = daemon.expect("town", seen)
    assert (town["id"], town["changed"], town["score"]) == (1, ["d1"], 10)
    assert (tmp_path / "data/game.json").stat().st_mtime_ns == chosen.st_mtime_ns
    listing = json.loads(tablesight("games", "--data-dir", tmp_path / "data", "--json").stdout)
    assert (listing["game_id"], listing["towns"][0]["player"]) == ("towns-1", "Ada")
    refused = tablesight("games", "delete", "towns-1", "--data-dir", tmp_path / "data")
    assert_refused(refused, "the running table's latest game", status=1)


def test_calibrate_counts_the_towns(tablesight, photos, tmp_path):
    (tmp_path / "c.toml").write_text(f'game = "tiny-towns"\nsource = "{photos[1]}"\ndata_dir = "d"')
    assert "One town is in view" in tablesight("calibrate", "--config", tmp_path / "c.toml").stdout
    assert (tmp_path / "d/calibration.jpg").exists()
