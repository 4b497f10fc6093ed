"""PGN as a fold of the event log."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import chess
import chess.pgn

from edge import events
from edge.events import Entry
from edge.games.chess.movetext import Writer, played, time_notes
from edge.games.chess.tidying import PUT_AWAY
from edge.state import shared_length

ORDER_UNKNOWN = "The order of this move is not known."
READ_BY_CAMERA = "The starting position was read by camera."
TAKEN_BACK = "Taken back:"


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

    def steps(self, plies: Iterable[Ply]) -> Iterator[tuple[Ply, str, str, float | None]]:
        """A line from the start: each ply, its SAN, the position after it, and its seconds."""
        fen, t, is_960 = self.fen, self.t, self.started.variant == "chess960"
        for ply in plies:
            san, fen = played(fen, ply.uci, is_960)
            yield ply, san, fen, round(ply.t - t, 1) if ply.is_timed and ply.t >= t else None
            t = ply.t

    def pgn(self, tags: Mapping[str, str], is_linked: bool) -> str:
        game, out = chess.pgn.Game(), Writer()
        game.setup(board := chess.Board(self.fen, chess960=self.started.variant == "chess960"))
        game.headers.update(tags, Result=self.result)
        if is_linked:
            game.headers.update(GameId=self.started.game_id, Part=str(self.number))
        for tag in game.headers.items():
            out.visit_header(*tag)
        out.end_headers()
        self._write_moves(out, board)
        out.visit_result(self.result)
        return out.result() + "\n"

    def _write_moves(self, out: Writer, start: chess.Board) -> None:
        first, undone, steps = start.ply(), self._undone(), list(self.steps(self.plies))
        # A variation needs a main move to stand beside, so one from the very end is a note.
        end = chess.Board(steps[-1][2], chess960=start.chess960) if steps else start
        last_notes = [
            f"{TAKEN_BACK} {end.variation_san(map(chess.Move.from_uci, _ucis(line[len(steps) :])))}"
            for line in undone.get(len(steps), ())
        ]
        out.write_notes(*self.notes, *last_notes * (not steps))
        for at, (ply, san, _, seconds) in enumerate(steps):
            out.write_move(first + at, san)
            is_last = at == len(steps) - 1
            out.write_notes(*ply.notes, *time_notes(ply.clock, seconds), *last_notes * is_last)
            for line in undone.get(at, ()):
                sans = [san for _, san, _, _ in self.steps(line)]
                out.write_variation(TAKEN_BACK, first + at, sans[at:])

    def _undone(self) -> dict[int, list[list[Ply]]]:
        """So that rewinding to analyse loses nothing: the lines, by where they branch off."""
        written, undone = [self.moves], dict[int, list[list[Ply]]]()
        for line in self.taken_back:
            moves = _ucis(line)
            if not any(moves == other[: len(moves)] for other in written):
                written.append(moves)
                undone.setdefault(shared_length(written[0], moves), []).append(line)
        return undone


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
                if self._recent_faults and not _is_homeward(event):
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
