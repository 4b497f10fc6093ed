import hmac
import json
import time

import chess
import pytest

from edge import events
from edge.games.summary import summary
from edge.lichess import client
from edge.public.settings import WebhookSettings
from tests.support import main_line, pgn_games
from tools.evaluate.processes import until
from tools.lichess.server import DROP, STALL


class Game:
    def __init__(self, game_id, fen=chess.STARTING_FEN, variant="standard"):
        self.id, self.board = game_id, chess.Board(fen, chess960=variant == "chess960")
        self.started = events.GameStarted(game_id, fen, variant, "given", "2026-03-01")

    def moves(self, sans):
        for san in sans.split():
            uci, ply = self.board.push_san(san).uci(), len(self.board.move_stack)
            yield events.Move(self.id, ply, uci, san, self.board.fen(), 1)

    def whole(self, sans, result):
        return self.started, *self.moves(sans), self.ended(result)

    def ended(self, result):
        return events.GameEnded(self.id, result, "so it went")


def lines(pgn):
    return [main_line(game) for game in pgn_games(pgn)]


def test_one_board_a_game_whatever_is_corrected_renamed_or_set(table_with, lichess):
    game, live = Game("a"), lichess.round
    with table_with(pushes=True) as table:
        table.tell(game.started, events.Tags("a", {"White": 'A "B" {C}'}), *game.moves("e4 e6"))
        until(lambda: live.boards)
        first = dict(live.boards[0].headers)
        game.board.pop(), game.board.push_san("e5")
        table.tell(events.Correction("a", ("e2e4", "e7e5"), game.board.fen()))
        table.tell(events.ClockTime("a", 2, 61), events.Tags("a", {"Black": "Late"}))
    with table_with(pushes=True) as table:
        game = Game("a", "4k3/8/8/8/8/8/8/R3K3 w - - 0 30")
        table.tell(events.PositionSet("a", game.board.fen(), "Set", 2), *game.moves("Ra7"))
        table.tell(game.ended("1-0"))
        table.tell(*Game("blank").whole("", "*"))
        table.tell(
            *Game("b", "r3k2r/8/8/8/8/8/8/1R2K2R w KQkq - 0 1", "chess960").whole("O-O", "*")
        )
    assert lines(live.pgn()) == lines(table.gallery.pgn()) == [["e2e4", "e7e5"], ["e1h1"]]
    assert dict(live.boards[0].headers) == {**first, "Result": "1-0", "White": 'A "B" {C}'}
    assert (live.boards[0].end().clock(), live.boards[1].headers["Round"]) == (61, "1.2")
    assert "30.Ra7" in live.pgn()
    assert pgn_games(table.gallery.pgn())[0].headers["Black"] == "Late"
    shown = table.gallery.boards()[-1]["game"]
    assert {**shown, "tags": {}}.items() <= summary(table.log.state)["game"].items()


@pytest.mark.parametrize("fault", [429, 500, 401, 404, DROP, STALL, "hidden"])
def test_only_the_newest_pgn_is_pushed_after_a_fault(table_with, lichess, monkeypatch, fault):
    monkeypatch.setattr(client, "TIMEOUT_S", 1 if fault == STALL else 30)
    game, failure = Game("a"), lichess.fail("push", fault, times=0 if fault == "hidden" else -1)
    lichess.broadcasts.hidden_errors = 10**6 * (fault == "hidden")
    with table_with(pushes=True) as table:
        table.tell(game.started, *game.moves("e4"))
        until(lambda: table.log.state.problems)
        for move in game.moves("e5 Nf3 Nc6"):
            table.tell(move)
        until(lambda: "Nc6" in lichess.requests[-1].text)
        mended = len(lichess.requests)
        failure.times = lichess.broadcasts.hidden_errors = 0
        until(lambda: not table.log.state.problems)
    assert all("Nc6" in each.text for each in lichess.requests[mended:])
    assert len(lines(lichess.round.pgn())[0]) == 4


def test_what_was_not_sent_goes_after_a_restart_but_private_games_never(table_with, lichess):
    outage = lichess.fail("", 500, times=-1)
    with table_with(pushes=True, imports=True) as table:
        table.tell(*Game("a").whole("a4", "1-0"))
    outage.times = 0
    for game, is_public in [("b", True), ("c", False), ("d", True)]:
        with table_with(pushes=is_public, imports=is_public) as table:
            table.tell(*Game(game).whole(f"{game}4", "0-1"))
    imported = [main_line(game) for game in lichess.broadcasts.imports]
    assert lines(lichess.round.pgn()) == imported == [["a2a4"], ["b2b4"], ["d2d4"]]


def test_a_game_is_imported_once_and_waits_for_its_result(table_with, lichess):
    game = Game("a")
    for told in [game.whole("e4", "*"), [game.ended("1-0")], [game.ended("1-0")]]:
        with table_with(imports=True) as table:
            table.tell(*told)
    with table_with(imports=True) as table:
        table.tell(*Game("b").whole("d4", "*"), *Game("c").whole("c4", "*"))
    assert [game.headers["Result"] for game in lichess.broadcasts.imports] == ["1-0", "*"]


def test_the_webhook_gets_every_event_in_order_and_signed(table_with, site):
    hook, game = WebhookSettings(site.url, "key"), Game("a")
    site.refusals = [500] * 1000
    with table_with(webhook=hook) as table:
        table.tell(game.started, *game.moves("e4 e5"))
        (problem,) = until(lambda: table.log.state.problems)
        assert "HTTP 500" in problem and "s3cret" not in problem
    site.refusals = [302, 429]
    with table_with(webhook=hook) as table:
        table.tell(*game.moves("Nf3"))
        until(lambda: "webhook" in table.log.state.parts and not table.log.state.problems)
    assert [body.decode() for body, _ in site.taken] == [e.to_json() for e in table.log.after(0)]
    for body, signature in site.taken:
        assert signature == f"sha256={hmac.new(b'key', body, 'sha256').hexdigest()}"


def test_the_delay_holds_for_every_output_and_across_a_restart(
    table_with, lichess, site, monkeypatch
):
    outputs = {"pushes": True, "imports": True, "webhook": WebhookSettings(site.url)}
    game = Game("a")
    for told in [game.whole("e4", "1-0"), ()]:
        with table_with(delay=3600, **outputs) as table:
            table.tell(*told)
            monkeypatch.setattr(time, "time", lambda: 4e9)
        assert not (lichess.requests or site.taken or table.gallery.pgn() or table.gallery.boards())
    with table_with(delay=3600, **outputs) as table:
        table.log.append(3599.5, Game("b").whole("d4", "0-1"))  # nearly an hour on
    began = time.monotonic()
    with table_with(delay=3600, **outputs) as table:
        until(lambda: lichess.round.boards and lichess.broadcasts.imports and site.taken)
    assert min(request.t for request in lichess.requests) >= began + 0.5
    assert lines(lichess.round.pgn()) == lines(table.gallery.pgn()) == [["e2e4"]]
    assert {json.loads(body)["game_id"] for body, _ in site.taken} == {"a"}


def test_each_move_is_late_by_the_delay(table_with, lichess):
    game = Game("a")
    with table_with(delay=0.4, pushes=True) as table:
        for move in [game.started, *game.moves("e4 e5")]:
            began = time.monotonic()
            table.tell(move)
            if san := getattr(move, "san", None):
                until(lambda san=san: san in table.gallery.pgn().partition("\n\n")[2])
                assert time.monotonic() >= began + 0.4


def test_cards_and_dice_reach_the_webhook_and_the_wall_after_the_delay(table_with, site):
    die = {"type": "d6", "value": 4, "kept": False, "percentile": False}
    settings = {"game": "dice", "webhook": WebhookSettings(site.url)}
    with table_with(delay=3600, **settings) as table:
        table.tell(events.Roll((die,), 4))
    assert ("roll" in table.gallery.boards()[-1], site.taken) == (False, [])
    with table_with(**settings) as table:
        until(lambda: site.taken)
    assert table.gallery.boards()[-1]["roll"]["total"] == json.loads(site.taken[0][0])["total"] == 4
    assert table.gallery.pgn() == ""
