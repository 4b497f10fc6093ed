"""The one way through, for live tables and recordings alike: frames in, events out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from edge.capture.source import Frame, Outage
from edge.commands import Answer, Command
from edge.errors import CommandError
from edge.events import Event, PromptClosed
from edge.games.protocol import Game, Obeyer
from edge.inbox import Inbox
from edge.log import EventLog
from edge.state import State


def play(
    frames: Iterable[Frame | Outage],
    game: Game,
    log: EventLog,
    inbox: Inbox | None = None,
    others: Sequence[Obeyer] = (),
) -> None:
    """Leaves the game open. A command goes to the first of the `others` or the game to take it."""
    for frame in frames:
        seen = game.see(frame) if isinstance(frame, Frame) else game.lose_camera(frame.message)
        log.append(frame.t, seen)
        for command, outcome in inbox.take() if inbox else ():
            try:
                log.tell(*_obeyed(command, log.state, [*others, game]))
            except CommandError as error:
                outcome.set_exception(error)
            else:
                outcome.set_result(None)


def play_out(
    frames: Iterable[Frame], game: Game, log: EventLog, inbox: Inbox | None = None
) -> None:
    """Ends the game too. If the source fails, what was seen before still reaches the log."""
    try:
        play(frames, game, log, inbox)
    finally:
        log.tell(*game.finish())


def _obeyed(command: Command, state: State, obeyers: Sequence[Obeyer]) -> list[Event]:
    if command.game_id and not (state.game and state.game.id == command.game_id):
        raise CommandError(f"{command.game_id[:80]} is not this table's latest game")
    closed: list[Event] = []
    if isinstance(command, Answer):
        command = _addressed(command, state)
        closed.append(PromptClosed(str(command.id)))
    for obeyer in obeyers:
        if (events := obeyer.obey(command, state)) is not None:
            return [command.as_event(), *closed, *events]
    raise CommandError(f"nothing at this table takes the command {command.name}; see its config")


def _addressed(answer: Answer, state: State) -> Answer:
    prompts = [prompt for prompt in state.prompts if answer.id in (None, prompt.id)]
    if not prompts:
        raise CommandError("that question is no longer open")
    fitting = [prompt for prompt in prompts if answer.choice in prompt.choices]
    if not fitting:
        raise CommandError(f"answer with {' or '.join(prompts[-1].choices)}")
    return replace(answer, id=fitting[-1].id)
