import pytest

from edge import events, pipeline
from edge.capture.source import Frame
from edge.games.chess.game import ChessGame
from edge.games.chess.pgn import Scoresheet
from edge.journal import Journal
from edge.log import EventLog
from edge.storage import DataDir
from tests.support import assert_refused, json_lines, main_line, pgn_games

OLD = (
    '[Event "?"]\n[White "Ann"]\n[Result "1-0"]\n\n1. d4 { [%emt 0:00:01] } ( 1. c4 ) 1... d5 1-0\n'
)


@pytest.fixture
def games(tablesight, tmp_path, demo_stills):
    """One game that has only a file, and one that a kill left only in the journal."""
    folder = DataDir(tmp_path)
    folder.games.mkdir()
    (folder.games / "old.pgn").write_text(OLD)
    log = EventLog("club", Journal(folder.journal))
    pipeline.play(map(Frame, range(99), demo_stills[:6]), ChessGame(), log)
    (folder.games / "game-1.pgn").write_text(Scoresheet.of(log.game("game-1")[:2]).pgn())
    log.tell(events.Tags("game-1", {"Black": "Bo"}))
    return lambda *words: tablesight("games", *words, "--data-dir", tmp_path)


def test_list_show_export_and_delete(games, demo_moves, tmp_path):
    listed = json_lines(games("--json").stdout)
    assert [(g["game_id"], g["white"], g["black"], g["plies"], g["result"]) for g in listed] == [
        ("old", "Ann", "?", 2, "1-0"),
        ("game-1", "?", "Bo", 5, "*"),
    ]
    assert list(map(main_line, pgn_games(games("show").stdout))) == [demo_moves[:5]]
    assert list(map(main_line, pgn_games(games("export").stdout))) == [
        ["d2d4", "d7d5"],
        demo_moves[:5],
    ]
    assert_refused(games("delete"), "name the games", status=2)
    assert_refused(games("delete", "game-1", "../old"), "no game matches")
    assert games("delete", "game").returncode == 0
    assert [each["game_id"] for each in json_lines(games("list", "--json").stdout)] == ["old"]
    DataDir(tmp_path).claim()
    assert games("delete", "old").returncode == 0
    assert games("export").stdout == ""


def test_the_game_in_hand_is_not_deleted(games, tmp_path):
    DataDir(tmp_path).claim()
    assert_refused(games("delete", "last"), "running table's latest game")


def test_a_promotion_is_one_ply(tablesight, tmp_path):
    (tmp_path / "games").mkdir()
    moves = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=Q *"
    (tmp_path / "games/a.pgn").write_text(f'[Result "*"]\n\n{moves}\n')
    (listed,) = json_lines(tablesight("games", "--json", "--data-dir", tmp_path).stdout)
    assert listed["plies"] == 9
