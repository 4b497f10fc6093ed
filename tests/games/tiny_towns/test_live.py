"""Live games on rendered towns, with the shipped models."""

import cv2
import numpy as np
import pytest

from edge import log
from edge.errors import CommandError
from edge.games.tiny_towns.decoding import TOWER, decoded
from edge.games.tiny_towns.history import games_in
from edge.games.tiny_towns.pieces import PIECES
from edge.games.tiny_towns.settings import Facts, TownSettings
from tests.towns import Film, letters, shot, turned

BARE = "..../..../..../...."
EARLY, LATER = "R.../.23./.4../...W", "R.../.C../..../...W"
ADA, BEN = "CW../C..R/.O../G..2", "K..Y/..../W.3./...G"


@pytest.fixture
def film(stage):
    return Film(stage)


def shifted(picture, across, degrees=0):
    matrix = cv2.getRotationMatrix2D((320, 240), degrees, 1) + np.array([[0, 0, across], [0, 0, 0]])
    return cv2.warpAffine(picture, matrix, (640, 480), borderMode=cv2.BORDER_REPLICATE)


def test_each_change_is_told_once_and_a_still_table_runs_no_net(film):
    told = [film.show(rows) for rows in (BARE, "..../.2../..../....", EARLY, LATER)]
    assert [[(each.id, each.score) for each in some] for some in told] == [
        [(1, score)] for score in (-16, -16, -14, -10)
    ]
    assert (film.towns, told[-1][0].changed) == ({1: LATER}, ("b2", "b3", "c3"))
    film.show(LATER)
    runs = film.runs
    assert not film.show(LATER, seconds=20) and film.runs == runs


def test_a_hand_a_flicker_a_lamp_and_a_nudge_are_no_news(film, stage):
    film.show(ADA)
    still, reached = shot(stage, ADA).picture, shot(stage, ADA, arms=2)
    assert (reached.hidden[0] > 0.5).sum() >= 2
    assert not film.play(reached.picture, 4) + film.play(still)
    assert not film.show(LATER, seconds=0.2) + film.play(still)
    assert not film.play(still // 20, 3) + film.play(cv2.convertScaleAbs(still, alpha=0.7), 3)
    assert not film.play(shifted(still, 14, degrees=6), 3)
    assert film.towns == {1: ADA} and film.game.places


def test_a_board_keeps_its_number_and_its_turn(film):
    film.show(ADA)
    assert not film.show()
    assert (film.log.state.status.state, film.game.places) == ("no_board", {})
    assert not film.show(turned(ADA, 1))
    assert film.log.state.status.state == "recording"
    (newcomer,) = film.show(BEN, turned(ADA, 1))
    assert (newcomer.id, film.towns) == (2, {1: ADA, 2: BEN})
    assert not film.show(turned(ADA, 2), turned(BEN, 3))
    grown = BEN.replace("3", "C")
    (built,) = film.show(turned(ADA, 2), turned(grown, 3))
    assert (built.id, letters(built.grid), built.changed) == (2, grown, ("c2",))


def test_a_board_that_corners_name_is_followed_and_missed(stage):
    film = Film(stage, corners=(shot(stage, ADA).grids[0].corners / (640, 480)).ravel().tolist())
    film.show(ADA)
    assert not film.play(shifted(shot(stage, ADA).picture, 25, degrees=6))
    grown = ADA.replace("2", "C")
    (built,) = film.play(shifted(shot(stage, grown).picture, 25, degrees=6))
    assert (letters(built.grid), built.changed) == (grown, ("d1",))
    assert not film.show() and film.log.state.status.state == "no_board"
    assert not film.show(grown) and list(film.game.places) == [1]


def test_a_camera_that_never_rests(film):
    told = []
    for step in range(10):
        picture = shot(film.stage, ADA if step < 5 else ADA.replace("2", "C"), azimuth=15 * step)
        for across in range(0, 21, 3):
            told += film.play(shifted(picture.picture, across), 0.1)
    assert {each.id for each in told} == {1} and len(told) == 2
    assert told[1].score - told[0].score == 5 and len(told[1].changed) == 1


def test_a_mend_holds_until_its_square_really_changes(film, stage):
    film.show(EARLY)
    (mended,) = film.command("mend_square", town=1, square="b2", piece="Cottage")
    assert (mended.score, mended.mended) == (-10, {"b2": "glass"})
    assert not film.show(EARLY, arms=2) + film.show(EARLY) + film.show(turned(EARLY, 1))
    film.show(turned(EARLY.replace("W", "G"), 1))
    assert film.towns == {1: "R.../.23./.C../...G"}
    (cleared,) = film.show(turned("R.../.23./..../...G", 1))
    assert (cleared.changed, cleared.mended) == (("b2",), {})


def test_a_mend_ends_also_if_the_camera_reads_the_new_piece_as_the_old(film, stage):
    film.show(EARLY)
    film.command("mend_square", town=1, square="a4", piece="empty")
    picture, square = shot(stage, EARLY).picture.copy(), np.zeros((480, 640), np.uint8)
    grid = shot(stage, EARLY).grids[0]
    outline = cv2.perspectiveTransform(
        np.array([[(0.0, 0), (1, 0), (1, 1), (0, 1)]]), grid.homography
    )
    cv2.fillConvexPoly(square, outline.astype(np.int32), 1)
    np.copyto(picture, shifted(picture, 12), where=square[..., None] > 0)
    film.play(picture)
    assert film.towns == {1: EARLY}


def test_facts_cards_and_refusals(film):
    (town,) = film.show("CW../C..R/.M../G..2")
    assert (town.score, [each["fact"] for each in town.missing]) == (None, ["monument"])
    assert film.command("town_facts", town=1, monument="fort ironweed")[0].score == 6
    assert film.command("town_cards", cards=["Feast Hall"])[0].score is None
    assert film.command("town_facts", town=1, neighbour_halls=0)[0].score == 7
    assert film.command("town_facts", town=1, forget=["monument"])[0].facts == {
        "neighbour_halls": 0
    }
    for name, arguments, cause in [
        ("mend_square", {"town": 1, "square": "d4", "piece": "monument"}, "mend that on b2"),
        ("mend_square", {"town": 2, "square": "d4", "piece": "wood"}, "no town 2"),
        ("mend_square", {"town": 1, "square": "e4"}, "from a1"),
        ("mend_square", {"town": 1, "square": "a4", "piece": "cotage"}, "did you mean cottage"),
        ("town_facts", {"town": 1, "neighbour": 1}, "its own neighbour"),
        ("town_facts", {"town": 1, "forget": ["shrin"]}, "did you mean shrine"),
        ("remove_town", {"town": 1}, "is in view"),
    ]:
        with pytest.raises(CommandError, match=cause):
            film.command(name, **arguments)
    film.show()
    film.command("remove_town", town=1)
    assert not film.towns


@pytest.mark.parametrize("tally_every", [1, 500])
def test_a_restart_keeps_numbers_turns_mends_and_facts(stage, tmp_path, monkeypatch, tally_every):
    monkeypatch.setattr(log, "TALLY_EVERY", tally_every)
    first = Film(stage, journal := tmp_path / "journal")
    first.show(ADA, BEN)
    ben = next(key for key, rows in first.towns.items() if rows == BEN)
    first.command("mend_square", town=ben, square="c2", piece="cottage")
    first.command("town_facts", town=ben, player="Ben")
    first.command("town_cards", cards=["Bank"])
    second = Film(stage, journal)
    second.show(turned(BEN, 1), turned(ADA, 2))
    assert second.log.state.towns == first.log.state.towns and len(second.game.places) == 2
    third = Film(stage, journal, TownSettings(("Trading Post",))).log.state.towns[ben]
    assert (third.grid[0][0], third.player) == ("trading-post", "Ben")


def test_a_cleared_table_starts_a_new_game(stage):
    film = Film(stage, settings=TownSettings(towns={"1": Facts(player="Ada")}))
    (full,) = film.show(ADA)
    film.command("town_facts", town=1, monument="Starloom")
    film.show("..../..../.O../G...")
    (bare,) = film.show(BARE)
    assert (bare.id, bare.facts) == (1, {"player": "Ada"})
    (second,) = film.show(LATER)
    games = games_in(film.log.after(0))
    assert [(key, town.score) for key, game in games.items() for town in game.towns] == [
        ("towns-1", full.score),
        ("towns-2", second.score),
    ]


def test_only_the_likelier_of_two_monuments_is_one():
    chances = np.zeros((16, len(PIECES)))
    chances[:, 0] = 0.01
    chances[3, [TOWER, PIECES.index("red")]] = 0.6, 0.39
    chances[9, [TOWER, PIECES.index("red")]] = 0.9, 0.09
    pieces, sureness = decoded(chances)
    assert (PIECES[pieces[3]], sureness[3], PIECES[pieces[9]]) == ("red", 0.39, "monument")
