import pytest

from edge.errors import InputError
from edge.hub import pairings
from edge.hub.round import Round

CLEAN = 'Board,White,Black\n1,"Müller, Jörg",李雷\n2,Ann,Bob\n'
EXPECTED = [(1, "Müller, Jörg", "李雷"), (2, "Ann", "Bob")]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "p").write_bytes(content.encode() if isinstance(content, str) else content)
        return pairings.read(tmp_path / "p")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffsep=;\r\nOpen, round 1;;\r\n;;\r\nBo.;White;Black\r\n1;Müller, Jörg;李雷\r\n"
        ";;\r\n2;Ann;Bob\r\n3;Carl;bye\r\nPrinted today;;\r\n",
        "black \tRtg\t WHITE\tTable\n李雷\t2000\tMüller, Jörg\t1.0\nBob\t\tAnn\t2.0\n",
        'White,Black\n"Müller,\nJörg",李雷\nWhite,Black\nAnn,Bob',
        '\ufeff[Round "3.1"]\n[White "Müller, Jörg"]\n[Black "李雷"]\n\n*\n\n'
        '[Round "3"]\n[Board "2"]\n[White "Ann"]\n[Black "Bob"]\n\n*\n',
    ],
)
def test_files_as_they_are_saved_read_alike(read, text):
    assert [(p.board, p.tags["White"], p.tags["Black"]) for p in read(text)] == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no row names the columns"),
        ("Board,White,Black\n", "no pairing"),
        (CLEAN + "2,Cy,Di\n", "line 4: board 2 is in line 3 too"),
        (CLEAN + "x,Cy,Di\n", "line 4: the board must be a number"),
        (CLEAN + "3,Doe, Cy,Di\n", "line 4 has more cells"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("White,Black\n" + "a,b\n" * 2001, "at most 2000"),
    ],
    ids=lambda each: repr(each)[-20:],
)
def test_a_wrong_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("text", "homes"),
    [
        (CLEAN, {"t002": 2, "hall2-1": 1, "table-3fa412": None}),
        ("Table,White,Black\noak,a,b\nelm,c,d\n", {"elm": 2, "t1": None}),
        ("Board,Table,White,Black\n1,2,a,b\n2,oak,c,d\n", {"t2": 1, "oak": 2, "t1": None}),
        ('[Site "oak"]\n[White "a"]\n\n*\n\n[Site "elm"]\n[White "c"]\n\n*', {"elm": 2, "t1": 1}),
    ],
)
def test_a_table_finds_its_board(read, text, homes):
    round_ = Round("1", tuple(read(text)))
    assert {table: round_.home(table) for table in homes} == homes


@pytest.mark.parametrize("rating", ["2105", "2 105", "2.105", "2,105", "2105.0"])
def test_a_rating_is_its_digits(read, rating):
    (pairing,) = read(f"White;Black;White Elo;Black Elo\na;b;{rating};unrated")
    assert pairing.tags == {"White": "a", "Black": "b", "WhiteElo": "2105"}


@pytest.mark.parametrize(
    "text",
    [
        "Round,Board,White,Black\n3,1,a,b\n,2,c,d\n4,2,d,a\n",
        "Round,Board,White,Black\n3,9,e,bye\n,1,a,b\n,2,c,d\n4,,,\n,2,d,a\n",
        "Round,White,Black\n3.1,a,b\n3.2,c,d\n4.2,d,a\n",
    ],
)
def test_a_round_may_be_a_merged_cell_or_hold_the_board(read, text):
    assert [(p.round, p.board) for p in read(text)] == [("3", 1), ("3", 2), ("4", 2)]
