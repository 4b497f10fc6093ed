import random
from itertools import chain, combinations, product

import numpy as np
import pytest

from edge.games.tiny_towns.cards import COLOUR_OF, MONUMENTS, TITLES, card_named, monument_named
from edge.games.tiny_towns.feeding import feedings
from edge.games.tiny_towns.layout import Layout, scored
from edge.games.tiny_towns.pieces import COLOURS
from edge.games.tiny_towns.ranking import ranked
from edge.games.tiny_towns.scoring import score
from edge.games.tiny_towns.settings import Facts, TownSettings
from edge.games.tiny_towns.town import Town
from tests.towns import pieces

FIRST = "Farm, Well, Chapel, Tavern, Theater, Factory"
ORCHARD, SPARSE = "Orchard, Shed, Abbey, Tavern, Bakery, Bank", "CCRC/CWWO/CM../OG.."


def sheet(rows, cards=FIRST, **facts):
    return score(pieces(rows), TownSettings(tuple(cards.split(","))).cards, Facts(**facts))


# Blue, grey, orange, green, yellow, black, the monument, the empty squares, and the total.
WORKED = [
    ("YGCG/ROCK/G.WC/CWC.", "Bakery, Warehouse", {"warehouse": 3}, "12 5 4 9 3 -3 0 -2 28"),
    (".CWK/..C./CWC./G..R", FIRST, {}, "12 4 0 2 0 0 0 -7 11"),
    ("GC../CW.R/C.GC/OG.K", FIRST, {}, "12 2 4 9 0 0 0 -5 22"),
    ("COCG/CCYC/WRYC/WGK.", "Fountain, Temple, Inn, Tailor, Bank", {}, "12 4 4 6 6 4 0 -1 35"),
    (
        "OCCO/YRCG/YWMG/YK.O",
        "Granary, Millstone, Cloister, Almshouse, Market, Trading Post",
        {"monument": "Mandras"},
        "9 2 9 5 9 1 6 -1 40",
    ),
    (
        "CMWC/COGC/RY.C/OGK.",
        "Greenhouse, Feast Hall",
        {"monument": "Barrett", "neighbour_halls": 1},
        "6 3 8 6 4 0 5 -2 30",
    ),
    (SPARSE, ORCHARD, {"monument": "Silva"}, "9 2 3 2 0 0 5 -4 17"),
    (SPARSE, ORCHARD, {"monument": "Sky Baths"}, "9 2 3 2 0 0 4 -4 16"),
    (SPARSE, ORCHARD, {"monument": "Archive"}, "9 2 3 2 0 0 5 -4 17"),
    (SPARSE, ORCHARD, {"monument": "Cathedral"}, "9 2 3 2 0 0 2 0 18"),
    (SPARSE, ORCHARD.replace("Abbey", "Chapel"), {"monument": "Mausoleum"}, "15 2 6 2 0 0 0 -4 21"),
]


@pytest.mark.parametrize(("rows", "cards", "facts", "expected"), WORKED)
def test_the_worked_towns(rows, cards, facts, expected):
    blue, red, *others = (result := sheet(rows, cards, **facts)).points.values()
    assert (red, [blue, *others, result.total]) == (0, list(map(int, expected.split())))


@pytest.mark.parametrize(
    ("card", "rows", "facts", "points"),
    [
        *(("tavern", "G" * n, {}, each) for n, each in enumerate([0, 2, 5, 9, 14, 20, 20])),
        *(("almshouse", "G" * n, {}, v) for n, v in enumerate([0, -1, 5, -3, 15, -5, 26, 26])),
        ("inn", "G.G./.G../..../...G", {}, 6),
        ("feast-hall", "GG", {"neighbour_halls": 2}, 4),
        ("feast-hall", "GG", {"neighbour_halls": 0}, 6),
        ("fountain", "WWW./...W", {}, 6),
        ("millstone", "RWY./W..W", {}, 4),
        ("abbey", "OKO./OY.O", {}, 3),
        ("cloister", "O..O/.O../..../O..O", {}, 20),
        ("theater", "YCRW/O.../G.../M...", {}, 6),
        ("theater", "YCMY/1...", {"monument": "Barrett"}, 2),
        ("bakery", "YKY./R..Y", {}, 6),
        ("market", "YYY./Y.../...Y", {}, 12),
        ("tailor", "Y.../.YY./.YY.", {}, 25),
        ("temple", "OMR", {"monument": "Barrett"}, 4),
        ("warehouse", "KK", {"warehouse": 0}, 0),
    ],
)
def test_each_card(card, rows, facts, points):
    assert sheet(rows.replace("/", "").ljust(16, "."), card, **facts).points[card] == points


def test_each_monument_alone():
    def worth(monument, **facts):
        return sheet("M" + "." * 15, monument=monument, **facts).points["monument"]

    alone = [worth(name, shrine=1, starloom=1) for name in MONUMENTS]
    assert alone == [1, 0, 0, 2, 7, 0, 3, 0, 0, 0, 1, 2, 14, 6, 0]
    assert [worth("Shrine", shrine=count) for count in (2, 5, 6, 16)] == [2, 5, 8, 8]
    assert [worth("Starloom", starloom=place) for place in (2, 3, 4, 6)] == [3, 2, 0, 0]


@pytest.mark.parametrize(
    ("cards", "facts", "missing"),
    [
        (FIRST, {}, ["monument"]),
        (FIRST, {"monument": "Shrine"}, ["shrine"]),
        (
            "Feast Hall, Warehouse",
            {"monument": "Starloom"},
            ["neighbour_halls", "warehouse", "starloom"],
        ),
        ("Warehouse", {"monument": "Fort", "warehouse": 4}, ["warehouse"]),
    ],
)
def test_a_missing_fact_is_named_and_not_guessed(cards, facts, missing):
    result = sheet("CRGK/M.../..../....", cards, **facts)
    assert (result.total, list(result.missing), result.points["cottage"]) == (None, missing, 3)
    assert sheet("CR../..../..../....", cards, **facts).total == -11


def random_game(rng):
    weights = [1, rng.uniform(2, 12), 1.5, 1, rng.uniform(0, 5), 1, 1, 1]
    town = rng.choices(["empty", *COLOURS], weights, k=16)
    town[rng.randrange(16)] = "monument"
    cards = [rng.choice([n for n, its in COLOUR_OF.items() if its == each]) for each in COLOURS]
    monument = rng.choice([*MONUMENTS, *["Barrett"] * 8, *["Mausoleum"] * 3])
    return (
        town,
        cards,
        Facts(monument=monument, shrine=3, starloom=2, warehouse=1, neighbour_halls=1),
    )


def test_no_line_changes_under_rotation_or_mirroring():
    rng = random.Random(1)
    for _ in range(400):
        town, cards, facts = random_game(rng)
        grid, points = np.reshape(town, (4, 4)), score(town, cards, facts).points
        for side, quarters in product((grid, grid.T), range(4)):
            assert score(np.rot90(side, quarters).ravel().tolist(), cards, facts).points == points


def best_by_trying_all(town, red, orange, monument):
    """The points that depend on food, over every set of homes that the rules allow to be fed."""
    at = {divmod(index, 4): piece for index, piece in enumerate(town)}
    size = {xy: 1 for xy in at if at[xy] == "blue"}
    size |= {xy: 2 for xy in at if at[xy] == "monument" and monument == "barrett-castle"}
    reds, oranges = ([xy for xy in at if at[xy] == colour] for colour in ("red", "orange"))

    def gaps(a, b):
        return sorted([abs(a[0] - b[0]), abs(a[1] - b[1])])

    hamlet = {xy: xy for xy in size}
    for _, (a, b) in product(size, [p for p in product(size, size) if gaps(*p) == [0, 1]]):
        hamlet[a] = min(hamlet[a], hamlet[b])

    def is_allowed(fed):
        if red == "farm":
            return len(fed) <= 4 * len(reds)
        if red == "greenhouse":
            return len({hamlet[xy] for xy in fed}) <= len(reds)
        side, gap = (1, 1) if red == "granary" else (0, 0)
        return all(any(gaps(xy, each)[side] == gap for each in reds) for xy in fed)

    def points(fed):
        total = sum({1: 3, 2: 5}[size[xy]] for xy in fed)
        total += 3 * (len(size) - len(fed)) * (monument == "grand-mausoleum-of-the-rodina")
        for each in oranges:
            if orange == "chapel":
                total += sum(size[xy] for xy in fed)
            elif sum(size[xy] for xy in fed if gaps(xy, each) == [0, 1]) >= 2:
                total += 4
        return total

    every = chain.from_iterable(combinations(size, count) for count in range(len(size) + 1))
    return max(map(points, filter(is_allowed, every)))


def test_feeding_agrees_with_trying_every_set_of_homes():
    rng, choices_that_matter = random.Random(2), 0
    for _ in range(700):
        town, cards, facts = random_game(rng)
        cards[1] = rng.choice([cards[1], "farm", "greenhouse"])
        cards[3] = rng.choice(["chapel", "temple", "temple"])
        lines = score(town, cards, facts).points
        castle = lines["monument"] * (facts.monument == "barrett-castle")
        best = best_by_trying_all(town, cards[1], cards[3], facts.monument)
        assert lines["cottage"] + lines[cards[3]] + castle == best
        choices_that_matter += len(list(feedings(Town(town, facts), cards[1], cards[3]))) > 1
    assert choices_that_matter > 100


def test_names_as_people_type_them():
    assert (len(COLOUR_OF), len(MONUMENTS)) == (25, 15)
    assert {card_named(each) for each in ("Feast Hall", " FEAST_hall", "feasthall")} == {
        "feast-hall"
    }
    assert [card_named(TITLES[name]) for name in COLOUR_OF] == list(COLOUR_OF)
    assert tuple(monument_named(TITLES[name]) for name in MONUMENTS) == MONUMENTS
    assert tuple(map(monument_named, MONUMENTS)) == MONUMENTS
    assert monument_named("architect\u2019s guild") == "architects-guild"
    assert card_named("Theatre") == "theater"
    for wrong, hint in (
        ("Starlom", "did you mean starloom"),
        ("of", "use one of"),
        ("", "use one"),
    ):
        with pytest.raises(ValueError, match=hint):
            monument_named(wrong)
    with pytest.raises(ValueError, match="Farm and Orchard are both red"):
        TownSettings(("farm", "orchard"))


def towns(rows, cards=(), **facts):
    layouts = {at: Layout(pieces(each.ljust(16, "."))) for at, each in enumerate(rows, 1)}
    given = {key[-1]: Facts(**each) for key, each in facts.items()}
    return ranked(scored(layouts, TownSettings(cards, given)))


def places(*rows, **facts):
    return [(town["place"], town["place_is_sure"]) for town in towns(rows, **facts)]


def test_the_ranking_and_its_tie_breaks():
    assert places("G", "KKK", "GG", "CKK") == [(4, False), (3, False), (1, True), (2, False)]
    few, many = {"builder_turns": 3}, {"builder_turns": 4}
    assert places("G", "KKK", t1=few, t2=many) == [(1, True), (2, True)]
    assert places("G", "KKK", t1=few) == [(2, False), (1, False)]
    assert places("G", "G", "", t1=few, t2=few) == [(1, True), (1, True), (3, True)]
    assert places("GG", "M") == [(None, False)] * 2


def test_a_neighbour_in_view_has_its_feast_halls_counted():
    seats = {"t1": {"neighbour": 2}, "t2": {"neighbour": 1}, "t3": {"neighbour": 5}}
    halls = [
        town["breakdown"]["feast-hall"] for town in towns(["GG", "G", "G"], ("hall",), **seats)
    ]
    assert halls == [6, 2, None]
