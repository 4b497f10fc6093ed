"""Play against an opponent who is not at the table: what is expected, and what may be sent.

It compares the record with the opponent's game at every tick, so it has no backlog to act on.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce

import chess

from edge import commands, events
from edge.capture.source import Frame, Outage
from edge.commands import Command
from edge.errors import CommandError
from edge.events import YES, Event
from edge.games.chess.game import ChessGame
from edge.games.chess.guidance import guidance
from edge.games.chess.mends import mended
from edge.games.chess.positions import ending
from edge.games.chess.scorer import KINGS_SIGNAL
from edge.games.chess.summary import san_of
from edge.log import EventLog
from edge.match.contest import LINK, Contest, Opponent
from edge.match.outbox import Outbox
from edge.match.restating import closing, is_rooted_alike, leads_to, restating
from edge.questions import Asker, Question, Reaction
from edge.state import GameState, State

NAME = "match"
COPIED_S = 0.8
SHOWN_S = 2.0  # a calm board that shows the opponent's game this long overrules the record
ASTRAY_S = 4.0  # a piece may be in the air this long before anything is said
LAST_MOVE_S = 60.0  # for copying a move that has ended the game


class Match:
    def __init__(self, opponent: Opponent, table: ChessGame, log: EventLog) -> None:
        self._opponent, self._table, self._log = opponent, table, log
        self._asker = Asker(NAME, log)
        self.setback: chess.Board | None = None  # where the opponent has put the game back to
        self._forget()
        game = log.state.game
        self._played: GameState | None = game if game and LINK in game.tags else None

    def __call__(self, tick: Frame | Outage) -> None:
        game, question = self._log.state.game, None
        contest = self._opponent.contest(game)
        if game and self._played and game.id != self._played.id:
            self._leave(contest, self._played)
        elif game and contest and contest.is_played_as(game):
            question = self._follow(contest, game)
        elif contest:
            self._begin(contest, game)
        else:
            self._advise("")
        playing = self._log.state.playing
        self._table.expect(playing.expected.uci if playing and playing.expected else None)
        if not self._table.onlooker.is_gesturing:
            self._asker.pose(question or self._opponent.question(self._table.calm_view(SHOWN_S)))

    def obey(self, command: Command, state: State) -> list[Event] | None:
        if isinstance(command, commands.Answer) and command.choice == YES and state.game:
            asked = (prompt.ply for prompt in state.prompts if prompt.id == command.id)
            if next(asked, None) == len(state.game.moves):
                self._outbox.vouched = state.game.moves
        told = self._asker.obey(command)
        return self._opponent.obey(command, state) if told is None else told

    def _forget(self) -> None:
        self._played = None
        self._outbox = Outbox(self._opponent.send, self._correction)
        self._timed, self._ended_t, self.setback = 0, float("inf"), None

    def _begin(self, contest: Contest, game: GameState | None) -> None:
        """A game at the table becomes the contest only if it is that game so far."""
        truth = contest.truth
        self._forget()
        is_near = game and not game.ended and len(truth.moves) - len(game.moves) <= 1
        if truth.ended:
            self._opponent.leave()
        elif game and is_near and leads_to(game, truth):
            self._log.tell(events.Tags(game.id, dict(truth.tags)))
        elif view := self._table.calm_view(SHOWN_S):
            if shown := next(filter(view.shows_any_way_round, contest.latest()), None):
                self._log.tell(*self._table.take_over(shown, truth.tags))
            else:
                self._advise(guidance(view, truth.board))

    def _leave(self, contest: Contest | None, played: GameState) -> None:
        """The table may have gone on to another game before the end of this one was told."""
        if contest and contest.is_played_as(played) and contest.truth.ended:
            for command in closing(played, contest.truth):
                told = list(mended(played, command))
                self._log.tell(*told)
                played = reduce(GameState.after, told, played)
        self._opponent.leave()
        self._forget()
        self._advise("")

    def _follow(self, contest: Contest, game: GameState) -> Question | None:
        truth = contest.truth
        if contest.is_final and game.ended and self._played and not self._played.ended:
            self._heed_kings(game.ended, contest)
        self._played = game if contest.is_final else None
        if told := list(self._news(contest, game)):
            self._log.tell(*told)
            game = reduce(GameState.after, told, game)
        if truth.ended:
            self._end(contest, game)
            return None
        is_next = (
            is_rooted_alike(game, truth)
            and game.moves[:-1] == truth.moves != game.moves
            and contest.mover_of(len(game.moves)) == contest.colour
        )
        question = self._outbox.consider(contest, game, is_next) if contest.is_final else None
        before, self.setback = self.setback, truth.board if self._outbox.is_barred else None
        if self.setback == before:  # a robot starts at the next tick: call no hand in under it
            self._reconcile(contest, game, is_next and not self._outbox.is_barred)
        return question

    def _news(self, contest: Contest, game: GameState) -> Iterator[Event]:
        truth, due, ply = contest.truth, game.expected, len(game.moves) + 1
        if truth.tags.keys() - game.tags.keys():
            yield events.Tags(game.id, dict(truth.tags))
        if due and truth.moves[due.ply - 1 : due.ply] != (due.uci,):
            yield events.ExpectedMoveWithdrawn(game.id)
        if game.ended or not leads_to(game, truth):
            return
        untimed, self._timed = range(self._timed + 1, ply), len(game.moves)
        for each in filter(contest.clocks.__contains__, untimed):
            yield events.ClockTime(game.id, each, contest.clocks[each])
        if len(truth.moves) >= ply and contest.mover_of(ply) != contest.colour:
            due = events.ExpectedMove(game.id, ply, truth.moves[ply - 1], san_of(truth)[ply - 1])
            yield from [due] * (due != game.expected)

    def _reconcile(self, contest: Contest, game: GameState, is_ahead: bool) -> None:
        """Mend the record if the board is right, and guide the player if it is not."""
        truth = contest.truth
        is_in_step = leads_to(game, truth) and not game.ended
        is_awaited = is_in_step and (game.moves == truth.moves or game.expected)
        seen = self._table.calm_view(0)
        if seen and (is_ahead or is_awaited) and seen.shows(game.board):
            self._advise("")
            is_copied = game.expected and game.moves == truth.moves
            if is_copied and self._table.calm_view(COPIED_S):
                self._log.tell(*self._table.vouch())
        elif view := self._table.calm_view(SHOWN_S):
            if shown := next(filter(view.shows, contest.latest()), None):
                for command in restating(game, truth, len(shown.move_stack)):
                    self._mend(command)
            elif not (is_ahead or is_in_step) or self._table.calm_view(ASTRAY_S):
                self._advise(guidance(view, truth.board))

    def _end(self, contest: Contest, game: GameState) -> None:
        self._ended_t = min(self._ended_t, self._log.t)
        is_copying = game.expected and ending(contest.truth.board)
        if not (is_copying and self._log.t - self._ended_t < LAST_MOVE_S):
            for command in closing(game, contest.truth):
                self._mend(command)
            self._leave(None, game)

    def _heed_kings(self, ended: events.GameEnded, contest: Contest) -> None:
        loss = "0-1" if contest.colour == chess.WHITE else "1-0"
        signals = {loss: commands.Resign(), "1/2-1/2": commands.OfferDraw()}
        if ended.reason == KINGS_SIGNAL and ended.result in signals:
            with suppress(CommandError):  # the game is over there too
                self._opponent.obey(signals[ended.result], self._log.state)

    def _correction(self, uci: str) -> Reaction:
        return partial(self._mend, commands.Correct(move=uci))

    def _mend(self, command: Command) -> None:
        self._log.tell(*self._table.obey(command, self._log.state) or ())

    def _advise(self, advice: str) -> None:
        if advice or NAME in self._log.state.parts:
            self._log.report(NAME, advice, "The board is right.")
