import csv
import io
import time
from types import SimpleNamespace

import pytest

from edge.errors import CommandError
from edge.hub.delay import Delay
from tests.support import main_line, pgn_games
from tools.hall.tables import Table

PAIRINGS = "Round,Board,White,Black\n1,1,Ann,Bob\n1,2,Cy,Di\n2,1,Di,Ann\n"


@pytest.fixture
def tables():
    return Table("t1"), Table("t2"), Table("t3")


def test_with_no_arbiter_each_game_gets_its_own_board(room_with, tables):
    room, (one, _, three) = room_with(PAIRINGS), tables
    assert room.tags("Round", "White") == [("1.1", "Ann"), ("1.2", "Cy")]
    room.play(three, "c4")
    room.play(one, "e4")
    room.hear(one, one.end("0-1"))
    room.play(one, "d4")
    assert room.lines() == [["e2e4"], [], ["c2c4"], ["d2d4"]]
    assert room.tags("White") == [("Ann",), ("Cy",), ("?",), ("?",)]


def test_an_arbiter_runs_two_rounds_through_restarts(room_with, tables, tmp_path):
    room, (one, two, three) = room_with(PAIRINGS, is_open=False), tables
    room.play(one, "a3")
    room.play(two, "")
    assert room.order("open") == "Round 1 is open, with 2 pairings."
    room.restart()
    room.hear(one, one.move("a6"))
    room.hear(two, two.move("d4"), two.end("*"))
    room.play(three, "h4")
    assert room.lines() == [[], ["d2d4"]]
    assert "take t1" in room.needs(one)
    room.play(one, "e4 e5")
    room.order("result 2 draw")
    room.play(two, "g4")  # for fun, afterwards
    assert room.order("close") == "Round 1 is closed. Boards with no result: 1."
    room.hear(one, one.end("1-0"))
    room.restart()
    assert room.lines() == [["e2e4", "e7e5"], ["d2d4"]]
    assert room.tags("Result") == [("1-0",), ("1/2-1/2",)]
    first = room.gallery.pgn()
    room.order("open")
    room.play(one, "Nf3")
    assert (room.tags("Round", "White"), room.lines()) == ([("2.1", "Di")], [["g1f3"]])
    assert room.games()[0].headers["GameId"] not in first
    assert [path.read_text() for path in (tmp_path / "rounds").iterdir()] == [first]


def test_the_arbiter_mends_a_late_opening_a_false_start_a_seat_and_a_name(room_with, tables):
    room, one, oak = room_with(PAIRINGS, is_open=False), tables[0], Table("oak")
    room.play(one, "e4")
    room.order("open")
    room.order("take all")
    assert room.lines() == [["e2e4"], []]
    room.play(one, "d4")
    room.play(oak, "c4")
    room.order("take 1")
    room.order("seat oak 2")
    room.file.write_text(PAIRINGS.replace("Cy", "Sy"))
    room.order("pairings")
    assert (room.lines(), room.tags("White")) == ([["d2d4"], ["c2c4"]], [("Ann",), ("Sy",)])


def test_a_finished_game_that_is_only_retained_stays_out(room_with, tables):
    room, one = room_with(PAIRINGS), tables[0]
    one.start(), one.move("e4"), one.end("1-0")
    room.hear_state(one)
    room.order("result 2 0-1")  # a forfeit, with no table
    assert (room.lines(), room.tags("Result")) == ([[], []], [("*",), ("0-1",)])


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ("opne", "did you mean open"),
        ("open 7", "not for round 7"),
        ("result 1", "say: result BOARD"),
        ("result 1 2-0", "a result is"),
        ("result 9 1-0", "no board 9"),
        ("take t1", "no table or board t1"),
        ("pairings nowhere.csv", "No such file"),
        ("take_back 1 two", "KEY=VALUE"),
        ("open 'a", "quote"),
    ],
)
def test_a_wrong_order_is_refused_and_changes_nothing(room_with, order, cause):
    room = room_with(PAIRINGS)
    before = room.games() and room.gallery.pgn()
    with pytest.raises(CommandError, match=cause):
        room.order(order)
    assert room.gallery.pgn() == before


def test_names_stay_text(room_with, tables):
    names = ['Zoë "Z" {O\'Neil} \\', 'x"]\n[Result "1-0', "1. e4 ; %", "Иван 李雷 علي\u2028🙂"]
    csv.writer(text := io.StringIO()).writerows([["White", "Black"], names[:2]])
    room, (one, two, _) = room_with(text.getvalue()), tables
    room.play(one, "e4")
    room.hear(two, two.start(), two.event("tags", tags={"White": names[2], "Black": names[3]}))
    room.hear(two, two.event("tags", tags={"Result": "0-1", "FEN": "x"}), two.move("d4"))
    white, black, third, fourth = (" ".join(name.split()) for name in names)
    assert room.tags("White", "Black", "Result") == [(white, black, "*"), (third, fourth, "*")]
    assert room.lines() == [["e2e4"], ["d2d4"]]


def test_the_delay_holds_across_restarts_and_clock_jumps(room_with, tables, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    room, one = room_with(delay=60), tables[0]

    def after(seconds):
        now[0] += seconds
        return room.lines(), room.tags("Result")

    room.play(one, "e4")
    assert after(40) == ([], [])
    room.hear(one, one.move("e5"))
    room.order("result 1 1-0")
    assert room.desk.tables()[0]["game"]["san"] == ("e4", "e5")
    now[0] += 5000  # while it is down
    monkeypatch.setattr(time, "time", lambda: 4e9)
    room.restart()
    assert after(19) == ([], [])
    assert after(2) == ([["e2e4"]], [("*",)])
    now[0] = 3  # after a reboot
    room.restart()
    assert after(38) == ([["e2e4"]], [("*",)])
    assert after(2) == ([one.moves], [("1-0",)])


def test_a_full_disk_stops_nothing_and_loses_nothing(room, tables):
    room.store._db.execute("PRAGMA query_only = ON")
    room.play(tables[0], "e4")
    assert len(pgn_games(room.gallery.pgn())) == 1
    assert "Cannot save" in room.desk.round()["problems"][0]
    room.store._db.execute("PRAGMA query_only = OFF")
    room.hall.tick()
    room.restart()
    assert room.lines() == [["e2e4"]]


def test_with_no_arbiter_a_warm_up_gives_way_and_a_long_game_does_not(room_with, tables):
    room, (one, two, _) = room_with(PAIRINGS), tables
    room.play(one, "a3 a6")
    room.hear(one, one.end("*"))
    room.play(one, "e4")
    room.play(two, "Nf3 Nf6 Ng1 Ng8 " * 5)
    long = two.moves
    room.play(two, "d4")
    room.restart()
    assert room.lines() == [["e2e4"], long, ["d2d4"]]
    assert room.tags("White") == [("Ann",), ("Cy",), ("?",)]


def test_games_that_open_leaves_out_are_kept_and_so_is_a_late_result(room_with, tables, tmp_path):
    room, one = room_with(PAIRINGS), tables[0]
    room.play(one, "e4 e5")
    room.order("result 1 1-0")
    assert "Warm-ups left out: 1" in room.order("open")
    room.play(one, "d4")
    room.order("close")
    room.order("result 1 0-1")
    kept = [pgn_games(path.read_text())[0] for path in (tmp_path / "rounds").iterdir()]
    assert {game.headers["Result"]: main_line(game) for game in kept} == {
        "1-0": ["e2e4", "e7e5"],
        "0-1": ["d2d4"],
    }


def test_reading_the_pairings_again_keeps_a_spare_board_with_its_result(room_with, tables):
    room, oak = room_with(PAIRINGS), Table("oak")
    room.play(oak, "c4")
    room.order("result oak 1-0")
    room.order("pairings")
    assert (room.lines(), room.tags("Result")[-1]) == ([[], [], ["c2c4"]], ("1-0",))


def test_a_round_that_is_over_is_still_pushed_after_a_restart(room_with, tables):
    room, offered = room_with(PAIRINGS, is_open=False), []
    pusher = room.hall._delay._pusher = SimpleNamespace(is_idle=False, offer=lambda _: None)
    room.order("open")
    room.play(tables[0], "e4")
    room.order("close")
    room.order("open")
    pusher.offer = offered.extend
    Delay(room.store, 0, pusher)
    assert [board.score.parts[0].moves for board in offered] == [("e2e4",), ()]
