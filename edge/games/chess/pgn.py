"""PGN as a fold of the event log."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

import chess
import chess.pgn

from edge import events
from edge.events import Entry

ORDER_UNKNOWN = "The order of this move is not known."


@dataclass
class Ply:
    uci: str
    t: float
    notes: list[str] = field(default_factory=list)


@dataclass
class Part:
    """An unbroken run of legal moves, which is one game in PGN."""

    started: events.GameStarted
    number: int
    fen: str
    t: float
    notes: list[str]
    plies: list[Ply] = field(default_factory=list)
    taken_back: list[list[str]] = field(default_factory=list)  # whole lines, as they stood
    result: str = "*"
    is_linked: bool = False

    @property
    def moves(self) -> list[str]:
        return [ply.uci for ply in self.plies]

    def revise(self, revision: events.Revision, t: float) -> None:
        if isinstance(revision, events.Takeback):
            self.taken_back.append(self.moves)
        shared = shared_length(self.moves, revision.moves)
        times = [ply.t for ply in self.plies] + [t] * len(revision.moves)
        fresh = list(enumerate(revision.moves))[shared:]
        self.plies[shared:] = [Ply(uci, times[index]) for index, uci in fresh]

    def pgn(self) -> str:
        game = chess.pgn.Game()
        game.setup(chess.Board(self.fen, chess960=self.started.variant == "chess960"))
        game.headers["Result"] = self.result
        if self.is_linked:
            game.headers.update(GameId=self.started.game_id, Part=str(self.number))
        game.comments = list(self.notes)
        nodes: list[chess.pgn.GameNode] = [game]
        t = self.t
        for ply in self.plies:
            node = nodes[-1].add_variation(chess.Move.from_uci(ply.uci))
            node.comments = list(ply.notes)
            node.set_emt(round(ply.t - t, 1))
            nodes.append(node)
            t = ply.t
        # Lines taken back are kept, so that rewinding to analyse loses nothing.
        lines = [line for line in self.taken_back if line != self.moves[: len(line)]]
        for index, line in enumerate(lines):
            if any(line == other[: len(line)] for other in lines[:index]):
                continue
            shared = shared_length(self.moves, line)
            undone = [chess.Move.from_uci(uci) for uci in line[shared:]]
            if shared < len(self.plies):
                nodes[shared].add_line(undone, starting_comment="Taken back:")
            else:  # a variation needs a main move to stand beside
                nodes[-1].comments.append(f"Taken back: {nodes[-1].board().variation_san(undone)}")
        return game.accept(chess.pgn.StringExporter()) + "\n"


def shared_length(mine: Iterable[str], theirs: Iterable[str]) -> int:
    pairs = zip(mine, theirs, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Scoresheet:
    """The parts of the latest game."""

    def __init__(self) -> None:
        self.parts: list[Part] = []

    def add(self, entry: Entry) -> None:
        match event := entry.event:
            case events.GameStarted():
                read = ["The starting position was read by camera."] * (event.start == "camera")
                self.parts = [Part(event, 1, event.fen, entry.t, read)]
            case events.PositionSet():
                note = f"{event.reason}."
                self.parts.append(
                    Part(self.parts[0].started, event.part, event.fen, entry.t, [note])
                )
                for part in self.parts:
                    part.is_linked = True
            case events.Move():
                notes = [ORDER_UNKNOWN] * event.order_unknown
                self.parts[-1].plies.append(Ply(event.uci, entry.t, notes))
            case events.Revision():
                self.parts[-1].revise(event, entry.t)
            case events.IllegalPosition():
                part = self.parts[-1]
                (part.plies[-1] if part.plies else part).notes.append(f"Illegal: {event.reason}.")
            case events.GameEnded():
                self.parts[-1].result = event.result

    def pgn(self) -> str:
        return "\n".join(part.pgn() for part in self.parts)


def games_in(entries: Iterable[Entry]) -> Iterable[Scoresheet]:
    """Each game as it ends."""
    sheet = Scoresheet()
    for entry in entries:
        sheet.add(entry)
        if isinstance(entry.event, events.GameEnded):
            yield sheet
            sheet = Scoresheet()
