"""The hub's page in Chromium, with 500 boards behind a desk that only takes notes."""

from concurrent.futures import Future

import chess
import pytest
from playwright.sync_api import expect

from edge import events
from edge.config import Config
from edge.errors import CommandError
from edge.games.summary import summary
from edge.state import GameState, State
from edge.web.hub import serving
from edge.web.settings import WebSettings
from tools.evaluate.processes import free_port, until

TOKEN = "correct-horse-battery"


def game(number, *moves):
    started = events.GameStarted(f"g{number}", chess.STARTING_FEN, "standard", "standard")
    tags = {"White": f"Wéstin {number}", "Black": f"<b>Blake</b> {number}", "Round": f"2.{number}"}
    return summary(State(game=GameState(started, started.fen, moves=moves, tags=tags)))["game"]


class Hall:
    """Both the gallery and the desk. The desk is a move ahead."""

    def __init__(self):
        self.version, self.orders = 0, []
        self.shown = [
            {"table": f"t{n}", "board": n, "game": game(n, "e2e4")} for n in range(1, 501)
        ]
        calm = {"online": True, "needs_arbiter": [], "prompts": [], "in_round": True}
        blank = dict.fromkeys(("white", "black", "result"))
        self.seen = [
            {**each, **calm, **blank, "game": game(each["board"], "e2e4", "e7e5")}
            for each in self.shown
        ]
        self.seen[299]["online"] = False
        self.seen[399]["needs_arbiter"] = ["An illegal position."]

    def boards(self):
        return self.shown

    def pgn(self):
        return "1. e4 *\n"

    def round(self):
        return {"name": "2", "is_open": True, "is_directed": False, "problems": []}

    def tables(self):
        return self.seen

    def note(self, *words):
        self.orders.append(words)
        (outcome := Future()).set_result("Done.")
        return outcome

    open_round = enter_result = command = order = note

    def close_round(self):
        (outcome := Future()).set_exception(CommandError("board 7 has no result"))
        return outcome


@pytest.fixture
def hub(site, tmp_path):
    hub = site(free_port())
    web = WebSettings(f"127.0.0.1:{hub.port}", TOKEN, spectators=True)
    hub.hall = Hall()
    with serving(Config(data_dir=tmp_path, web=web), hub.hall, hub.hall):
        yield hub


def test_spectators_get_the_wall_and_the_pgn_alone(page, hub):
    page.goto(hub.url)
    expect(page.locator(".tile")).to_have_count(500)
    expect(page.locator(".tile").first).to_contain_text("<b>Blake</b> 1")
    assert page.locator(".tile .board").count() < 30
    page.get_by_role("searchbox").fill("westin 437")
    expect(page.locator(".tile:visible")).to_contain_text(["1. e4"])
    hub.hall.shown[436] = {"table": "t437", "board": 437, "game": game(437, "e2e4", "c7c5")}
    hub.hall.version += 1
    page.locator(".tile:visible", has_text="1… c5").click()
    expect(page.locator(".latest")).to_have_text("1… c5")
    assert hub.ask("/games.pgn").body == b"1. e4 *\n"
    changes = ["round/open", "round/close", "order", "tables/1/result", "tables/t1/commands/answer"]
    assert {hub.ask(f"/api/{path}", {}).status for path in changes} == {401}
    assert hub.ask("/api/desk").status == 401


def test_the_arbiter_sees_trouble_first_and_mends_any_table(page, hub):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.goto(f"{hub.url}/#token={TOKEN}")
    page.get_by_role("link", name="Arbiter").click()
    rows = page.locator(".listing button")
    expect(rows.nth(0)).to_contain_text("t400 · An illegal position.")
    expect(rows.nth(1)).to_contain_text("t300 · Offline")
    rows.nth(0).click()
    press("Replace e5")
    page.locator("dialog select").select_option(label="e6")
    press("Save")
    press("Set result")
    press("Black wins")
    expect(page.locator("dialog")).to_have_count(1)
    press("Close")
    press("Start round")
    press("Start the round")
    until(lambda: len(hub.hall.orders) == 3)
    mend = {"game_id": "g400", "ply": 2, "move": "e7e6"}
    assert hub.hall.orders == [("t400", "correct", mend), ("t400", "0-1"), (None,)]
    press("Close round")
    press("Close the round")
    expect(page.locator(".toast.bad")).to_have_text("Board 7 has no result")
    hub.hall.round = lambda: {"name": "2", "is_open": False, "is_directed": True, "problems": []}
    hub.hall.version += 1
    page.reload()
    press("Open next round")
    page.locator("dialog input").fill("Final")
    press("Open")
    until(lambda: hub.hall.orders[-1:] == [("Final",)])
