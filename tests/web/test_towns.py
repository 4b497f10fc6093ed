"""Tiny Towns on the page, with rendered towns."""

import cv2
from playwright.sync_api import expect

from tests.towns import shot

ADA = "CW../C..R/.M../G..2"


def test_a_square_is_mended_with_a_tap(page, table, stage, tmp_path):
    table.camera.show(shot(stage, ADA).picture)
    table.command("choose_game", game="tiny-towns")
    page.goto(table.url)
    town, box = page.get_by_role("region", name="Town 1"), page.get_by_role("dialog")
    expect(town).to_contain_text("The score needs the monument's name.")
    town.get_by_role("button", name="Give it").click()
    box.get_by_role("textbox", name="Player").fill("<b>Ada</b>")
    box.get_by_label("Monument").select_option("Shrine of the Elder Tree")
    box.get_by_label("Buildings once").fill("6")
    box.get_by_role("button", name="Save").click()
    expect(town.get_by_title("Score")).to_have_text("7")

    town.get_by_role("button", name="d1: Wheat").click()
    box.get_by_role("button", name="Tavern").click()
    expect(town.get_by_role("button", name="d1: Tavern, mended")).to_be_visible()
    expect(town.get_by_title("Score")).to_have_text("11")
    journaled = [vars(entry.event).get("arguments") for entry in table.log.after(0)]
    assert {"town": 1, "square": "d1", "piece": "tavern"} in journaled
    page.get_by_role("combobox", name="Green", exact=True).select_option("Inn")
    expect(town.get_by_title("Score")).to_have_text("6")

    page.goto(f"{table.url}/board")
    expect(town.get_by_role("heading")).to_have_text("<b>Ada</b>")
    expect(town.get_by_role("button")).to_have_count(0)

    cv2.imwrite(str(photo := tmp_path / "town.png"), shot(stage, ADA).picture)
    page.goto(f"{table.url}/#try")
    page.locator("input[type=file]").set_input_files(photo)
    town.get_by_role("button", name="b2: Monument").click()
    box.get_by_role("button", name="Cottage").click()
    expect(town.get_by_title("Score")).to_have_text("3")
    assert table.log.state.towns[1].score == 6
    assert (
        table.ask("/api/towns/score", {"towns": [{"grid": [["monument"] * 4] * 4}]}).status == 422
    )
