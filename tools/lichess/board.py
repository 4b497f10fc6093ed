"""The Board API: the account, its streams, seeks, challenges and games."""

import re
from dataclasses import dataclass
from threading import RLock
from typing import Any

import chess

from tools.lichess.game import OPPONENT, UCI, USER, Clock, Game, speed_of
from tools.lichess.protocol import (
    OK,
    Answer,
    Feed,
    Json,
    RefusalError,
    Request,
    Route,
    new_id,
    number,
    require,
)

_UNPLAYABLE = "This game cannot be played with the Board API."


@dataclass
class Offer:
    """A seek or a challenge. `game` is what `start_game` is given if it is taken up."""

    game: dict[str, Any]
    json: Json
    feed: Feed | None = None


class BoardApi:
    def __init__(self, lock: RLock) -> None:
        self._lock = lock
        self.is_bot = False
        self.games: dict[str, Game] = {}
        self.challenges: dict[str, Offer] = {}  # those that are open, to or from the account
        self.event_feed: Feed | None = None
        self._seeks: list[Offer] = []
        game = r"POST /api/board/game/(\w+)"
        self.routes: list[Route] = [
            ("GET /api/account", "", self._account),
            ("GET /api/stream/event", "board:play", self._events),
            (r"GET /api/board/game/stream/(\w+)", "board:play", self._stream),
            (rf"{game}/move/(\w+)", "board:play", self._move),
            (rf"{game}/(draw|takeback)/(yes|no)", "board:play", self._offer),
            (rf"{game}/(abort|resign|claim-victory|claim-draw|berserk)/?", "board:play", self._end),
            (rf"{game}/chat", "board:play", self._chat),
            ("POST /api/board/seek", "board:play", self._seek),
            ("POST /api/challenge/ai", "board:play", self._challenge_ai),
            (r"POST /api/challenge/(\w+)/(accept|decline|cancel)", "board:play", self._answer),
            (r"POST /api/challenge/([\w-]+)", "board:play", self._challenge_user),
        ]

    @property
    def game(self) -> Game | None:
        """The newest."""
        return next(reversed(list(self.games.values())), None)

    @property
    def seeks(self) -> list[Offer]:
        """Those that still stand."""
        return [seek for seek in self._seeks if not seek.feed or seek.feed.is_open]

    def start_game(self, **how: Any) -> Game:
        """Takes the fields of Game, such as `color`, `clock` and `fen`."""
        with self._lock:
            game = Game(self._lock, self._announce, **how)
            self.games[game.id] = game
            self._announce(game.event("gameStart"))
            return game

    def match_seek(self, **how: Any) -> Game:
        with self._lock:
            self._seeks.remove(seek := self.seeks[0])
            game = self.start_game(**{**seek.game, **how})
            if seek.feed:
                seek.feed.end()
            return game

    def challenge(self, is_incoming: bool = True, **how: Any) -> str:
        """Takes what `start_game` does, and gives the id of the challenge and of its game."""
        game = Game(self._lock, self._announce, **how)
        control: Json = {"type": "unlimited"}
        if game.clock:
            control = {"type": "clock", "limit": game.clock[0], "increment": game.clock[1]}
        color = chess.COLOR_NAMES[game.color != is_incoming]  # the challenger's
        json = {key: game.full()[key] for key in ("id", "variant", "speed", "rated")}
        json |= {"status": "created", "timeControl": control, "color": color, "finalColor": color}
        json["challenger"], json["destUser"] = (OPPONENT, USER) if is_incoming else (USER, OPPONENT)
        json |= {"initialFen": game.fen} if game.fen else {}
        compat = {"bot": False, "board": game.is_playable}
        event = {"type": "challenge", "challenge": json, "compat": compat}
        with self._lock:
            self.challenges[game.id] = Offer({**how, "id": game.id}, event)
            self._announce(event)
        return game.id

    def settle(self, challenge_id: str, how: str = "accept") -> None:
        """Or `decline`, or `cancel`, which is also how a challenge lapses."""
        with self._lock:
            offer = self.challenges.pop(challenge_id)
            if how == "accept":
                self.start_game(**offer.game)
            else:
                kind = "challengeDeclined" if how == "decline" else "challengeCanceled"
                self._announce({"type": kind, "challenge": offer.json["challenge"]})

    def _announce(self, event: Json) -> None:
        if self.event_feed:
            self.event_feed.send(event)

    def _account(self, _: Request) -> Answer:
        return {
            "id": USER["id"],
            "username": USER["name"],
            **({"title": "BOT"} if self.is_bot else {}),
        }

    def _events(self, _: Request) -> Answer:
        if self.event_feed:
            self.event_feed.end()
        self.event_feed = feed = Feed(7)
        for game in self.games.values():
            if not game.is_over:
                feed.send(game.event("gameStart"))
        for offer in self.challenges.values():
            feed.send(offer.json)
        return feed

    def _game(self, game_id: str) -> Game:
        require(not self.is_bot, "This endpoint can only be used with a Board account.")
        if game_id not in self.games:
            raise RefusalError("No such game", 404)
        require(self.games[game_id].is_playable, _UNPLAYABLE)
        return self.games[game_id]

    def _stream(self, _: Request, game_id: str) -> Answer:
        game = self._game(game_id)
        game.feeds.append(feed := Feed(6))
        feed.send(game.full())
        if game.is_over:
            feed.end()
        return feed

    def _move(self, request: Request, game_id: str, uci: str) -> Answer:
        game = self._game(game_id)
        game.sent.append(uci)
        require(re.fullmatch(UCI, uci), f"Invalid UCI: {uci}")
        game.play(uci, game.color)
        if request.query.get("offeringDraw") == "true":
            game.draw(True, game.color)
        return OK

    def _offer(self, _: Request, game_id: str, what: str, answer: str) -> Answer:
        game = self._game(game_id)
        (game.draw if what == "draw" else game.takeback)(answer == "yes", game.color)
        return OK

    def _end(self, _: Request, game_id: str, how: str) -> Answer:
        game = self._game(game_id)
        is_allowed = {"resign": True, "abort": len(game.moves) < 2, "berserk": False}
        if game.is_over or not is_allowed.get(how, game.is_opponent_gone):
            raise RefusalError(f"Cannot {how} this game")
        if how == "claim-victory":
            game.finish("timeout", game.color)
        elif how == "claim-draw":
            game.finish("timeout")
        else:
            game.resign(game.color)
        return OK

    def _chat(self, request: Request, game_id: str) -> Answer:
        form = request.form
        require(form.get("room") in ("player", "spectator") and form.get("text"), "Invalid chat")
        self._game(game_id).chat(form["text"], form["room"], USER["name"])
        return OK

    def _seek(self, request: Request) -> Answer:
        form = request.form
        require(not self.is_bot, "This endpoint can only be used with a Board account.")
        require(self.event_feed and self.event_feed.is_open, "Open the event stream first")
        if "days" in form:
            require(form["days"] in ("1", "2", "3", "5", "7", "10", "14"), "Invalid days")
            self._seeks.append(Offer(_terms(form, None, "lobby"), dict(form)))
            return {"id": new_id()}
        clock = 60 * number(form, "time", 0, 180, whole=False), number(form, "increment", 0, 180)
        require(speed_of(clock) in ("rapid", "classical"), "Invalid time control")
        self._seeks.append(Offer(_terms(form, clock, "lobby"), dict(form), feed := Feed(7)))
        return feed

    def _challenge_ai(self, request: Request) -> Answer:
        level = int(number(request.form, "level", 1, 8))
        game = self.start_game(**_terms(request.form, _clock(request.form), "ai"), ai_level=level)
        player = chess.COLOR_NAMES[game.color]
        return 201, {"id": game.id, "speed": game.speed, "fen": game.board.fen(), "player": player}

    def _challenge_user(self, request: Request, user: str) -> Answer:
        if user.lower() != OPPONENT["id"]:
            raise RefusalError(f"No such user: {user}")
        made = self.challenge(False, **_terms(request.form, _clock(request.form), "friend"))
        return dict(self.challenges[made].json["challenge"])

    def _answer(self, _: Request, challenge_id: str, how: str) -> Answer:
        if challenge_id not in self.challenges:
            raise RefusalError("Not found", 404)
        self.settle(challenge_id, how)
        return OK


def _clock(form: dict[str, str]) -> Clock | None:
    if "clock.limit" not in form and "clock.increment" not in form:
        return None
    clock = number(form, "clock.limit", 0, 10800), number(form, "clock.increment", 0, 60)
    require("ullet" not in speed_of(clock), _UNPLAYABLE)
    return clock


def _terms(form: dict[str, str], clock: Clock | None, source: str) -> dict[str, Any]:
    """A random colour is Black, which a client is less likely to assume."""
    require(form.get("color", "random") in ("white", "black", "random"), "Invalid color")
    require(form.get("rated", "false") in ("true", "false"), "Invalid rated")
    try:
        require(chess.Board(form.get("fen", chess.STARTING_FEN)).is_valid(), "Invalid FEN")
    except ValueError:
        require(False, "Invalid FEN")
    terms = {"color": form.get("color") == "white", "rated": form.get("rated") == "true"}
    return {**terms, "clock": clock, "source": source, "fen": form.get("fen")}
