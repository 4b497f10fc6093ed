"""Every event over a serial port, for microcontrollers, and commands back."""

import json
from collections import deque
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import count

from edge.errors import CommandError
from edge.events import Entry
from edge.inbox import MAX_WAITING, Inbox, parse
from edge.links.link import answer
from edge.links.settings import SerialSettings
from edge.log import EventLog
from firmware_bridge.lines import Channel
from firmware_bridge.port import Port

NAME = "serial"
POLL_S = 0.02
RESPONSES = 2**31
_UNSAID = "event_type", "schema", "table", "seq"


class SerialLink:
    def __init__(self, settings: SerialSettings, inbox: Inbox) -> None:
        self._settings, self._inbox = settings, inbox
        self._port = Port(str(settings.port), settings.baud, make_pty=True)
        self._replies: deque[list[str]] = deque(maxlen=MAX_WAITING)

    def __call__(self, log: EventLog) -> None:
        """The backlog waits in the journal for as long as the device is away."""
        channel, seq, batch = Channel(self._port), log.opened_at, deque[Entry]()
        numbers = count(RESPONSES)  # two equal responses must not look like a repeat
        with closing(self._port) as port:
            while True:
                if not batch and log.state.seq > seq:
                    batch.extend(log.after(seq))
                if log.is_closed and (not port.is_connected or (channel.is_idle and not batch)):
                    return
                if channel.is_idle and self._replies:
                    channel.send(next(numbers), self._replies.popleft())
                elif channel.is_idle and batch:
                    seq = batch[0].seq
                    channel.send(seq % RESPONSES, _words(batch.popleft()))
                for words in channel.poll(POLL_S):
                    answer(partial(self._submit, *words), partial(self._reply, words[0]))
                trouble = port.trouble and f"The serial port {port.trouble}."
                log.report(NAME, trouble, f"Events are offered on {port.path}.")

    def _submit(self, name: str, *words: str) -> Future[None]:
        if not self._settings.commands:
            raise CommandError("commands are off; set commands = true under [serial]")
        pairs = (word.partition("=") for word in words)
        return self._inbox.submit(parse(name, {key: _value(v) for key, _, v in pairs}))

    def _reply(self, name: str, outcome: dict[str, str]) -> None:
        words = (f"{key}={text}" for key, text in outcome.items())
        self._replies.append(["response", f"name={name[:40]}", *words])


def _words(entry: Entry) -> list[str]:
    fields = (pair for pair in entry.to_dict().items() if pair[0] not in _UNSAID)
    # The long and the rarely needed come last, since a sketch may keep only the start.
    ordered = sorted(fields, key=lambda pair: pair[0] in ("t", "game_id", "fen"))
    return [entry.event.event_type, *(f"{key}={_text(value)}" for key, value in ordered)]


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _value(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
