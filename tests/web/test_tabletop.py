"""Cards and dice on the page."""

import cv2
from playwright.sync_api import expect

from tests.cloth import Cloth, die_cuttings
from tools.evaluate.processes import until


def test_the_game_is_changed_and_chess_goes_on_afterwards(page, table, cuttings, dev, tmp_path):
    def choose(game):
        page.goto(f"{table.url}/#setup")
        page.get_by_label("Game").select_option(game)
        expect(page.get_by_label("Game")).to_have_value(game)
        page.get_by_role("link", name="Live").click()

    table.play(2)
    choose("blackjack")
    cards = Cloth(None, cuttings)
    cards.things = {(300, 30): "5D", (200, 380): "8H", (345, 380): "8S"}
    table.camera.show(cards.picture())
    expect(page.locator(".advice li").first).to_contain_text("Split")
    expect(page.get_by_role("img", name="5 of diamonds")).to_be_visible()
    page.screenshot(path=tmp_path / "blackjack.png")

    choose("dice")
    dice = Cloth(None, *die_cuttings(dev))
    dice.things = {(200, 200): 4, (420, 300): 5}
    table.camera.show(dice.picture())
    expect(page.get_by_text("Total 9")).to_be_visible()
    expect(page.get_by_text("d6 with pips: 2 rolled")).to_be_visible()
    page.screenshot(path=tmp_path / "dice.png")
    assert "dice" in (tmp_path / "data" / "game.json").read_text()

    cv2.imwrite(str(photo := tmp_path / "cards.jpg"), cards.picture())
    page.get_by_role("link", name="Try").click()
    page.get_by_label("Game").select_option("cards")
    page.locator("input[type=file]").set_input_files(photo)
    expect(page.locator(".thing")).to_have_count(3)
    page.get_by_role("slider").fill("100")
    page.get_by_role("slider").fill("0")
    expect(page.get_by_text("0 of 3 marked")).to_be_visible()
    page.screenshot(path=tmp_path / "try.png")

    table.camera.show(table._stills[2])
    choose("chess")
    table.play(3)
    until(lambda: table.game.confirmed == 3)
