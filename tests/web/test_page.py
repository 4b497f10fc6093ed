"""The table's page in Chromium, on a phone's screen, against the real daemon."""

import chess
import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from edge import commands, events
from edge.games.chess.calibration import corners_of
from tests.support import main_line, pgn_games, saved_game
from tools.evaluate.processes import until

TOKEN = "correct-horse-battery"
MARKUP = '<img src=x onerror="document.title=1">'
LISTEN = "window.spoken = []; speechSynthesis.speak = (said) => spoken.push(said.text)"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def tap(page, *squares):
    for square in squares:
        page.locator(f'dialog .squares [aria-label^="{square}"]').click()


def expect_position(page, ucis):
    board = chess.Board()
    for uci in ucis:
        board.push_uci(uci)
    expect(page.locator("main .board")).to_have_attribute("data-placement", board.board_fen())


def commands_in(table):
    said = (entry.event for entry in table.log.after(0))
    return [(each.name, each.arguments) for each in said if isinstance(each, events.Commanded)]


def test_watching_a_game(page, table, demo_moves):
    page.add_init_script(LISTEN)
    page.goto(table.url)
    expect(page.locator(".status")).to_have_text("Recording.")
    press(page, "Speak moves")
    for ply in range(1, 6):
        table.play(ply)
        expect_position(page, demo_moves[:ply])
    expect(page.locator(".moves b")).to_have_text(["e4", "Nf6", "e5", "d5", "exd6"])
    expect(page.locator(".moves time").last).to_contain_text("s")
    assert page.evaluate("spoken")[1::3] == ["knight to f6", "pawn e takes d6"]
    page.keyboard.press("ArrowLeft")
    expect_position(page, demo_moves[:4])
    press(page, "Back to live")
    expect_position(page, demo_moves[:5])
    press(page, "Camera")
    expect(page.locator(".picture .badge")).to_have_count(31)
    table.command("take_back")
    expect(page.locator(".status")).to_contain_text("pawn from d6 to e5")


def test_dragging_a_corner_and_turning_the_board(page, table):
    page.goto(f"{table.url}/#setup")
    expect(page.locator(".picture .badge")).to_have_count(32)
    found = corners_of(table.daemon.chess.grid, (640, 480))
    frame = page.locator(".picture").bounding_box()
    x, y = frame["x"] + found[2] * frame["width"], frame["y"] + found[3] * frame["height"]
    page.mouse.move(x + 5, y + 5)
    page.mouse.down()
    page.mouse.move(x + 17, y - 4, steps=3)
    page.mouse.up()
    page.get_by_label("Corner a1").press("Shift+ArrowRight")
    press(page, "Turn the board")
    press(page, "Save")
    ((name, arguments),) = until(lambda: commands_in(table))
    h1 = found[2] + 12 / frame["width"], found[3] - 9 / frame["height"]
    assert name == "set_corners"
    turned = [*h1, *found[4:], found[0] + 0.02, found[1]]
    assert arguments["corners"] == pytest.approx(turned, abs=0.004)
    until(lambda: table.daemon.chess.eye.was_chosen)


def test_mending_reaches_the_saved_game(page, table, demo_moves, tmp_path):
    def expect_saved(*ucis):
        expect_position(page, ucis)
        until(lambda: main_line(saved_game(tmp_path)) == list(ucis))

    table.play(3)
    table.camera.stall()  # or it would go on to correct the mends
    page.goto(table.url)
    press(page, "Replace e5")
    expect(page.locator("dialog .stills")).to_be_visible()
    page.get_by_role("button", name="e4, white pawn").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowLeft", "Enter", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    press(page, "Save")
    expect_saved(*demo_moves[:2], "d2d3")

    page.get_by_role("button", name="1. e4").click()
    press(page, "Replace e4")
    tap(page, "d2", "d4")
    press(page, "Save")
    press(page, "Save, and drop the later moves")
    expect_saved("d2d4")

    press(page, "Add a move")
    page.locator("dialog select").select_option(label="f5")
    press(page, "Save")
    expect_saved("d2d4", "f7f5")
    press(page, "Undo")
    press(page.locator("dialog"), "Undo")
    expect_saved("d2d4")

    press(page, "Edit position")
    tap(page, "b8", "b8", "b7", "b7", "b2", "b7")
    page.get_by_label("To move").select_option("w")
    press(page, "Save")
    edited = "r1bqkbnr/pPpppppp/8/8/3P4/8/P1P1PPPP/RNBQKBNR"
    expect(page.locator("main .board")).to_have_attribute("data-placement", edited)
    press(page, "Add a move")
    tap(page, "b7", "a8")
    press(page, "Knight")
    press(page, "Save")
    press(page, "Set result")
    press(page, "Draw")
    expect(page.locator(".verdict")).to_contain_text("½")
    until(lambda: saved_game(tmp_path).headers["Result"] == "1/2-1/2")
    assert main_line(saved_game(tmp_path)) == ["b7a8n"]


def test_a_match_and_a_question(page, table):
    class Match:
        def obey(self, command, state):
            return [] if isinstance(command, commands.Answer) or command.name in offers else None

    offers = table.daemon.offers
    table.daemon.obeyers.append(Match())
    table.play(1)
    page.add_init_script(LISTEN)
    page.goto(table.url)
    press(page, "Speak moves")
    expect(page.locator(".moves b")).to_have_text(["e4"])
    expect(page.get_by_role("button", name="Resign")).to_be_hidden()
    offers |= {"play", "resign", "stop"}
    table.log.tell(
        events.ExpectedMove(table.game.id, 2, "g8f6", "Nf6"),
        events.Prompt("doubt", "Was e4 the move?", events.YES_OR_NO, table.game.id, 1),
        events.Status("ok", "Put the knight back on f3.", "match"),
        events.Status("warning", "Two boards are in view."),
    )
    instruction = "Opponent's move: knight from g8 to f6"
    expect(page.locator(".guidance")).to_have_text([instruction, "Put the knight back on f3."])
    expect(page.locator(".problem")).to_have_text("Two boards are in view.")
    expect(page.locator(".arrow")).to_be_visible()
    assert page.evaluate("spoken") == [instruction]
    expect(page.locator(".asking .stills")).to_be_visible()
    press(page, "Yes")
    expect(page.locator(".asking")).to_be_hidden()
    press(page, "Play")
    press(page, "Stop robot")  # although a dialog covers the page
    press(page, "Black")
    until(lambda: len(commands_in(table)) == 3)
    assert commands_in(table) == [
        ("answer", {"choice": "yes", "id": "doubt"}),
        ("stop", {}),
        ("play", {"colour": "black"}),
    ]


def test_names_stay_text_and_games_are_replayed(page, table, demo_moves):
    def expect_text():
        expect(page.get_by_text(MARKUP).first).to_be_visible()
        assert not page.locator('img[src="x"]').count()

    table.play(2)
    page.goto(f"{table.url}/#setup")
    for name in ("White", "Event"):
        page.get_by_label(name).fill(MARKUP)
    press(page, "Save names")
    page.get_by_role("link", name="Live").click()
    expect_text()
    page.get_by_role("link", name="Games").click()
    expect(page.locator(".listing")).to_contain_text(MARKUP)
    page.locator(".listing a").click()
    press(page, "Forward")
    expect_position(page, demo_moves[:1])
    expect_text()
    with page.expect_download() as download:
        press(page, "Download PGN")
    (game,) = pgn_games(download.value.path().read_text())
    assert (main_line(game), game.headers["White"][:10]) == (demo_moves[:2], MARKUP[:10])
    page.goto(f"{table.url}/board")
    expect_text()


def test_uploading_a_photo(page, table, demo_stills, demo_moves):
    def upload(content):
        page.set_input_files("input", {"name": MARKUP, "mimeType": "image/png", "buffer": content})

    page.goto(f"{table.url}/#try")
    upload(b"not a picture")
    expect(page.locator(".problem")).to_contain_text("not a JPEG")
    posts = []
    page.on("request", lambda sent: sent.method == "POST" and posts.append(sent))
    upload(cv2.imencode(".jpg", np.zeros((5001, 5000), np.uint8))[1].tobytes())
    expect(page.locator(".problem")).to_contain_text("up to 25 megapixels")
    assert not posts
    upload(cv2.imencode(".png", demo_stills[2])[1].tobytes())
    expect_position(page, demo_moves[:2])
    expect(page.locator("h2")).to_have_text(MARKUP)
    expect(page.locator(".picture .badge")).to_have_count(32)
    page.get_by_role("slider").fill("100")
    assert page.locator(".picture .unsure").count() > 0
    page.get_by_role("slider").fill("0")
    expect(page.locator(".picture .unsure")).to_have_count(0)


def test_the_link_opens_the_page_and_its_token_is_in_no_address(page, table_with):
    table, sent = table_with(token=TOKEN), []
    page.on("request", lambda each: sent.append(f"{each.url} {each.headers.get('referer')}"))
    page.on("websocket", lambda each: sent.append(each.url))
    page.goto(table.url)
    page.get_by_label("token").fill("a guess")
    press(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("not this table's token")
    page.goto(f"{table.url}/#token={TOKEN}")
    press(page, "Camera")
    expect(page.locator(".picture .badge")).to_have_count(32)
    assert any("camera.jpg" in each for each in sent)
    assert TOKEN not in f"{sent} {page.url}"


def test_a_spectator_sees_the_board_alone(page, table_with, demo_moves):
    table = table_with(token=TOKEN, spectators=True)
    page.goto(table.url)
    expect(page.get_by_text("No moves yet")).to_be_visible()
    table.play(2)
    expect_position(page, demo_moves[:2])
    assert not page.locator("nav, .picture").count()


def test_another_site_gets_nowhere(page, table, tmp_path, files_at):
    (tmp_path / "index.html").write_text("<title>Another site</title>")
    page.goto(f"http://other.test:{files_at(tmp_path)}/")
    attempts = """async (url) => {
        await fetch(`${url}/api/commands/new_game`, {method: "POST", mode: "no-cors", body: "{}"})
            .catch(() => {});
        const socket = new WebSocket(`${url.replace("http", "ws")}/api/live`);
        const image = Object.assign(new Image(), {src: `${url}/api/camera.jpg`});
        return Promise.all([socket, image].map((each) => new Promise((end) => {
            each.onopen = each.onload = each.onerror = (event) => end(event.type);
        })));
    }"""
    assert page.evaluate(attempts, table.url) == ["error", "error"]
    assert not commands_in(table)
    assert page.goto(f"http://rebound.test:{table.port}/").status == 403


def test_the_wall_shows_a_board_before_its_first_move_and_cards_and_dice(page, table):
    page.goto(f"{table.url}/board")
    expect(page.locator(".feature .board")).to_be_visible()
    assert table.ask("/games.pgn").body == b""
    table.log.tell(events.GameChosen("dice"))
    expect(page.get_by_text("Roll the dice.")).to_be_visible()
    die = {"type": "d6", "value": 4, "kept": False, "percentile": False, "sure": True}
    table.log.tell(events.Roll((die, die), 8))
    expect(page.get_by_text("Total 8")).to_be_visible()
    expect(page.locator(".feature")).to_be_hidden()
    table.log.tell(events.Cards(({"card": "6C", "sure": True},), ("6C",), ()))
    expect(page.get_by_role("img", name="6 of clubs")).to_be_visible()
    table.play(1)
    expect(page.locator(".latest")).to_have_text("1. e4")
    expect(page.locator(".cloth")).to_be_hidden()
