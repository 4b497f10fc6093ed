"""Past games of Tiny Towns, as `tablesight games` finds them in the journal."""

import json
from dataclasses import replace

from edge.events import TownsCleared
from edge.games.tiny_towns.history import games_in
from edge.games.tiny_towns.layout import Layout, scored
from edge.games.tiny_towns.settings import TownSettings
from edge.journal import Journal
from edge.log import EventLog
from tests.towns import pieces


def town(row, number=1, **fields):
    (told,) = scored({number: Layout(pieces(row.ljust(16, ".")))}, TownSettings())
    return replace(told, **fields)


def games_of(*events):
    log = EventLog("t")
    log.tell(*events)
    return [game.towns for game in games_in(log.after(0)).values()]


def test_boards_that_are_cleared_piece_by_piece_keep_their_final_score():
    full = town("CCCCRWOG")
    assert games_of(full, town("CCCCRWO"), town("CCCCR"), TownsCleared(), town("")) == [[full]]


def test_a_building_that_was_never_there_does_not_count():
    mended, true = town("CCR", mended={"d4": "grey"}), town("CCR")
    assert games_of(town("CCRW"), mended) == [[mended]]
    assert games_of(town("CCRW", uncertain=("d4",)), true) == [[true]]


def test_a_board_left_standing_is_no_second_game():
    ada, ben = town("CCR"), town("WWO", 2)
    assert games_of(ada, ben, TownsCleared(), ada, TownsCleared()) == [[ada, ben]]


def test_a_game_is_deleted_and_the_others_keep_their_ids(tablesight, tmp_path):
    def games(*words):
        result = tablesight("games", *words, "--data-dir", tmp_path, "--json")
        assert result.returncode == 0, result.stderr
        return [json.loads(line)["game_id"] for line in result.stdout.splitlines()]

    log = EventLog("t", Journal(path := tmp_path / "journal.sqlite"))
    for row in ("CCR", "CCR", "WWO"):
        log.tell(town(row), TownsCleared())
    log.tell(town("GGG"))
    games("delete", "towns-1", "towns-3")
    restarted = EventLog("t", Journal(path))
    assert (restarted.state.towns, restarted.opened_at) == ({}, log.state.seq)
    restarted.tell(town("YYK"))
    assert games() == ["towns-2", "towns-4"]
