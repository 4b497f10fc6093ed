"""What the links and the journal make of towns."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

from jinja2.sandbox import ImmutableSandboxedEnvironment

from edge.games.summary import summary
from edge.games.tiny_towns.layout import Layout, scored
from edge.games.tiny_towns.settings import Facts, TownSettings
from edge.games.tiny_towns.words import town_line, town_news
from edge.journal import Journal
from edge.links.home_assistant import discovery
from edge.log import EventLog
from edge.public.games import Games
from firmware_bridge.lines import Channel
from firmware_bridge.port import Port
from tests.towns import letters, pieces, shot

LAYOUTS = {1: Layout(pieces("CR1./..../..../....")), 2: Layout(pieces("M.../..../..../...."))}
ADA, NAMELESS = scored(LAYOUTS, TownSettings(towns={"1": Facts(player="Ada")}))


def test_a_building_is_spoken_and_a_cube_only_printed():
    built, placed = replace(ADA, changed=("a3", "a4")), replace(ADA, changed=("c4",))
    assert (town_news(built), town_news(placed)) == ("Ada: Cottage. -11 points.", "")
    assert town_line(placed) == "Town 1 (Ada): wood on c4; -11 points."
    assert "It needs the monument's name: give --monument 2=NAME" in town_line(NAMELESS)


def test_home_assistants_templates_give_the_scores():
    def shown():
        state = json.loads(json.dumps(summary(log.state)))
        return {
            key: jinja.from_string(part["value_template"]).render(value_json=state)
            for key, part in discovery("club", "t/club", False)[1]["components"].items()
            if "value_template" in part
        }

    log, jinja = EventLog("club"), ImmutableSandboxedEnvironment()
    assert shown()["town_scores"] == "None"  # which it shows as unknown
    log.tell(replace(ADA, score=0))
    assert shown()["town_scores"] == "0"
    log.tell(ADA, NAMELESS)
    assert shown()["town_scores"] == "-11, ?"


def test_a_serial_device_gets_towns_and_mends_them(bench, stage, tmp_path):
    path, heard, rows = tmp_path / "events", [], "CW../C..R/.O../G..2"
    settings = f'game = "tiny-towns"\n[serial]\nport = "{path}"\ncommands = true'

    def hears(count):
        heard.extend(words for words in device.poll(0.01) if words[0] == "town")
        return len(heard) == count and dict(word.split("=", 1) for word in heard[-1][1:])

    with bench(settings) as table, closing(Port(path, 115200)) as port:
        table.camera, device = lambda: shot(stage, rows).picture, Channel(port)
        assert letters(json.loads(table.until(lambda: hears(1))["grid"])) == rows
        device.send(1, ["mend_square", "town=1", "square=d1", "piece=tavern"])
        assert table.until(lambda: hears(2))["changed"] == '["d1"]'
        assert heard[-1][:3] == ["town", "id=1", "score=5"]


def test_after_a_restart_the_wall_shows_only_the_towns_that_were_released():
    log = EventLog("club")
    log.tell(ADA, NAMELESS)
    games = Games(log, 1, None, "tiny-towns")
    assert [town["id"] for town in games.showcase.boards()[0]["towns"]] == [1]
    games.take(log.after(1))
    assert [town["score"] for town in games.showcase.boards()[0]["towns"]] == [-11, None]


def test_a_tally_from_before_there_were_towns_is_still_read(tmp_path):
    EventLog("club", Journal(path := tmp_path / "journal")).tell(NAMELESS)
    with sqlite3.connect(path) as db:
        db.execute("REPLACE INTO tally VALUES (1, ?)", [json.dumps([0, None, [[["d6", 4], 7]]])])
    state = Journal(path).recalled()
    assert (state.rolls, state.towns) == ({("d6", 4): 7}, {2: NAMELESS})
