"""A player at a wooden board, and the local stand-in for Lichess."""

import shutil
from contextlib import contextmanager

import chess
import pytest

from edge.lichess import client, streams
from tests.bench import Bench, Hands
from tests.support import main_line, saved_game
from tools.evaluate.processes import until
from tools.evaluate.stream import MjpegServer
from tools.lichess.server import DROP, STALL, Lichess

CASTLING = "r3k2r/pPpq1ppp/2n2n2/8/8/2N2N2/P1PQ1PPP/R3K2R w KQkq - 0 1"


@pytest.fixture
def server(monkeypatch):
    for name, seconds in {"PAUSE_S": 0.5, "TIMEOUT_S": 2, "STREAM_TIMEOUT_S": 3}.items():
        monkeypatch.setattr(client, name, seconds)
    monkeypatch.setattr(streams, "TOKEN_WAIT_S", 0.2)
    monkeypatch.setattr(streams, "FIRST_WAIT_S", 0.05)
    with Lichess(pause_s=0.5, pace=0.05) as server:
        yield server
    assert not server.violations


def settings(server, extra=""):
    account = f'[lichess]\nurl = "{server.url}"\ntoken = "{server.token}"\n'
    return f'[play]\nopponent = "lichess"\n{account}{extra}'


@pytest.fixture
def joined(bench, server):
    """A game that was started elsewhere, offered at the table, and accepted."""

    @contextmanager
    def join(extra="", **how):
        with bench(settings(server, extra), how.get("fen")) as table:
            game = server.board.start_game(**how)
            table.until(lambda: "Play your online game" in table.question)
            table.nods()
            table.until(lambda: "Link" in table.game.tags)
            yield table, game

    return join


def exchange(table, game, mine, theirs=None):
    table.plays(mine)
    table.until(lambda: game.board.fen() == table.board.fen())
    if theirs:
        game.play(theirs)
        table.copies()


def test_a_whole_game_with_no_screen_through_every_fault(bench, server, tmp_path):
    with bench(settings(server)) as table:
        table.until(lambda: table.says("lichess") and table.game)
        table.nods()
        assert table.question == "Start an online game?"
        table.nods()
        table.until(lambda: server.board.seeks)
        game = server.board.match_seek(color=chess.WHITE)
        table.until(lambda: "Link" in table.game.tags)
        assert table.says("lichess") == "You play White against Rival."
        faults = [(500, 0), (500, 1), (429, 0), (401, 0), (STALL, 1), (DROP, 0)]
        line = iter(
            ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "O-O", "Nf6", "d3", "O-O", "Bg5", "h6"]
        )
        for status, acts in faults:
            fault = server.fail("/move/", status, acts=acts)
            exchange(table, game, next(line))
            if acts:
                server.drop_streams()
            elif status == DROP:
                server.silence_streams()
            game.play(next(line))
            table.copies()
            assert not fault.times
        game.set_clocks(50, 300)
        table.until(lambda: table.remarked("One minute left"))
        game.draw()
        table.until(lambda: "offers a draw" in table.question)
        table.declines()
        table.until(lambda: not game.offers)
        for gesture in (table.nods, table.declines, table.declines, table.nods):
            gesture()
        table.until(lambda: game.is_over and table.told("game_ended"))
        assert game.sent == game.moves[::2] and game.winner == chess.BLACK
        until(lambda: saved_game(tmp_path).headers["Result"] == "0-1")
        saved = saved_game(tmp_path)
        assert main_line(saved) == game.moves and saved.headers["Black"] == "Rival"
        assert saved.end().parent.clock() > 600
        assert server.token not in "".join(entry.to_json() for entry in table.entries)


def test_a_pause_in_castling_or_promotion_sends_nothing(joined):
    with joined(fen=CASTLING) as (table, game):
        table.shows(10, h1=None, f1="R")
        table.shows(10, h1=None, f1="R", e1=None)
        assert not game.sent
        exchange(table, game, "O-O", "O-O")
        table.shows(10, b7=None, b8="P")
        table.shows(10, b7=None)
        table.plays("b8=R")
        table.wait(10)
        assert game.sent == ["e1g1"]
        while "b8=R" not in table.until(lambda: table.question):
            table.declines()
        table.nods()
        table.until(lambda: game.sent[1:])
        assert game.sent == ["e1g1", "b7b8r"]


def test_a_rook_that_moves_alone_is_sent_once_the_player_says_so(joined):
    with joined(fen=CASTLING) as (table, game):
        table.plays("Rf1")
        table.until(lambda: table.question == "Was Rf1 the move?")
        table.nods()
        table.until(lambda: game.sent == ["h1f1"])


def test_a_wrong_copy_sends_nothing_until_it_is_mended(joined):
    with joined(color=chess.BLACK) as (table, game):
        game.play("e4")
        table.until(lambda: table.game.expected)
        table.plays("e3 e5")
        table.wait(5)
        assert "white pawn from e3 to e4" in table.says("match") and not game.sent
        table.board = chess.Board()
        table.board.push_san("e4")
        table.shows(4, e7=None, e5="p")
        assert table.says("match") == "Move the black pawn from e5 to e7." and not game.sent
        table.shows(3)
        table.plays("e5")
        table.until(lambda: game.sent == ["e7e5"])


def test_a_refused_or_taken_back_move_is_not_sent_again(joined, server):
    with joined() as (table, game):
        exchange(table, game, "d4", "d5")
        server.fail("/move/", 400)
        table.plays("c4")
        table.until(lambda: table.says("match") == "Move the white pawn from c4 to c2.")
        assert table.remarked("Lichess refused")
        table.takes_back()
        exchange(table, game, "Nf3", "Nf6")
        table.command("ask_take_back")
        table.until(lambda: game.offers)
        game.takeback()
        table.until(lambda: "from f6 to g8" in table.says("match"))
        table.takes_back()
        table.wait(10)
        table.takes_back()
        exchange(table, game, "Bf4")
        assert game.sent == ["d2d4", "g1f3", "c1f4"] and table.game.moves == tuple(game.moves)


def test_a_casual_game_is_never_sent_to_an_open_game(bench, server):
    with bench(settings(server)) as table:
        game = server.board.start_game()
        table.until(lambda: "Play your online game" in table.question)
        table.plays("e4 e5 Nf3")
        table.until(lambda: not table.question)
        assert not game.sent and "Link" not in table.game.tags


def test_a_correspondence_game_is_found_on_the_board_and_asks_first(bench, server):
    others = [server.board.start_game(clock=None) for _ in range(3)]
    with bench(settings(server)) as table:
        for san in ["e4", "c5", "Nf3", "d6", "d4", "cxd4", "Nxd4", "Nf6", "Nc3", "a6"]:
            others[1].play(san, table.board.turn)
            table.board.push_san(san)
        server.drop_streams()
        table.until(lambda: table.question)
        table.nods()
        table.until(lambda: table.game and table.game.moves == tuple(others[1].moves))
        table.plays("Be3")
        assert table.until(lambda: table.question) == "Send Be3?"
        table.declines()
        table.until(lambda: table.says("match") == "Move the white bishop from e3 to c1.")
        table.takes_back()
        table.plays("Bg5")
        table.until(lambda: table.question)
        table.nods()
        table.until(lambda: [game.sent for game in others] == [[], ["c1g5"], []])


def test_a_restart_rejoins_and_asks_about_a_move_made_meanwhile(
    joined, server, chess_set, tmp_path
):
    with joined() as (table, game):
        exchange(table, game, "e4", "e5")
    shutil.copytree(tmp_path / "data", tmp_path / "again" / "data")
    with Bench(chess_set, tmp_path / "again", settings(server)) as again:
        again.board = table.board
        again.plays("Nf3")
        again.until(lambda: again.question == "Send Nf3?")
        again.nods()
        again.until(lambda: game.sent == ["e2e4", "g1f3"])
        game.resign()
        again.until(lambda: again.told("game_ended"))
        assert again.told("game_ended")[0].result == "1-0"


def test_a_challenge_is_accepted_and_the_kings_resign(bench, server):
    with bench(settings(server)) as table:
        server.board.challenge(is_incoming=False)
        server.board.challenge(color=chess.WHITE, rated=True)
        assert "Rival challenges you to a rated rapid" in table.until(lambda: table.question)
        table.nods()
        table.until(lambda: table.game and "Link" in table.game.tags)
        exchange(table, game := server.board.game, "a3", "a6")
        table.shows(3, e1=None, e8=None, d4="K", e5="k")
        table.until(lambda: game.status == "resign")


def test_a_move_changed_behind_a_silent_stream_is_not_sent_as_the_next(joined, server):
    with joined() as (table, game):
        exchange(table, game, "e4", "e5")
        server.silence_streams("/game/")
        exchange(table, game, "Nf3")
        game.play("Nc6")
        table.takes_back()
        table.plays("d4")
        table.until(lambda: "from g1 to f3" in table.says("match"))
        assert game.sent == ["e2e4", "g1f3"]


def test_a_move_that_is_accepted_and_then_missing_is_put_back(joined, server):
    with joined() as (table, game):
        server.silence_streams("/game/")
        exchange(table, game, "e4")
        game.undo(1)
        server.drop_streams()
        table.until(lambda: table.says("match") == "Move the white pawn from e4 to e2.")
        assert game.sent == ["e2e4"]


def test_accepting_a_challenge_ends_the_seek(bench, server):
    with bench(settings(server)) as table:
        table.until(lambda: table.says("lichess") and table.game)
        table.command("play")
        table.until(lambda: server.board.seeks)
        server.board.challenge()
        table.until(lambda: table.question)
        table.nods()
        table.until(lambda: "Link" in table.game.tags and not server.board.seeks)


def test_kings_already_lifted_answer_no_new_question(joined):
    with joined() as (table, game):
        exchange(table, game, "e4", "e5")
        table.shows(1, e1=None, e8=None)
        game.draw()
        game.set_clocks(50, 300)
        table.until(lambda: table.remarked("One minute left"))
        table.shows(1)
        assert not table.told("commanded")[1:] and "offers a draw" in str(table.log.state.prompts)


def test_a_move_that_keeps_failing_is_reported_once(joined, server):
    with joined() as (table, game):
        server.fail("/move/", 401, times=3)
        exchange(table, game, "e4")
        table.until(lambda: not table.log.state.problems)
        assert sum(status.about == "online game" for status in table.told("status")) == 2


def test_a_game_that_is_mated_or_aborted_is_followed_by_the_next(joined, server):
    with joined() as (table, game):
        exchange(table, game, "f3", "e5")
        exchange(table, game, "g4", "Qh4#")
        for status in ("aborted", "outoftime"):
            table.until(lambda: table.says("lichess") == "No online game is being played.")
            server.board.challenge(color=chess.BLACK)
            table.until(lambda: "challenges" in table.question)
            table.nods()
            table.board.reset()
            table.shows(1)
            table.until(lambda: table.log.state.playing and "Link" in table.game.tags)
            server.board.game.finish(status, chess.BLACK if status == "outoftime" else None)
        table.until(lambda: len(table.told("game_ended")) == 3)
        assert [ended.result for ended in table.told("game_ended")] == ["0-1", "*", "0-1"]


def test_play_goes_on_after_a_draw_that_the_kings_offered(joined):
    with joined() as (table, game):
        exchange(table, game, "a3", "a6")
        table.shows(3, e1=None, e8=None, d4="K", e4="k")
        table.until(lambda: game.offers == {"wdraw"})
        game.play("h3", chess.WHITE)  # on another device
        game.play("h6")
        table.plays("h3")
        table.copies()
        exchange(table, game, "b3")
        assert game.sent == ["a2a3", "b2b3"] and table.game.moves == tuple(game.moves)


def test_a_chess960_start_is_announced_and_its_castling_sent(bench, server):
    fen = "nrbbqnkr/pppppppp/8/8/8/8/PPPPPPPP/NRBBQNKR w KQkq - 0 1"
    with bench(settings(server)) as table:
        server.board.challenge(fen=fen, variant="chess960")
        table.until(lambda: table.question)
        table.nods()
        table.until(lambda: "Link" in table.game.tags)
        assert "a-file: knight, rook, bishop, bishop, queen," in table.says("lichess")
        table.board = chess.Board(fen, chess960=True)
        table.shows(3)
        exchange(table, game := server.board.game, "Ne3", "Ne6")
        table.plays("O-O")
        table.until(lambda: game.sent[1:] or table.question)
        if table.question:  # only the rook has moved
            table.nods()
        table.until(lambda: game.sent == ["f1e3", "g1h1"])


def test_black_may_turn_the_board_round_once_the_game_has_begun(joined):
    with joined(color=chess.BLACK) as (table, game):
        game.play("e4")
        show = table.show
        table.show = lambda pieces, seconds=1: show(turned(pieces), seconds)
        table.shows(3)
        table.copies()
        exchange(table, game, "c5")
        assert game.sent == ["c7c5"]


def turned(pieces):
    return pieces.transform(chess.flip_vertical).transform(chess.flip_horizontal)


def test_terms_that_lichess_refuses_are_refused_here(bench, server):
    with bench(settings(server, "minutes = 5\nincrement = 3")) as table:
        table.until(lambda: table.says("lichess"))
        assert "reach 480" in table.command("play")
        assert "no online game" in table.command("resign")
        assert not table.command("play", against="ai")
        table.until(lambda: server.board.game)


class Player(Hands):
    def __init__(self, chess_set, camera):
        super().__init__()
        self._set, self._camera = chess_set, camera
        self.show(self.board)

    def show(self, pieces, seconds=0):
        self._camera.show(self._set.still(pieces))


@pytest.mark.parametrize("colour", chess.COLORS)
def test_the_real_daemon_plays_to_mate(daemon_with, chess_set, tmp_path, colour):
    with Lichess() as server, MjpegServer() as camera:
        player, name = Player(chess_set, camera), chess.COLOR_NAMES[colour]
        config = f'[play]\nopponent = "lichess"\n[lichess]\nurl = "{server.url}"\n'
        daemon = daemon_with(camera.url, config, env={"LICHESS_TOKEN": server.token})
        daemon.expect("game_started")
        game = server.board.start_game(color=colour, ai_level=1)
        assert name.title() in daemon.expect("prompt")["message"]
        daemon.type("yes")
        daemon.expect("tags")
        for ply, san in enumerate(["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"], 1):
            if player.board.turn != colour:
                game.play(san)
                daemon.expect("expected_move", ply=ply, san=san)
            elif ply > 2:
                server.fail("/move/", 500, acts=ply > 4)
            player.plays(san)
            daemon.expect("confirmed", ply=ply)
            until(lambda: game.board.fen() == player.board.fen())
            if ply == 2:
                server.drop_streams()
        until(lambda: saved_game(tmp_path).headers["Result"] == "1-0")
        assert main_line(saved_game(tmp_path)) == game.moves
        assert game.sent == game.moves[not colour :: 2] and not server.violations
        assert daemon.stop() == 0 and server.token not in f"{daemon.errors}{daemon.events}"
