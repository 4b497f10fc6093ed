"""What the hub makes of messages that come twice, never, or wrong."""

import json
import random

import chess
import pytest

from edge.games.chess import mends
from edge.hub import game as heard
from edge.hub.gaps import bridge
from tools.hall.tables import Table

OPENING = "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 d3 d6"


@pytest.fixture
def table():
    return Table("t1")


def test_events_alone_give_the_game_even_if_they_come_twice(room, table):
    told = [table.start(), table.move("e4"), table.event("clock", ply=1, seconds=5397.5)]
    told += [table.move("e6"), table.take_back(), table.move("c5"), table.end("0-1")]
    room.hear(table, *told[:5], *told[2:4], *told)
    (game,) = room.games()
    assert (room.lines(), game.headers["Result"]) == ([["e2e4", "c7c5"]], "0-1")
    assert (game.next().clock(), game.next().emt()) == (5397.5, 1)
    assert not room.needs(table)


def test_the_fewest_fields_will_do(room, table):
    for fields in [{"event_type": "move", "ply": 1, "uci": "d2d4"}, {"event_type": "novelty"}]:
        room.hear(table, json.dumps({"game_id": "g", "more": [1], **fields}).encode())
    assert room.lines() == [["d2d4"]]


@pytest.mark.parametrize("lost", [[0], [3], [7], [5, 6], [3, 4], [1, 2, 3]])
def test_a_short_gap_is_bridged_only_if_one_line_fits(room, table, lost):
    told = [table.start(), *map(table.move, OPENING.split())]
    room.hear(table, *(event for at, event in enumerate(told) if at not in lost))
    is_whole = len(lost) < 3  # else e4 and Nf3 could have come in either order
    assert room.lines() == [table.moves if is_whole else table.moves[4:]]
    assert ("never arrived" in room.needs(table)) != is_whole
    room.hear_state(table)
    assert (room.lines(), room.needs(table)) == ([table.moves], "")


def test_a_state_mends_a_missed_end_and_an_old_one_undoes_nothing(room, table):
    room.play(table, "e4 e5")
    room.hear_state(table, old := table.state())
    table.move("Ke2"), table.end("0-1")
    room.hear(table, table.event("noise"))
    room.hear_state(table)
    room.hear_state(table, old)
    assert (room.lines(), room.tags("Result")) == ([table.moves], [("0-1",)])


def test_a_later_part_keeps_the_earlier_moves_and_the_board(room, table):
    room.play(table, "e4 e5")
    table.board.set_fen(fen := "4k3/8/8/8/8/8/8/R3K3 b - - 0 40")
    room.hear(table, table.event("position_set", fen=fen, reason="}", part=2), table.move("Kd7"))
    room.hear(table, table.take_back("correction"), table.move("Ke7"), table.end("1-0"))
    (game,) = room.games()
    assert (room.lines(), game.headers["Result"]) == ([["e2e4", "e7e5"]], "1-0")
    assert f"{fen}: 40...Ke7" in game.end().comments[-1]


def test_malformed_messages_harm_no_other_table_and_no_game_of_their_own(room, table):
    other, dice = Table("t2"), random.Random(1)
    room.play(other, "d4")
    room.play(table, "e4 e5")
    junk = [
        b"",
        b"\xff",
        b"[" * 50_000,
        b"{}" + b" " * 200_000,
        table.event("game_ended", result="2"),
    ]
    junk += [table.event("move", ply=3, uci=uci) for uci in ("0000", "e1e8", "", 5)]
    junk += [table.event("move", ply=3, uci="a1a5", fen=table.board.fen(), seq=10**9)]
    junk += [table.event("correction", moves=["e2e5"]), table.event("tags", tags={"a b": "c"})]
    junk += [table.event("move", ply=2, uci="d7d5", table="t2"), table.event("game_started")]
    room.hear(table, *junk)
    assert "dropped" in room.needs(table)
    room.hear(table, table.move("Nf3"))
    assert (room.lines(), room.needs(table)) == ([table.moves, other.moves], "")

    odd = [None, -1, 0, 3, 10**30, 1e308, "", "x\n\ud800", "8/8/8/8/8/8/8/8", [], [[]], {}, True]
    kinds = [
        "move",
        "clock",
        "position_set",
        "takeback",
        "game_started",
        "status",
        "prompt",
        "tags",
    ]
    for _ in range(1500):
        fields = {
            "ply": 4,
            "uci": "b8c6",
            "fen": table.board.fen(),
            "seconds": 1,
            "part": 2,
            "t": 1,
        }
        fields |= {"moves": table.moves, "state": "unsure", "id": "p", "tags": {"White": "a"}}
        fields[dice.choice([*fields, "game_id", "seq", "variant", "date"])] = dice.choice(odd)
        state = json.loads(table.state())
        state["game"][dice.choice(list(state["game"]))] = dice.choice(odd)
        room.hear(table, table.event(dice.choice(kinds), **fields))
        room.hear_state(table, json.dumps(state).encode())
    room.order("status").encode()
    room.restart()
    assert room.lines()[1] == other.moves


def test_two_tables_of_one_name_are_kept_apart_and_reported(room, table):
    twin = Table("t1")
    twin.games = 7
    room.play(table, "e4")
    room.play(twin, "d4")
    room.hear(table, table.move("e5"), twin.move("d5"))
    assert room.lines() == [table.moves, twin.moves]
    assert "Two tables use this name" in room.needs(table)


def test_what_needs_an_arbiter_comes_and_goes(room, table):
    room.play(table, "e4")
    for trouble, cure, words in [
        ({"state": "no_camera", "message": "Plug it in."}, {"state": "recording"}, "Plug"),
        (
            {"state": "warning", "message": "Full.", "about": "d"},
            {"state": "ok", "about": "d"},
            "Full",
        ),
    ]:
        room.hear(table, table.event("status", **trouble))
        assert words in room.needs(table)
        room.hear(table, table.event("status", **cure))
    room.hear(table, table.event("prompt", id="1", message="Allow it?", choices=["allow"]))
    room.hear(table, table.event("illegal_position", reason="two kings"), table.event("noise"))
    assert room.needs(table) == "Allow it? Illegal position: two kings."
    room.hear(table, table.event("prompt_closed", id="1"), table.end("*"))
    assert room.needs(table) == "Board 1 has ended with no result."


@pytest.mark.parametrize("gap", ["\ud800", "\n"])
def test_one_tables_date_cannot_break_the_halls_pgn(room, table, gap):
    room.hear(table, table.event("game_started", date=f"2026{gap}01{gap}01"), table.move("e4"))
    room.gallery.pgn().encode()
    assert room.tags("Date") == [("????.??.??",)]


def test_a_table_of_cards_or_dice_is_online_and_takes_no_board(room, table):
    room.hear(table, table.event("roll", dice=[{"value": 4}], total=4), table.event("cards"))
    room.hear_state(table, json.dumps({"seq": 2, "game": None, "roll": {"total": 4}}).encode())
    assert (room.lines(), room.needs(table), room.desk.tables()[0]["online"]) == ([], "", True)


def test_a_bridge_is_the_only_line_that_fits():
    dice, bridged = random.Random(1), 0
    for fen in [chess.STARTING_FEN, "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 9"] * 40:
        board, line = chess.Board(fen), []
        for _ in range(missing := dice.randint(1, 3) + 1):
            line.append(dice.choice(list(board.legal_moves)).uci())
            board.push_uci(line[-1])
        found = bridge(chess.Board(fen), missing - 1, line[-1], board.board_fen())
        assert found in (line, None)
        bridged += bool(found)
    assert bridged > 40


def test_the_hub_takes_any_game_that_a_table_does():
    assert heard.MAX_PLIES >= mends.MAX_PLIES
