"""Opponents for whom the table's record is the game: an engine, or a program that sends moves."""

import random
from collections.abc import Sequence
from dataclasses import replace

import chess

from edge import commands, events
from edge.commands import Colour, Command
from edge.errors import CommandError
from edge.events import Event
from edge.games.chess.mends import parse_move
from edge.games.chess.view import View
from edge.games.protocol import Obeyer
from edge.match.contest import Contest
from edge.state import GameState, State

PROGRAM, HUMAN = "program", "human"  # PGN's own words, in WhiteType and BlackType


class Local:
    """Who plays which side is kept in the game's tags, so it outlasts a restart."""

    name = "Remote"
    offers: Sequence[str] = ("play", "resign", "ask_take_back")

    def __init__(self, colour: Colour | None, table: Obeyer) -> None:
        self._choice, self._table = colour or "white", table
        self._reply: tuple[GameState, str] | None = None  # with the game that it answers
        self._overruled: events.ExpectedMove | None = None
        self._made_from: tuple[object, object] = None, None
        self._contest: Contest | None = None

    def reply(self, game: GameState, uci: str) -> None:
        """From any thread."""
        self._reply = game, uci

    def contest(self, game: GameState | None) -> Contest | None:
        sources = game, self._reply
        if any(new is not old for new, old in zip(sources, self._made_from, strict=True)):
            self._made_from = sources
            self._contest = self._contest_of(game) if game and not game.ended else None
        return self._contest

    def send(self, moves: tuple[str, ...]) -> None:
        """It reads the record."""

    def leave(self) -> None:
        self._reply = None

    def question(self, view: View | None) -> None:
        return None

    def menu(self, game: GameState | None) -> Sequence[tuple[str, Command]]:
        if not game or game.ended:
            return ()
        other: Colour = "black" if player_of(game) else "white"
        sides = f"Do you want to play {other.title()}?", commands.Play(other)
        rest = ("Take back your move?", commands.AskTakeBack()), ("Resign?", commands.Resign())
        return (sides,) if game.is_blank else rest

    def obey(self, command: Command, state: State) -> list[Event] | None:
        if isinstance(command, commands.Correct) and state.game:
            told = self._table.obey(command, state)  # which may refuse it
            self._overruled, self._reply = state.game.expected, None
            return told
        if command.name not in self.offers:
            return None
        game = state.playing
        if isinstance(command, commands.Play):
            return self._play(command.colour, game)
        if not game:
            raise CommandError("no game is being played")
        if isinstance(command, commands.OpponentMove):
            return self._take_move(command, game)
        if isinstance(command, commands.Resign):
            result = commands.SetResult("0-1" if player_of(game) else "1-0", "resignation")
            return self._table.obey(result, state)
        self._reply = None
        return self._table.obey(commands.TakeBack(1 + (game.board.turn == player_of(game))), state)

    def _contest_of(self, game: GameState) -> Contest:
        moves, due = game.moves[: game.confirmed], game.expected
        if due and due is not self._overruled:
            moves = (*game.moves[: due.ply - 1], due.uci)
        elif self._reply and awaits_reply(game) and is_same_line(self._reply[0], game):
            moves += (self._reply[1],)
        tags = {} if player_of(game) is not None else self._tags(self._choice, game)
        truth = GameState(game.started, game.start_fen, moves=moves, tags=tags)
        return Contest(truth, bool(player_of(replace(game, tags={**game.tags, **tags}))))

    def _play(self, colour: Colour | None, game: GameState | None) -> list[Event]:
        if game and not game.is_blank and not colour:
            raise CommandError("a game is being played; set up the pieces to start another")
        self._choice, self._reply = colour or self._choice, None
        if not game:
            return []
        self._overruled = game.expected
        return [events.Tags(game.id, self._tags(self._choice, game))]

    def _take_move(self, command: commands.OpponentMove, game: GameState) -> list[Event]:
        if command.ply not in (None, len(game.moves) + 1):
            raise CommandError(f"the next ply is {len(game.moves) + 1}, not {command.ply}")
        if game.board.turn == player_of(game):
            raise CommandError("it is the turn of the player at the table")
        uci = parse_move(game.board, command.move).uci()
        if game.expected and game.expected.uci != uci:
            raise CommandError(f"{game.expected.san} has been played already")
        self.reply(game, uci)
        return []

    def _tags(self, choice: Colour, game: GameState) -> dict[str, str]:
        sides = ["White", "Black"]
        mine = random.choice(sides) if choice == "random" else choice.title()
        (theirs,) = set(sides) - {mine}
        names = (game.tags.get(side, "?") for side in (mine, theirs))
        player = next((name for name in names if name not in ("?", self.name)), "?")
        return {mine: player, theirs: self.name, f"{mine}Type": HUMAN, f"{theirs}Type": PROGRAM}


class Remote(Local):
    offers: Sequence[str] = (*Local.offers, "opponent_move")


def player_of(game: GameState) -> chess.Color | None:
    return game.tags["WhiteType"] == HUMAN if "WhiteType" in game.tags else None


def awaits_reply(game: GameState) -> bool:
    is_settled = game.confirmed == len(game.moves) and not game.ended
    return is_settled and player_of(game) == (not game.board.turn)


def is_same_line(game: GameState, other: GameState) -> bool:
    return (game.id, game.part, game.moves) == (other.id, other.part, other.moves)
