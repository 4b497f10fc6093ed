"""The terminal as a link: events out, and answers to prompts in."""

import logging
from collections.abc import Iterator

import chess

from edge import events
from edge.commands import KINDS, Answer
from edge.events import Entry
from edge.games.chess.pgn import games_in
from edge.games.tiny_towns.words import town_line
from edge.games.words import cards_line, roll_line
from edge.inbox import Inbox
from edge.links.stdout import say
from edge.log import EventLog

_TYPED = "go", "stop", "reset_board", "play", "resign", "offer_draw", "ask_take_back"

_log = logging.getLogger(__name__)


def print_json(log: EventLog) -> None:
    for entry in log.follow():
        say(entry.to_json())


def print_pgn(log: EventLog) -> None:
    """A board that was set up and never played on is printed only if there is nothing else."""
    blank, printed = None, False
    for sheet in games_in(_with_doubts_logged(log.follow())):
        if not sheet.is_blank:
            say(sheet.pgn())
            printed = True
        else:
            blank = blank or sheet
    if blank and not printed:
        say(blank.pgn())


def print_play(log: EventLog) -> None:
    for entry in log.follow():
        if text := _describe(entry.event):
            minutes, seconds = divmod(entry.t, 60)
            say(f"{minutes:3.0f}:{seconds:04.1f}  {text}")


def take_answer(inbox: Inbox, line: str) -> None:
    word = line.strip().lower()
    command = KINDS[word]() if word in _TYPED else Answer(word)
    if error := inbox.submit(command).exception():
        _log.warning("%s", error)


def _with_doubts_logged(entries: Iterator[Entry]) -> Iterator[Entry]:
    for entry in entries:
        event = entry.event
        is_doubt = isinstance(event, events.Status) and event.state in ("unsure", "warning")
        if is_doubt or isinstance(event, events.IllegalPosition):
            _log.warning("at %.1f s: %s", entry.t, _describe(event))
        yield entry


def _describe(event: events.Event) -> str | None:
    match event:
        case events.Status(about=None):  # the log has put the others on stderr
            return event.message
        case events.GameStarted():
            return "New game" + ("" if event.start == "standard" else f" from {event.fen}")
        case events.GameResumed():
            return f"The game goes on after ply {len(event.moves)}"
        case events.Move():
            after = chess.Board(event.fen)
            if after.turn == chess.BLACK:
                return f"{after.fullmove_number}. {event.san}"
            return f"{after.fullmove_number - 1}... {event.san}"
        case events.ExpectedMove():
            return f"The opponent plays {event.san}"
        case events.Cards():
            return cards_line(event)
        case events.Roll():
            return roll_line(event)
        case events.Town():
            return town_line(event)
        case events.TownRemoved():
            return f"Town {event.id} has left the game"
        case events.TownsCleared():
            return "New game"
        case events.Takeback():
            return f"Taken back to ply {len(event.moves)}"
        case events.Correction():
            return f"Corrected; the game now ends: {' '.join(event.moves[-4:]) or 'with no moves'}"
        case events.IllegalPosition():
            return f"Illegal: {event.reason}"
        case events.PositionSet():
            return f"{event.reason}. Part {event.part} starts from {event.fen}"
        case events.Prompt():
            return f"{event.message} Type {' or '.join(event.choices)}."
        case events.GameEnded():
            return f"Game over, {event.result}: {event.reason}"
    return None
