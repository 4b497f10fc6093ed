"""Compares the table's record with the opponent's game, and mends it to agree."""

from collections.abc import Iterator
from typing import cast

from edge import commands
from edge.games.chess.mends import Mend
from edge.games.chess.positions import ending
from edge.state import GameState


def is_rooted_alike(game: GameState, truth: GameState) -> bool:
    mine, theirs = ((each.started.variant, each.start_fen.split()[:3]) for each in (game, truth))
    return mine == theirs


def leads_to(game: GameState, truth: GameState) -> bool:
    return is_rooted_alike(game, truth) and game.moves == truth.moves[: len(game.moves)]


def restating(game: GameState, truth: GameState, plies: int) -> Iterator[Mend]:
    """A part that the camera began or ended by mistake is followed by one with the whole game."""
    is_cut_short = game.ended and not (truth.ended or ending(game.board))
    if is_cut_short or not is_rooted_alike(game, truth):
        yield commands.SetPosition(truth.start_fen, game_id=game.id)
    elif game.moves == truth.moves[:plies]:
        return
    yield commands.Correct(truth.moves[:plies])


def closing(game: GameState, truth: GameState) -> Iterator[Mend]:
    assert truth.ended
    mends = list(restating(game, truth, len(truth.moves)))
    yield from mends
    is_told = (
        ending(truth.board) if mends else game.ended and game.ended.result == truth.ended.result
    )
    if not is_told:
        yield commands.SetResult(cast(commands.Result, truth.ended.result), truth.ended.reason)
