"""One game as the hub hears of it: twice, with gaps, or wrong."""

from dataclasses import dataclass, field, replace

import chess

from edge import events
from edge.hub.gaps import bridge
from edge.hub.messages import MAX_TAGS, GameSummary
from edge.public.score import Part, Score, legal_move

MAX_PLIES = 2000
MAX_PARTS = 50
MAX_MOVE_NUMBER = 9999
REMARKS = events.ClockTime, events.IllegalPosition


@dataclass
class Game:
    """What does not fit raises ValueError, and changes neither the score nor `seq`."""

    score: Score
    seq: int = -1
    order: int = 0  # among its table's games
    stray: events.Move | None = None  # one that did not fit; the next will tell if it was true
    is_urgent: bool = False  # whether it holds more than remarks that are not stored yet
    stored: Score | None = None
    _boards: dict[str, chess.Board] = field(default_factory=dict)  # the last one, by its FEN

    @property
    def has_gap(self) -> bool:
        return bool(self.stray) or any(part.skipped for part in self.score.parts)

    def take(self, event: events.GameEvent, seq: int | None, t: float | None) -> bool:
        """Returns whether it was news."""
        # A state may overtake the events that it sums up, and it holds no clock times.
        if seq is not None and seq <= self.seq and not isinstance(event, events.ClockTime):
            return False
        self._accept(self._after(event, t))
        if not isinstance(event, REMARKS):
            self.seq, self.is_urgent = self.seq if seq is None else seq, True
            self.stray = None if isinstance(event, events.Move | events.Revision) else self.stray
        return True

    def mend(self, told: GameSummary, seq: int) -> None:
        if seq < self.seq:
            return
        score, part = replace(self.score, variant=told.variant), self.score.parts[-1]
        score = replace(score, tags={**score.tags, **told.tags})
        moves = tuple(told.moves.split())
        if part.skipped or (part.number, part.fen, part.moves) != (
            told.part,
            told.start_fen,
            moves,
        ):
            if len(moves) > MAX_PLIES:
                raise ValueError("the game is too long")
            score = score.restated(told.part, _position(score, told.start_fen), moves)
        if told.result:
            score = score.after(events.GameEnded(score.id, told.result, told.reason or ""), None)
        elif score.result:
            score = score.after(events.GameResumed(score.id, (), ""), None)
        if score != self.score:
            self._accept(score)
            self.seq, self.stray = seq, None

    def _accept(self, score: Score) -> None:
        if score.ply > MAX_PLIES or len(score.parts) > MAX_PARTS or len(score.tags) > MAX_TAGS:
            raise ValueError("the game is too long")
        self.score = score

    def _after(self, event: events.GameEvent, t: float | None) -> Score:
        score = self.score
        match event:
            case events.GameStarted():
                if score.has_moves:
                    raise ValueError("a game with that id has begun already")
                fen = _position(replace(score, variant=event.variant), event.fen or score.fen)
                return score.after(replace(event, fen=fen), t)
            case events.PositionSet():
                number = max(event.part, score.parts[-1].number + 1)
                return score.after(replace(event, fen=_position(score, event.fen), part=number), t)
            case events.Move():
                return self._after_move(event, t)
            case events.Revision() if len(event.moves) > MAX_PLIES:
                raise ValueError("the game is too long")
        return score.after(event, t)

    def _after_move(self, move: events.Move, t: float | None) -> Score:
        score, part = self.score, self.score.parts[-1]
        if move.ply == score.ply + 1 and (moved := self._moved(score, move, t)):
            return moved
        if (
            part.skipped < move.ply <= score.ply
            and part.plies[move.ply - part.skipped - 1].uci == move.uci
        ):
            return score
        if (stray := self.stray) and move.ply == stray.ply + 1:
            resumed = score.continued(Part(part.number, stray.fen, skipped=stray.ply))
            if moved := self._moved(resumed, move, t):
                return moved
        if not move.fen or move.ply < 1:
            raise ValueError(f"ply {move.ply} does not follow from the game")
        fen = _position(score, move.fen)
        line = bridge(score.board(), move.ply - score.ply - 1, move.uci, fen.split()[0])
        if not line:
            self.stray = replace(move, fen=fen)
            raise ValueError(f"ply {move.ply} does not follow from the game")
        for uci in line:
            score = self._moved(score, replace(move, uci=uci, fen=""), None) or score
        return replace(score, t=t)

    def _moved(self, score: Score, told: events.Move, t: float | None) -> Score | None:
        """If it is legal, and leads where the table says."""
        board = self._boards.pop(score.variant + score.fen, None) or score.board()
        try:
            move = legal_move(board, told.uci)
        except ValueError:
            return None
        san, fen = board.san_and_push(move), board.fen()
        board.clear_stack()
        self._boards = {score.variant + fen: board}
        if told.fen and told.fen.partition(" ")[0] != fen.partition(" ")[0]:
            return None
        return score.after(replace(told, uci=move.uci(), san=san, fen=fen), t)


def _position(score: Score, fen: str) -> str:
    board = score.board(fen or "none")
    if any(len(board.pieces(chess.KING, side)) != 1 for side in chess.COLORS):
        raise ValueError("a position needs both kings")
    if board.fullmove_number > MAX_MOVE_NUMBER:
        raise ValueError("the game is too long")
    return board.fen()
