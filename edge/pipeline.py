"""The one way through, for live tables and recordings alike: frames in, events out."""

from collections.abc import Iterable
from queue import SimpleQueue

from edge.capture.source import Frame
from edge.commands import Answer
from edge.games.protocol import Game
from edge.log import EventLog


def play(
    frames: Iterable[Frame], game: Game, log: EventLog, commands: SimpleQueue[Answer] | None = None
) -> None:
    """If the source fails, what was seen before the failure still reaches the log."""
    t = 0.0
    try:
        for frame in frames:
            t = frame.t
            while commands and not commands.empty():
                game.obey(commands.get())
            for event in game.see(frame):
                log.append(t, event)
    finally:
        for event in game.finish():
            log.append(t, event)
