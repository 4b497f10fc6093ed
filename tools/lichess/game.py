"""One game between the account and an opponent whom the test plays."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import RLock

import chess

from tools.lichess.protocol import Feed, Json, RefusalError, new_id

USER = {"id": "wood", "name": "Wood", "rating": 1500}
OPPONENT = {"id": "rival", "name": "Rival", "rating": 1520}
UCI = r"([a-h][1-8]){2}[qrbn]?"
NO_CLOCK_MS = 2147483647
_SPEEDS = {"classical": 1500, "rapid": 480, "blitz": 180, "bullet": 30, "ultraBullet": 0}

Clock = tuple[float, float]  # seconds at the start, and for each move


def speed_of(clock: Clock | None) -> str:
    if not clock:
        return "correspondence"
    return next(name for name, least in _SPEEDS.items() if clock[0] + 40 * clock[1] >= least)


@dataclass(eq=False)
class Game:
    """`color` is the account's. Methods with a `side` act for the opponent unless it is given."""

    lock: RLock
    announce: Callable[[Json], None]
    color: chess.Color = chess.WHITE
    clock: Clock | None = (600, 5)
    fen: str | None = None
    variant: str = "standard"
    source: str = "friend"  # or lobby, or ai
    ai_level: int | None = None
    rated: bool = False
    id: str = field(default_factory=new_id)

    def __post_init__(self) -> None:
        self.board = chess.Board(
            self.fen or chess.STARTING_FEN, chess960=self.variant == "chess960"
        )
        self.status, self.speed = "started", speed_of(self.clock)
        self.winner: chess.Color | None = None
        self.offers: set[str] = set()  # of wdraw, bdraw, wtakeback and btakeback
        self.feeds: list[Feed] = []
        self.sent: list[str] = []  # each move that the account sent, taken or not
        self.is_opponent_gone = False
        self._left = dict.fromkeys(chess.COLORS, self.clock[0] if self.clock else 0.0)
        self._since = time.monotonic()

    @property
    def moves(self) -> list[str]:
        """With castling as e1g1, to compare with a table's. The streams say e1h1."""
        with self.lock:
            return [move.uci() for move in self.board.move_stack]

    @property
    def is_over(self) -> bool:
        return self.status != "started"

    @property
    def is_playable(self) -> bool:
        is_blitz_allowed = self.speed == "blitz" and self.source != "lobby"
        return is_blitz_allowed or self.speed in ("rapid", "classical", "correspondence")

    def play(self, text: str, side: chess.Color | None = None) -> None:
        """In UCI or SAN. Giving the account's side is a move made on another device."""
        side = self._side(side)
        with self.lock:
            if self.is_over or self.board.turn != side:
                raise RefusalError("Not your turn, or game already over")
            parse = self.board.parse_uci if re.fullmatch(UCI, text) else self.board.parse_san
            try:
                move = parse(text)
            except ValueError:
                raise RefusalError(f"Piece on {text[:2]} cannot move to {text[2:4]}") from None
            increment = self.clock[1] if self.clock and self._runs(side) else 0
            self._left[side] = self._seconds(side) + increment
            self._since = time.monotonic()
            self.board.push(move)
            self.offers &= {_offer(side, "draw")}
            if self.board.is_checkmate():
                self.finish("mate", side)
            elif self.board.is_game_over():
                self.finish("stalemate" if self.board.is_stalemate() else "draw")
            else:
                self._tell()

    def draw(self, yes: bool = True, side: chess.Color | None = None) -> None:
        """Offers or accepts; or declines."""
        with self.lock:
            if self._agree("draw", yes, self._side(side)):
                self.finish("draw")

    def takeback(self, yes: bool = True, side: chess.Color | None = None) -> None:
        """Asks for or grants one, which undoes the asker's last move; or declines."""
        side = self._side(side)
        with self.lock:
            if self.board.move_stack and self._agree("takeback", yes, side):
                self.undo(1 if self.board.turn == side else 2)

    def undo(self, plies: int) -> None:
        with self.lock:
            for _ in self.board.move_stack[-plies:]:
                self.board.pop()
            self.offers.clear()
            self._tell()

    def resign(self, side: chess.Color | None = None) -> None:
        if len(self.board.move_stack) < 2:
            self.finish("aborted")
        else:
            self.finish("resign", not self._side(side))

    def finish(self, status: str, winner: chess.Color | None = None) -> None:
        """A flag never falls by itself: finish with `outoftime`."""
        with self.lock:
            self.status, self.winner, self.offers = status, winner, set()
            self._tell()
            for feed in self.feeds:
                feed.end()
            self.announce(self.event("gameFinish"))

    def set_clocks(self, white_s: float, black_s: float) -> None:
        with self.lock:
            self._left, self._since = {True: white_s, False: black_s}, time.monotonic()
            self._tell()

    def leave(self, claim_in_s: int = 0) -> None:
        """The opponent goes away. With no seconds left, the win can be claimed."""
        self.is_opponent_gone = not claim_in_s
        self.send({"type": "opponentGone", "gone": True, "claimWinInSeconds": claim_in_s})

    def chat(self, text: str, room: str = "player", name: object = OPPONENT["name"]) -> None:
        self.send({"type": "chatLine", "room": room, "username": name, "text": text})

    def send(self, line: Json) -> None:
        for feed in self.feeds:
            feed.send(line)

    def event(self, kind: str) -> Json:
        rival = {"id": "rival", "username": "Rival", "rating": OPPONENT["rating"]}
        ai = {"username": f"Stockfish level {self.ai_level}", "ai": self.ai_level}
        game = {
            **{"id": self.id, "gameId": self.id, "fullId": f"{self.id}abcd"},
            **{"color": chess.COLOR_NAMES[self.color], "fen": self.board.fen()},
            "hasMoved": len(self.board.move_stack) > (self.board.root().turn != self.color),
            "isMyTurn": self.board.turn == self.color and not self.is_over,
            "lastMove": "".join(self._kings_to_rooks()[-1:]),
            "opponent": ai if self.ai_level else rival,
            **{"source": self.source, "status": {"name": self.status}, **self._kind()},
            "compat": {"bot": False, "board": self.is_playable},
            **({"secondsLeft": int(self._seconds(self.color))} if self.clock else {}),
            **self._winner(),
        }
        return {"type": kind, "game": game}

    def full(self) -> Json:
        full = {"type": "gameFull", "id": self.id, **self._kind(), "state": self.state()}
        full[chess.COLOR_NAMES[self.color]] = USER
        rival = {"aiLevel": self.ai_level} if self.ai_level else OPPONENT
        full[chess.COLOR_NAMES[not self.color]] = rival
        if self.clock:
            full["clock"] = {"initial": _ms(self.clock[0]), "increment": _ms(self.clock[1])}
        return {**full, "initialFen": self.fen or "startpos"}

    def state(self) -> Json:
        state = {"type": "gameState", "moves": " ".join(self._kings_to_rooks())}
        clocks: Json = {}
        for side, letter in zip(chess.COLORS, "wb", strict=True):
            clocks[f"{letter}time"] = _ms(self._seconds(side)) if self.clock else NO_CLOCK_MS
            clocks[f"{letter}inc"] = _ms(self.clock[1]) if self.clock else 0
        if self.clock and len(self.board.move_stack) < 2 and not (self.ai_level or self.is_over):
            idle = _ms(time.monotonic() - self._since)
            clocks["expiration"] = {"idleMillis": idle, "millisToMove": 30_000}
        offers = dict.fromkeys(self.offers, True)
        return {**state, **clocks, "status": self.status, **self._winner(), **offers}

    def _kings_to_rooks(self) -> list[str]:
        board, moves = self.board.root(), []
        for move in self.board.move_stack:
            moves.append(board.uci(move, chess960=True))
            board.push(move)
        return moves

    def _agree(self, what: str, yes: bool, side: chess.Color) -> bool:
        if self.is_over:
            return False
        if yes and _offer(not side, what) in self.offers:
            return True
        before = set(self.offers)
        if yes:
            self.offers.add(_offer(side, what))
        else:
            self.offers.discard(_offer(not side, what))
        if self.offers != before:
            self._tell()
        return False

    def _tell(self) -> None:
        self.send(self.state())

    def _side(self, side: chess.Color | None) -> chess.Color:
        return not self.color if side is None else side

    def _runs(self, side: chess.Color) -> bool:
        return bool(self.clock) and side == self.board.turn and len(self.board.move_stack) > 1

    def _seconds(self, side: chess.Color) -> float:
        return max(self._left[side] - (time.monotonic() - self._since) * self._runs(side), 0)

    def _kind(self) -> Json:
        key = "fromPosition" if self.fen and self.variant == "standard" else self.variant
        return {"variant": {"key": key, "name": key}, "speed": self.speed, "rated": self.rated}

    def _winner(self) -> Json:
        return {} if self.winner is None else {"winner": chess.COLOR_NAMES[self.winner]}


def _offer(side: chess.Color, what: str) -> str:
    return chess.COLOR_NAMES[side][0] + what


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
