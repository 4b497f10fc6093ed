import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from edge import config, identity
from edge.errors import UsageError
from tests.support import assert_refused

EXAMPLE = Path(__file__).parents[1] / "systemd" / "config.toml"


def loaded(tmp_path, text, encoding="utf-8"):
    (tmp_path / "config.toml").write_text(text, encoding)
    return config.load(tmp_path / "config.toml")


def test_the_example_is_valid_and_shows_every_key(tmp_path):
    text = re.sub(r"^#(?=\w)", "", EXAMPLE.read_text(), flags=re.MULTILINE)
    assert loaded(tmp_path, text).mqtt.ca_file == tmp_path / "ca.pem"
    assert config.load(EXAMPLE) == config.Config(data_dir=Path("/var/lib/tablesight"))
    sections = {"": config.Config}
    sections |= {each.name: each.type for each in fields(config.Config) if is_dataclass(each.type)}
    top, *rest = re.split(r"^\[(\w+)\]$", text, flags=re.MULTILINE)
    shown = {"": top, **dict(zip(rest[::2], rest[1::2], strict=True))}
    for name, kind in sections.items():
        keys = {each.name for each in fields(kind) if not is_dataclass(each.type)}
        assert keys <= set(re.findall(r"^(\w+) =", shown[name], re.MULTILINE))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('sourse = "0"', "unknown key sourse; did you mean source?"),
        ("[mqqt]", "unknown key mqqt; did you mean mqtt?"),
        ('[mqtt]\nusrname = "a"', "unknown key mqtt.usrname; did you mean username?"),
        ('[mqtt]\ntable = "a"', "unknown key mqtt.table; it belongs above the first [table]"),
        ("width = 640", "it belongs under [camera]"),
        ('game = "ches"', "game cannot be 'ches'; did you mean chess?"),
        ('tournament = "yes"', "tournament must be true or false"),
        ("keep_frames = -1", "keep_frames: give a number from 0 to 2000"),
        ("fps = nan", "fps must be a number"),
        ("[camera]\nwidth = 7", "camera.width must be from 160"),
        ('mqtt = "mqtt://a"', "mqtt must be a table"),
        ('[mqtt]\nprefix = "a/#"', "mqtt.prefix: a name is"),
        ("corners = [1, 2]", "eight numbers"),
        ("source = picamera", "line 1"),
        ("#" * 200_000, "at most 100 kB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    with pytest.raises(UsageError, match=re.escape(complaint)):
        loaded(tmp_path, text)


def test_a_file_as_notepad_saves_it(tmp_path):
    assert loaded(tmp_path, 'table = "club"\r\n', "utf-8-sig").table == "club"
    with pytest.raises(UsageError, match="save the file as UTF-8"):
        loaded(tmp_path, 'table = "club"', "utf-16")


def test_the_command_refuses_a_bad_file_without_quoting_a_secret(tablesight, tmp_path):
    (tmp_path / "c.toml").write_text("[mqtt]\npassword = 987654")
    result = tablesight("run", "--config", tmp_path / "c.toml")
    assert_refused(result, "mqtt.password must be text", status=2)
    assert "987654" not in result.stderr
    result = tablesight("run", "--source", "rtsp://me:987654@127.0.0.1/a")
    assert_refused(result, "put this source in the config file", status=2)
    assert "987654" not in result.stderr


@pytest.mark.parametrize("file", ["serial", "net/eth0/address"])
def test_cloned_cards_get_different_table_ids(tmp_path, monkeypatch, file):
    (tmp_path / "net/eth0/device").mkdir(parents=True)
    (tmp_path / "net/eth0/addr_assign_type").write_text("0\n")
    monkeypatch.setattr(identity, "_SERIAL", tmp_path / "serial")
    monkeypatch.setattr(identity, "_NETWORK", tmp_path / "net")
    ids = []
    for hardware in ("one", "other", "one"):
        (tmp_path / file).write_text(hardware)
        ids.append(identity.default_table_id())
    assert ids[0] == ids[2] != ids[1]
