"""The account's games and challenges, and asking for a new game."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from threading import Lock, Thread

from edge.errors import CommandError
from edge.events import Status
from edge.lichess.client import Client, LichessError, Stream
from edge.lichess.online import VARIANTS, Json
from edge.lichess.seat import Seat
from edge.lichess.settings import LichessSettings
from edge.lichess.streams import Lasting
from edge.log import EventLog

NAME = "lichess"
MOST_GAMES = 20
PAIRING_S = 5.0  # the game may be announced this long after the seek has ended
BLITZ_S, RAPID_S = 180, 480


class Lobby:
    def __init__(self, client: Client, log: EventLog, settings: LichessSettings) -> None:
        self._client, self._log, self._asks_first = client, log, settings.ask_first
        # Replaced whole, never changed, since other threads read them.
        self.seats: dict[str, Seat] = {}
        self.challenges: dict[str, Json] = {}
        self._changing = Lock()
        self.wanted = ""  # the id of the game that this table has been told to play
        self.is_asking = False  # for a game against the AI
        self._seek: Stream | None = None
        self._seeks_until = 0.0
        self._events = Lasting(client, "/api/stream/event", log, self._take, self._report)

    @property
    def is_seeking(self) -> bool:
        return time.monotonic() < self._seeks_until

    @cached_property
    def _account(self) -> object:
        return self._client.get("/api/account").get("id")

    def start(self) -> None:
        self._events.start()

    def close(self) -> None:
        self.stop_seeking()
        self._events.close()
        for seat in self.seats.values():
            seat.close()

    def seat(self, game_id: str, colour: str, is_slow: bool = False) -> None:
        if not re.fullmatch(r"\w{8}", game_id, re.ASCII):
            raise ValueError("a game with a bad id")
        if seat := self.seats.get(game_id):
            seat.look_again()
        elif len(self.seats) < MOST_GAMES or game_id == self.wanted or not is_slow:
            seat = Seat(self._client, self._log, game_id, colour == "white", self._asks_first)
            with self._changing:
                self.seats = {**self.seats, game_id: seat}

    def drop(self, game_id: str) -> None:
        if seat := self.seats.get(game_id):
            seat.close()
        with self._changing:
            self.seats = {key: each for key, each in self.seats.items() if key != game_id}

    def request_for(self, terms: LichessSettings, colour: str, level: int) -> Callable[[], None]:
        """Refuses at once what Lichess would refuse."""
        if not self._events.is_up:
            raise CommandError("Lichess is not connected")
        least = BLITZ_S if terms.against == "ai" else RAPID_S
        if not terms.days and 60 * terms.minutes + 40 * terms.increment < least:
            raise CommandError(
                f"Lichess needs 60 x minutes + 40 x increment to reach {least} for such a game"
            )
        if terms.against == "ai":
            clock = {"clock.limit": 60 * terms.minutes, "clock.increment": terms.increment}
            pace = {"days": terms.days} if terms.days else clock
            self.is_asking = True
            return lambda: self._challenge_ai({"level": level, "color": colour, **pace})
        seek = {"rated": terms.rated, "color": colour}
        if terms.days:  # it stays on the server, and its game is offered like any other
            return lambda: self._post_seek({**seek, "days": terms.days})
        self._seeks_until = float("inf")
        return lambda: self._hold_seek(
            {**seek, "time": terms.minutes, "increment": terms.increment}
        )

    def stop_seeking(self) -> None:
        self._seeks_until = 0
        if seek := self._seek:
            seek.close()

    def join(self, game_id: str) -> None:
        """A seek that was left standing would take the table away to another game."""
        self.stop_seeking()
        self.wanted = game_id

    def answer(self, challenge_id: str, accepts: bool) -> Callable[[], object]:
        self._forget_challenge(challenge_id)
        if accepts:
            self.join(challenge_id)
        verb = "accept" if accepts else "decline"
        return lambda: self._client.post(f"/api/challenge/{challenge_id}/{verb}")

    def _challenge_ai(self, form: Json) -> None:
        try:
            self.wanted = str(self._client.post("/api/challenge/ai", form).get("id"))
        finally:
            self.is_asking = False

    def _post_seek(self, form: Json) -> None:
        self._client.post("/api/board/seek", form)
        self._log.report(NAME, "", "The seek is posted. Its game will be offered here.")

    def _hold_seek(self, form: Json) -> None:
        try:
            self._seek = self._client.stream("/api/board/seek", form)
        except LichessError:
            self._seeks_until = 0
            raise
        if self.is_seeking:
            self._log.report(NAME, "", "Looking for an opponent.")
        else:
            self._seek.close()
        Thread(target=self._await_pairing, args=(self._seek,), daemon=True).start()

    def _await_pairing(self, seek: Stream) -> None:
        with seek, suppress(LichessError):
            for _ in seek:
                if not self.is_seeking:
                    return
        self._log.rest(PAIRING_S)
        if self.is_seeking and seek is self._seek:
            self._seeks_until = 0
            self._log.tell(Status("warning", "The seek has ended with no game."))

    def _take(self, message: Json) -> None:
        game, challenge = message.get("game", {}), message.get("challenge", {})
        game_id = game.get("gameId") or game.get("id")
        match message["type"]:
            case "gameStart" if _is_playable(game, game):
                is_paired = game.get("source", "lobby") in ("lobby", "pool")
                is_slow = game.get("speed") == "correspondence"
                if self.is_seeking and is_paired and game_id not in self.seats and not is_slow:
                    self.wanted, self._seeks_until = game_id, 0
                self.seat(game_id, game["color"], is_slow)
            case "gameFinish" if game_id != self.wanted:
                self.drop(game_id)
            case "challenge" if _is_playable(challenge, message) and challenge["id"].isalnum():
                if (challenge.get("challenger") or {}).get("id") != self._account:
                    with self._changing:
                        self.challenges = {**self.challenges, challenge["id"]: challenge}
            case "challengeCanceled" | "challengeDeclined":
                self._forget_challenge(challenge["id"])
        self._forget_challenge(game_id)

    def _forget_challenge(self, challenge_id: str) -> None:
        with self._changing:
            self.challenges = {
                key: each for key, each in self.challenges.items() if key != challenge_id
            }

    def _report(self, trouble: str) -> None:
        self.challenges = {}  # those that are still open are replayed
        if trouble or self._log.state.parts.get(NAME, Status("warning", "")).state != "ok":
            self._log.report(NAME, trouble, "Lichess is connected.")


def _is_playable(game: Json, holder: Json) -> bool:
    is_chess = game.get("variant", {}).get("key", "standard") in VARIANTS
    return is_chess and bool(holder.get("compat", {}).get("board", True))
