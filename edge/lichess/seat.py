"""The account's seat at one game: follows it, and gets each of the player's moves there once."""

import chess

from edge.events import Status
from edge.lichess.client import Client, LichessError, RefusedError
from edge.lichess.online import Json, Online
from edge.lichess.streams import Lasting, wait_after
from edge.log import EventLog

NAME = "online game"
RETRY_S = 0.5

Moment = tuple[tuple[str, ...], int]  # the moves so far, and the setbacks


class Seat:
    """A correspondence game that is not joined is looked at once, and then left alone."""

    def __init__(
        self, client: Client, log: EventLog, game_id: str, colour: chess.Color, asks_first: bool
    ) -> None:
        self._client, self._log, self._colour, self._asks_first = client, log, colour, asks_first
        self.game_id, self.link = game_id, f"{client.url}/{game_id}/{chess.COLOR_NAMES[colour]}"
        self.online: Online | None = None
        self.is_joined = False
        self._refusals = self._refusals_heeded = 0
        self._move: tuple[Moment, str] | None = None  # with the moment that it answers
        self._answered: Moment | None = None  # by the last move that Lichess accepted
        self._delay = ""  # why the move is still here
        self._open()

    @property
    def is_gone(self) -> bool:
        """Whether Lichess will not let this table play it."""
        return self._stream.is_refused

    def join(self) -> None:
        self.is_joined = True
        self.look_again()

    def leave(self) -> None:
        self._note_delay("")
        self.is_joined, self._move = False, None

    def look_again(self) -> None:
        is_ended = self.is_gone or (self.online and self.online.contest.truth.ended)
        if self._stream.is_over and not is_ended:
            self._open()

    def close(self) -> None:
        self._stream.close()

    def send(self, moves: tuple[str, ...]) -> None:
        if self.online:
            self._move = (moves[:-1], self.online.contest.setbacks), moves[-1]

    def deliver(self) -> None:
        """One attempt, if a move is due. After a doubt, the game is read afresh before the next."""
        if not self._stream.is_current:
            return
        if not ((move := self._move) and self._is_due(*move)):
            if self._delay:
                self._note_delay("")
        elif move[0] == self._answered:  # the stream lags, so this might become the next move
            self._stream.rejoin()
        else:
            try:
                self._post(*move)
                self._move = None if self._move is move else self._move
            except LichessError as error:
                self._note_delay(f"{error} The move is kept, and sent as soon as it can be.")
                self._stream.rejoin()
                self._log.rest(wait_after(error, RETRY_S))

    def _is_due(self, moment: Moment, uci: str) -> bool:
        if not (self.online and (game := self._log.state.game)):
            return False
        contest = self.online.contest
        stands = contest.is_played_as(game) and game.moves[: game.confirmed] == (*moment[0], uci)
        return stands and _moment_of(self.online) == moment and not contest.truth.ended

    def _post(self, moment: Moment, uci: str) -> None:
        try:
            reply = self._client.post(f"/api/board/game/{self.game_id}/move/{uci}")
            if "error" in reply:
                raise RefusedError(200, self._client.quoted(reply["error"]))
            self._answered = moment
        except RefusedError as error:
            self._log.tell(Status("warning", str(error)))
            self._refusals += 1
            self._stream.rejoin()

    def _open(self) -> None:
        path = f"/api/board/game/stream/{self.game_id}"
        self._stream = Lasting(self._client, path, self._log, self._take, self._report)
        self._stream.start()

    def _take(self, message: Json) -> None:
        online = self.online or Online.of(message, self.link, self._colour, self._asks_first)
        online = online.after(message)
        was_undone = message.get("type") == "gameFull" and _moment_of(online) == self._answered
        if was_undone or self._refusals_heeded < self._refusals:
            self._refusals_heeded, online = self._refusals, online.set_back()
        self.online = online
        if online.contest.truth.ended or (online.is_correspondence and not self.is_joined):
            self.close()

    def _note_delay(self, why: str) -> None:
        self._delay = why
        self._report("")

    def _report(self, trouble: str) -> None:
        if self.is_gone:
            self.close()
        trouble = trouble or self._delay
        if self.is_joined and (trouble or NAME in self._log.state.parts):
            self._log.report(NAME, trouble, "The online game is connected again.")


def _moment_of(online: Online) -> Moment:
    return online.contest.truth.moves, online.contest.setbacks
