"""Says aloud what a player with no screen must know. It never says what is no longer so."""

import re
import subprocess

import chess

from edge import events
from edge.events import Event, Status
from edge.games.tiny_towns.words import town_news
from edge.links.settings import SpeechSettings
from edge.log import EventLog
from edge.state import State

NAME = "speech"
PATIENCE_S = 30

_WORDS = {
    **{chess.piece_symbol(kind).upper(): chess.piece_name(kind) for kind in chess.PIECE_TYPES},
    **{"O-O-O": "long castles", "O-O": "castles", "x": "takes", "=": "promotes to"},
    **{"+": "check", "#": "checkmate"},
}
_RESULTS = {"1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Drawn", "*": "No result"}
_SAN = re.compile(r"O-O(-O)?[+#]?|\w*[a-h][1-8][=\w+#]*")
_ALWAYS_HEARD = "match", "lichess"


def spoken(san: str) -> str:
    """In capitals, a file is read as a letter."""
    parts = re.findall(r"O-O-O|O-O|[a-h][1-8]|.", san)
    return " ".join(_WORDS.get(part, part.upper()) for part in parts)


def speak(settings: SpeechSettings, log: EventLog) -> None:
    troubled: set[str | None] = set()
    for entry in log.follow():
        event = entry.event
        words = _words(event, log.state, settings.say == "all")
        if isinstance(event, Status) and event.about != NAME:
            words = _news(event, log.state, troubled)
        if words and not log.is_closed:
            trouble = say(settings, words)
            if trouble or NAME in log.state.parts:
                log.report(NAME, trouble, "Speech works again.")


def say(settings: SpeechSettings, words: str) -> str:
    """Returns the trouble, if any."""
    program = settings.command[0]
    try:
        done = subprocess.run(
            settings.command, input=f"{words}\n".encode(), capture_output=True, timeout=PATIENCE_S
        )
    except OSError as error:
        return f"Cannot run {program}: {error.strerror}. Try sudo apt install espeak-ng."
    except subprocess.TimeoutExpired:
        return f"{program} does not finish. Check the speaker."
    # espeak-ng ends with success even when it finds no sound card.
    is_mute = done.returncode or b"error" in done.stderr.lower()
    return f"{program} cannot speak. Check the speaker, and the audio group." * bool(is_mute)


def _news(status: Status, state: State, troubled: set[str | None]) -> str:
    """Each trouble, and its end."""
    if status.state == "warning" and not status.about:
        return status.message
    if status != (state.parts.get(status.about) if status.about else state.status):
        return ""
    was_troubled = status.about in troubled
    is_troubled = status.state not in ("ok", "waiting", "recording")
    (troubled.add if is_troubled else troubled.discard)(status.about)
    return status.message * (is_troubled or was_troubled or status.about in _ALWAYS_HEARD)


def _words(event: Event, state: State, says_all: bool) -> str:
    game = state.game
    match event:
        case events.Prompt() if event in state.prompts:
            return (
                _SAN.sub(lambda san: spoken(san[0]), event.message) if event.ply else event.message
            )
        case events.ExpectedMove() if game and event == game.expected:
            return spoken(event.san)
        case events.Move() if says_all and game and game.moves[event.ply - 1 :] == (event.uci,):
            return "" if game.expected and game.expected.uci == event.uci else spoken(event.san)
        case events.Town() if says_all and event == state.towns.get(event.id):
            return town_news(event)
        case events.IllegalPosition():
            return f"{event.reason}."
        case events.GameStarted() if game and game.started == event:
            return "New game."
        case events.GameEnded():
            return f"{_RESULTS[event.result]}: {event.reason}."
    return ""
