"""The account's seat at one game: follows it, and gets each of the player's moves there once."""

import chess

from edge.events import Status
from edge.lichess.client import Client, LichessError, RefusedError
from edge.lichess.online import Json, Online
from edge.lichess.streams import Lasting, wait_after
from edge.log import EventLog

NAME = "online game"
RETRY_S = 0.5


class Seat:
    """A correspondence game that is not joined is looked at once, and then left alone."""

    def __init__(
        self, client: Client, log: EventLog, game_id: str, colour: chess.Color, asks_first: bool
    ) -> None:
        self._client, self._log, self._colour, self._asks_first = client, log, colour, asks_first
        self.game_id, self.link = game_id, f"{client.url}/{game_id}/{chess.COLOR_NAMES[colour]}"
        self.online: Online | None = None
        self.is_joined = False
        self._is_fresh = False  # `online` is from the present connection
        self._refusals = self._refusals_heeded = 0
        self._move: tuple[tuple[str, ...], int] | None = None  # and the setbacks before it
        self._stream = self._open()

    @property
    def is_gone(self) -> bool:
        """Whether Lichess will not let this table play it."""
        return self._stream.is_refused

    def join(self) -> None:
        self.is_joined = True
        self.look_again()

    def leave(self) -> None:
        self._report("")
        self.is_joined, self._move = False, None

    def look_again(self) -> None:
        is_ended = self.is_gone or (self.online and self.online.contest.truth.ended)
        if self._stream.is_over and not is_ended:
            self._is_fresh, self._stream = False, self._open()

    def close(self) -> None:
        self._stream.close()

    def send(self, moves: tuple[str, ...]) -> None:
        if self.online:
            self._move = moves, self.online.contest.setbacks

    def deliver(self) -> None:
        """One attempt, if a move is due. After a doubt, the game is read afresh before the next."""
        if not ((move := self._move) and self._is_due(*move)):
            return
        try:
            reply = self._client.post(f"/api/board/game/{self.game_id}/move/{move[0][-1]}")
            if "error" in reply:
                raise RefusedError(200, self._client.quoted(reply["error"]))
        except RefusedError as error:
            self._log.tell(Status("warning", str(error)))
            self._refusals += 1
            self._read_afresh()
        except LichessError as error:
            self._report(f"{error} The move is kept, and sent as soon as it can be.")
            self._read_afresh()
            self._log.rest(wait_after(error, RETRY_S))
            return
        if self._move is move:
            self._move = None

    def _is_due(self, moves: tuple[str, ...], setbacks: int) -> bool:
        if not (self.online and self._is_fresh and self._stream.is_up):
            return False
        contest, game = self.online.contest, self._log.state.game
        is_awaited = (contest.truth.moves, contest.setbacks) == (moves[:-1], setbacks)
        stands = game and contest.is_played_as(game) and game.moves[: game.confirmed] == moves
        return bool(is_awaited and stands and not contest.truth.ended)

    def _read_afresh(self) -> None:
        self._is_fresh = False
        self._stream.rejoin()

    def _open(self) -> Lasting:
        path = f"/api/board/game/stream/{self.game_id}"
        self._stream = Lasting(self._client, path, self._log, self._take, self._report)
        self._stream.start()
        return self._stream

    def _take(self, message: Json) -> None:
        online = self.online or Online.of(message, self.link, self._colour, self._asks_first)
        online = online.after(message)
        if self._refusals_heeded < self._refusals:
            self._refusals_heeded, online = self._refusals, online.set_back()
        self.online = online
        self._is_fresh |= message.get("type") == "gameFull"
        if online.contest.truth.ended or (online.is_correspondence and not self.is_joined):
            self.close()

    def _report(self, trouble: str) -> None:
        if self.is_gone:
            self.close()
        if self.is_joined and (trouble or NAME in self._log.state.parts):
            self._log.report(NAME, trouble, "The online game is connected again.")
