"""Lichess as the opponent. A game is played here only after someone at the table has said so."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from edge import commands
from edge.commands import Command, one_line
from edge.errors import CommandError, UsageError
from edge.events import Event, Status
from edge.games.chess.view import View
from edge.lichess.client import LichessError, shared_client
from edge.lichess.lobby import NAME, Lobby
from edge.lichess.online import Json, Online
from edge.lichess.seat import Seat
from edge.lichess.settings import LichessSettings
from edge.log import EventLog
from edge.match.contest import LINK, Contest
from edge.match.settings import PlaySettings
from edge.questions import Question
from edge.state import GameState, State

POLL_S = 0.25
LOW_TIMES = {60: "One minute left.", 20: "Twenty seconds left."}

_OFFERS = {"takeback": "asks to take back", "draw": "offers a draw"}
_ACTIONS = {"resign": "resign", "offer_draw": "draw/yes", "ask_take_back": "takeback/yes"}


class Lichess:
    offers: Sequence[str] = ("play", *_ACTIONS)

    def __init__(self, settings: LichessSettings, play: PlaySettings, log: EventLog) -> None:
        if not settings.token:
            raise UsageError("playing on Lichess needs LICHESS_TOKEN, with the scope board:play")
        self._settings, self._play, self._log = settings, play, log
        self._client = shared_client(settings.url, settings.token)
        self._lobby = Lobby(self._client, log, settings)
        self._requests: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._on_board: list[str] = []  # the open games whose position the board shows
        self._declined: set[str] = set()
        self._judged: object = None
        self._warned: set[int] = set()
        link = log.state.game.tags.get(LINK, "") if log.state.game else ""
        if link.startswith(f"{self._client.url}/"):  # the game that an earlier run played
            self._lobby.wanted, colour = link.split("/")[-2:]
            self._lobby.seat(self._lobby.wanted, colour)

    def serve(self, log: EventLog) -> None:
        """Makes the requests. Only a move is ever tried again."""
        self._lobby.start()
        while not log.is_closed:
            try:
                with suppress(Empty):
                    self._requests.get(timeout=POLL_S)()
            except LichessError as error:
                log.tell(Status("warning", str(error)))
            if seat := self._seat:
                seat.deliver()
        self._lobby.close()

    def contest(self, game: GameState | None) -> Contest | None:
        if not (seat := self._seat):
            return None
        if seat.is_gone:
            self._log.tell(Status("warning", "Lichess does not let this table play that game."))
            self.leave()
        elif seat.online:
            self._greet(seat, seat.online)
            self._mind_clock(seat.online)
            return seat.online.contest
        return None

    def send(self, moves: tuple[str, ...]) -> None:
        if seat := self._seat:
            seat.send(moves)
            self._requests.put(lambda: None)

    def leave(self) -> None:
        seat, self._lobby.wanted = self._seat, ""
        if not seat:
            return
        seat.leave()
        if seat.is_gone or (seat.online and seat.online.contest.truth.ended):
            self._lobby.drop(seat.game_id)
            self._log.report(NAME, "", "No online game is being played.")
        else:
            message = "The online game goes on without this board. Set up its position to rejoin."
            self._log.tell(Status("warning", message))

    def question(self, view: View | None) -> Question | None:
        if seat := self._seat:
            return next(self._game_questions(seat, seat.online), None) if seat.online else None
        self._look_for_games(view)
        return next(self._lobby_questions(), None)

    def menu(self, game: GameState | None) -> Sequence[tuple[str, Command]]:
        if self._seat:
            return (
                ("Offer a draw?", commands.OfferDraw()),
                ("Ask to take back your move?", commands.AskTakeBack()),
                ("Resign?", commands.Resign()),
            )
        for seat in self._lobby.seats.values():
            seat.look_again()
        self._declined.clear()
        if self._lobby.is_seeking:
            return (("Stop looking for an opponent?", commands.Resign()),)
        return (("Start an online game?", commands.Play()),)

    def obey(self, command: Command, state: State) -> list[Event] | None:
        if isinstance(command, commands.Play):
            self._start(command)
        elif command.name not in _ACTIONS:
            return None
        elif seat := self._seat:
            self._act(seat, _ACTIONS[command.name])
        elif isinstance(command, commands.Resign) and self._lobby.is_seeking:
            self._lobby.stop_seeking()
            self._log.report(NAME, "", "No longer looking for an opponent.")
        else:
            raise CommandError("no online game is being played")
        return []

    @property
    def _seat(self) -> Seat | None:
        return self._lobby.seats.get(self._lobby.wanted)

    def _start(self, command: commands.Play) -> None:
        lobby = self._lobby
        if self._seat or lobby.is_seeking or lobby.is_asking:
            raise CommandError("an online game is being played or sought already")
        if command.join:
            if command.join not in lobby.seats:
                raise CommandError(f"the open games are: {', '.join(lobby.seats) or 'none'}")
            return lobby.join(command.join)
        terms = replace(self._settings, against=command.against or self._settings.against)
        colour = command.colour or self._play.colour or "random"
        return self._requests.put(lobby.request_for(terms, colour, self._play.level))

    def _act(self, seat: Seat, action: str) -> None:
        self._requests.put(partial(self._client.post, f"/api/board/game/{seat.game_id}/{action}"))

    def _greet(self, seat: Seat, online: Online) -> None:
        if not (seat.is_joined or online.contest.truth.ended):
            self._log.report(NAME, "", online.greeting)
        seat.join()  # each time, since its stream may have been closing just then

    def _mind_clock(self, online: Online) -> None:
        if (left := online.seconds_left) == float("inf"):
            return
        passed = {limit for limit in LOW_TIMES if left <= limit}
        if passed - self._warned:
            self._log.tell(Status("warning", LOW_TIMES[min(passed)]))
        self._warned = passed | {limit for limit in self._warned if left <= 1.5 * limit}

    def _game_questions(self, seat: Seat, online: Online) -> Iterator[Question]:
        act = partial(self._act, seat)
        if time.monotonic() >= online.may_claim_at:
            yield Question(
                f"{online.opponent} has left. Claim the win?", lambda: act("claim-victory")
            )
        for what, words in _OFFERS.items():
            if online.is_offered(what):
                yes, no = partial(act, f"{what}/yes"), partial(act, f"{what}/no")
                yield Question(f"{online.opponent} {words}. Do you agree?", yes, no)

    def _look_for_games(self, view: View | None) -> None:
        games = {key: seat.online for key, seat in self._lobby.seats.items() if seat.online}
        judged = view, [(key, online.heard_at) for key, online in games.items()]
        if view and judged != self._judged:
            self._judged = judged
            self._on_board = [key for key, online in games.items() if _is_shown(online, view)]
            self._declined &= set(self._on_board)

    def _lobby_questions(self) -> Iterator[Question]:
        lobby = self._lobby
        if lobby.is_asking:
            return
        for key, challenge in lobby.challenges.items():
            yes, no = (partial(self._answer, key, accepts) for accepts in (True, False))
            yield Question(f"{_described(challenge)}. Do you accept?", yes, no, key)
        for key in self._on_board:
            if key not in self._declined and (seat := lobby.seats.get(key)) and seat.online:
                side, opponent = seat.online.side, seat.online.opponent
                words = f"Play your online game as {side} against {opponent} here?"
                yield Question(
                    words, partial(lobby.join, key), partial(self._declined.add, key), key
                )

    def _answer(self, challenge_id: str, accepts: bool) -> None:
        self._requests.put(self._lobby.answer(challenge_id, accepts))


def _is_shown(online: Online, view: View) -> bool:
    contest = online.contest
    return not contest.truth.ended and any(map(view.shows_any_way_round, contest.latest()))


def _described(challenge: Json) -> str:
    name = one_line(str((challenge.get("challenger") or {}).get("name", "Someone")))[:60]
    kind = "rated" if challenge.get("rated") else "casual"
    return f"{name} challenges you to a {kind} {one_line(str(challenge.get('speed')))[:20]} game"
