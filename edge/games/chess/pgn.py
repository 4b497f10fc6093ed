"""PGN as a fold of the event log."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import chess
import chess.pgn

from edge import events
from edge.events import Entry
from edge.games.chess.tidying import PUT_AWAY
from edge.state import shared_length

ORDER_UNKNOWN = "The order of this move is not known."
READ_BY_CAMERA = "The starting position was read by camera."


@dataclass
class Ply:
    uci: str
    t: float
    notes: list[str] = field(default_factory=list)
    clock: float | None = None
    is_timed: bool = True  # not if the daemon was stopped while it was thought about


@dataclass
class Part:
    """An unbroken run of legal moves, which is one game in PGN."""

    started: events.GameStarted
    number: int
    fen: str
    t: float
    notes: list[str]
    plies: list[Ply] = field(default_factory=list)
    taken_back: list[list[Ply]] = field(default_factory=list)  # whole lines, as they stood
    result: str = "*"

    @property
    def moves(self) -> list[str]:
        return _ucis(self.plies)

    def revise(self, revision: events.Revision, t: float) -> None:
        """Moves that were seen before keep their times; a replacement takes the old move's."""
        if isinstance(revision, events.Takeback):
            self.taken_back.append(self.plies)
        lines = (self.plies, *self.taken_back)
        nearest = max(lines, key=lambda line: shared_length(_ucis(line), revision.moves))
        shared = shared_length(_ucis(nearest), revision.moves)
        times = [ply.t for ply in nearest[shared:]] + [t] * len(revision.moves)
        self.plies = nearest[:shared] + list(map(Ply, revision.moves[shared:], times))

    def pgn(self, tags: Mapping[str, str], is_linked: bool) -> str:
        game = chess.pgn.Game()
        game.setup(chess.Board(self.fen, chess960=self.started.variant == "chess960"))
        game.headers.update(tags, Result=self.result)
        if is_linked:
            game.headers.update(GameId=self.started.game_id, Part=str(self.number))
        game.comments = list(self.notes)
        nodes: list[chess.pgn.GameNode] = [game]
        t = self.t
        for ply in self.plies:
            node = nodes[-1].add_variation(chess.Move.from_uci(ply.uci))
            node.comments = list(ply.notes)
            node.set_clock(ply.clock)
            if ply.is_timed and ply.t >= t:
                node.set_emt(round(ply.t - t, 1))
            nodes.append(node)
            t = ply.t
        self._add_lines_taken_back(nodes)
        return game.accept(chess.pgn.StringExporter()) + "\n"

    def _add_lines_taken_back(self, nodes: list[chess.pgn.GameNode]) -> None:
        """So that rewinding to analyse loses nothing."""
        written = [self.moves]
        for line in map(_ucis, self.taken_back):
            if any(line == other[: len(line)] for other in written):
                continue
            written.append(line)
            shared = shared_length(self.moves, line)
            undone = [chess.Move.from_uci(uci) for uci in line[shared:]]
            if shared < len(self.plies):
                nodes[shared].add_line(undone, starting_comment="Taken back:")
            else:  # a variation needs a main move to stand beside
                nodes[-1].comments.append(f"Taken back: {nodes[-1].board().variation_san(undone)}")


class Scoresheet:
    """The parts of the latest game."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.tags: dict[str, str] = {}
        self._is_interrupted = False  # since the last move
        self._recent_faults: list[tuple[list[str], str]] = []  # each note, and where it is kept

    @staticmethod
    def of(entries: Iterable[Entry]) -> "Scoresheet":
        sheet = Scoresheet()
        for entry in entries:
            sheet.add(entry)
        return sheet

    @property
    def game_id(self) -> str:
        return self.parts[0].started.game_id if self.parts else ""

    @property
    def is_blank(self) -> bool:
        """Whether the board was only set up. A forfeit has a result, and counts as a game."""
        return not any(part.plies or part.taken_back or part.result != "*" for part in self.parts)

    def add(self, entry: Entry) -> None:
        event = entry.event
        if not isinstance(event, events.GameStarted) and entry.game_id != self.game_id:
            return
        match event:
            case events.GameStarted():
                notes = [READ_BY_CAMERA] * (event.start == "camera")
                self.parts = [Part(event, 1, event.fen, entry.t, notes)]
                self.tags = {"Date": event.date.replace("-", ".")} if event.date else {}
            case events.GameResumed():
                self.parts[-1].result, self._is_interrupted = "*", True
            case events.Tags():
                self.tags |= event.tags
            case events.PositionSet():
                started, notes = self.parts[0].started, [f"{event.reason}."]
                self.parts.append(Part(started, event.part, event.fen, entry.t, notes))
            case events.Move():
                notes = [ORDER_UNKNOWN] * event.order_unknown
                self.parts[-1].plies.append(
                    Ply(event.uci, entry.t, notes, is_timed=not self._is_interrupted)
                )
                self._is_interrupted = False
                if not _is_homeward(event):
                    self._recent_faults.clear()
            case events.ClockTime() if 0 < event.ply <= len(self.parts[-1].plies):
                self.parts[-1].plies[event.ply - 1].clock = event.seconds
            case events.Revision():
                self.parts[-1].revise(event, entry.t)
            case events.IllegalPosition():
                part = self.parts[-1]
                notes = part.plies[-1].notes if part.plies else part.notes
                notes.append(f"Illegal: {event.reason}.")
                self._recent_faults.append((notes, notes[-1]))
            case events.GameEnded():
                self.parts[-1].result = event.result
                # Putting the pieces away breaks no rules.
                for notes, note in self._recent_faults if event.reason in PUT_AWAY else ():
                    notes.remove(note)
                self._recent_faults.clear()

    def pgn(self) -> str:
        return "\n".join(part.pgn(self.tags, len(self.parts) > 1) for part in self.parts)


def games_in(entries: Iterable[Entry]) -> Iterator[Scoresheet]:
    """Each game as it first ends."""
    sheet = Scoresheet()
    for entry in entries:
        sheet.add(entry)
        if isinstance(entry.event, events.GameEnded) and sheet.parts:
            yield sheet
            sheet = Scoresheet()


def _ucis(plies: Iterable[Ply]) -> list[str]:
    return [ply.uci for ply in plies]


def _is_homeward(move: events.Move) -> bool:
    square = chess.Move.from_uci(move.uci).to_square
    return chess.Board(move.fen).piece_at(square) == chess.Board().piece_at(square)
