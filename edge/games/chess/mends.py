"""What a person's command does to the record of a game. It needs no camera."""

from collections.abc import Iterator, Sequence

import chess

from edge import commands, events, values
from edge.errors import CommandError
from edge.events import Event
from edge.games.chess.positions import ending
from edge.state import GameState

Mend = commands.Correct | commands.TakeBack | commands.SetPosition | commands.SetResult

MAX_PLIES = 2000


def mended(game: GameState, command: Mend) -> Iterator[Event]:
    match command:
        case commands.SetResult():
            yield events.GameEnded(game.id, command.result, commands.one_line(command.reason))
        case commands.SetPosition():
            board = _position(game, command.fen)
            yield from _reopened(game)
            yield events.PositionSet(game.id, board.fen(), "The position was set", game.part + 1)
        case commands.TakeBack():
            if not 0 < command.plies <= len(game.moves):
                raise CommandError(f"cannot take back {command.plies} of {len(game.moves)} plies")
            kept = game.moves[: -command.plies]
            yield from _reopened(game)
            yield events.Takeback(game.id, kept, game.board_at(len(kept)).fen())
        case commands.Correct():
            yield from _corrected(game, _line(game, command))


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """In UCI or SAN."""
    for parse in (board.parse_uci, board.parse_san):
        try:
            if move := parse(text):  # a null move is false
                return move
        except ValueError:
            continue
    side = chess.COLOR_NAMES[board.turn].title()
    raise CommandError(f"{text[:12]!r} is no legal move for {side} at move {board.fullmove_number}")


def _position(game: GameState, fen: str) -> chess.Board:
    board = values.fen(fen)
    if board.chess960 and game.started.variant != "chess960":
        raise CommandError("those castling rights are Chess960's; start a new game with that FEN")
    if ending(board):
        raise CommandError("no move can be made in that position; enter the result instead")
    return board


def _reopened(game: GameState) -> Iterator[Event]:
    if game.ended:
        yield events.GameResumed(game.id, game.moves, game.board.fen())


def _line(game: GameState, command: commands.Correct) -> Sequence[str]:
    if command.moves is not None:
        return command.moves
    ply = len(game.moves) if command.ply is None else command.ply
    if not 0 < ply <= len(game.moves) + 1:
        raise CommandError(f"there is no ply {ply}: the game has {len(game.moves)}")
    return (*game.moves[: ply - 1], str(command.move), *game.moves[ply:])


def _corrected(game: GameState, line: Sequence[str]) -> Iterator[Event]:
    """A game that has ended stays so, unless it was the wrong moves that ended it."""
    if len(line) > MAX_PLIES:
        raise CommandError(f"a game holds at most {MAX_PLIES} plies")
    board = game.board_at(0)
    for text in line:
        board.push(parse_move(board, text))
    if ending(game.board):
        yield from _reopened(game)
    moves = tuple(move.uci() for move in board.move_stack)
    yield events.Correction(game.id, moves, board.fen())
    if moves:
        yield events.Confirmed(game.id, len(moves))
    if end := ending(board):
        yield events.GameEnded(game.id, *end)
