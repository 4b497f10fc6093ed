"""Helpers for reading what the product printed or logged."""

import io
import json

import chess.pgn

from edge.games.chess.pgn import games_in


def pgn_games(text):
    stream, games = io.StringIO(text), []
    while game := chess.pgn.read_game(stream):
        assert not game.errors
        games.append(game)
    return games


def main_line(game):
    return [move.uci() for move in game.mainline_moves()]


def recorded_games(entries):
    """Through PGN text, as a user's program would get them."""
    return pgn_games("\n".join(sheet.pgn() for sheet in games_in(entries)))


def of_type(entries, kind):
    return [entry.event for entry in entries if isinstance(entry.event, kind)]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_refused(result, cause, status=1):
    assert result.returncode == status
    (line,) = result.stderr.splitlines()
    assert cause in line


def saved_game(tmp_path):
    (path,) = (tmp_path / "data" / "games").glob("*.pgn")
    return pgn_games(path.read_text())[-1]


def only_game(entries):
    (game,) = recorded_games(entries)
    return game
