"""Broadcasts, their rounds and boards, and imported games."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field

import chess.pgn

from tools.lichess.protocol import (
    OK,
    Answer,
    Json,
    RefusalError,
    Request,
    Route,
    new_id,
    number,
    require,
)

MAX_GAMES = 100
IMPORTS_AN_HOUR = 200


@dataclass
class Round:
    form: dict[str, str]
    id: str = field(default_factory=new_id)
    boards: list[chess.pgn.Game] = field(default_factory=list)

    @property
    def is_finished(self) -> bool:
        return bool(self.boards) and all(game.headers["Result"] != "*" for game in self.boards)

    def pgn(self) -> str:
        return "\n\n".join(map(str, self.boards))

    def take(self, game: chess.pgn.Game) -> None:
        """Whatever matches no board becomes a new one."""
        same = (at for at, board in enumerate(self.boards) if _match(board.headers, game.headers))
        at = next(same, len(self.boards))
        self.boards[at : at + 1] = [game]


class BroadcastApi:
    def __init__(self, url: str) -> None:
        self._url = url
        self.tours: dict[str, dict[str, str]] = {}
        self.rounds: dict[str, Round] = {}
        self.imports: list[chess.pgn.Game] = []
        self.hidden_errors = 0  # so many of the next games pushed fail inside a 200
        self.routes: list[Route] = [
            ("POST /broadcast/new", "study:write", self._new_tour),
            (r"POST /broadcast/(\w{8})/new", "study:write", self._new_round),
            (r"POST /api/broadcast/round/(\w{8})/push", "study:write", self._push),
            (r"POST /api/broadcast/round/(\w{8})/reset", "study:write", self._reset),
            (r"GET /api/broadcast/round/(\w{8})\.pgn", "study:read", self._read),
            ("POST /api/import", None, self._import),
        ]

    def new_round(self, **form: str) -> Round:
        made = Round(form)
        self.rounds[made.id] = made
        return made

    def _new_tour(self, request: Request) -> Answer:
        form = {"visibility": "public", **request.form}
        require(3 <= len(form.get("name", "")) <= 80, "name must be 3 to 80 characters")
        require(form["visibility"] in ("public", "unlisted", "private"), "Invalid visibility")
        self.tours[tour_id := new_id()] = form
        return {"tour": self._tour(tour_id), "rounds": []}

    def _new_round(self, request: Request, tour_id: str) -> Answer:
        if tour_id not in self.tours:
            raise RefusalError("Not found", 404)
        require(3 <= len(request.form.get("name", "")) <= 80, "name must be 3 to 80 characters")
        number({"delay": "0", **request.form}, "delay", 0, 3600)
        made = self.new_round(**request.form, tour=tour_id)
        url = f"{self._url}/broadcast/-/-/{made.id}"
        about = {"id": made.id, "name": made.form["name"], "url": url}
        return {"round": about, "tour": self._tour(tour_id), "study": {"writeable": True}}

    def _tour(self, tour_id: str) -> Json:
        url = f"{self._url}/broadcast/-/{tour_id}"
        return {"id": tour_id, "name": self.tours[tour_id]["name"], "url": url}

    def _round(self, round_id: str) -> Round:
        if round_id not in self.rounds:
            raise RefusalError("Not found", 404)
        return self.rounds[round_id]

    def _push(self, request: Request, round_id: str) -> Answer:
        target, games = self._round(round_id), games_in(request.text)
        require("syncUrl" not in target.form, "The round has a source, and takes no pushes")
        require(request.content_type in ("text/plain", ""), "Send the PGN as text/plain")
        require(0 < len(games) <= MAX_GAMES, f"Push 1 to {MAX_GAMES} games")
        separated = request.text.count("\n\n[") >= len(games) - 1
        require(separated, "Separate the games with a blank line")
        replies: list[Json] = []
        for game in games:
            reply: Json = {"tags": dict(game.headers)}
            if game.errors or self.hidden_errors:
                reply["error"] = str(game.errors[0]) if game.errors else "Cannot store the game"
                self.hidden_errors -= not game.errors
            else:
                reply["moves"] = len(list(game.mainline_moves()))
                target.take(game)
            replies.append(reply)
        return {"games": replies}

    def _reset(self, _: Request, round_id: str) -> Answer:
        self._round(round_id).boards.clear()
        return OK

    def _read(self, _: Request, round_id: str) -> Answer:
        return self._round(round_id).pgn()

    def _import(self, request: Request) -> Answer:
        games = games_in(request.form.get("pgn", ""))
        require(len(games) == 1 and not games[0].errors, "Give one valid game as pgn")
        if len(self.imports) >= IMPORTS_AN_HOUR:
            raise RefusalError("Too many requests", 429)
        self.imports += games
        game_id = new_id()
        return {"id": game_id, "url": f"{self._url}/{game_id}"}


def games_in(text: str) -> list[chess.pgn.Game]:
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def _match(mine: Mapping[str, str], theirs: Mapping[str, str]) -> bool:
    if "GameId" in mine and mine["GameId"] == theirs.get("GameId"):
        return True
    ids = ("WhiteFideId", "BlackFideId")
    has_ids = all(tags.get(key) for tags in (mine, theirs) for key in ids)
    keys = ("Event", "Site", "Round", "Board", *(ids if has_ids else ("White", "Black")))
    return all(mine.get(key) == theirs.get(key) for key in keys)
