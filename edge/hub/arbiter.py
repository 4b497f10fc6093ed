"""The arbiter's desk: orders from the page, the terminal and `tablesight hub WORDS`."""

import inspect
import json
import shlex
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, get_args, get_origin

from edge.commands import KINDS
from edge.errors import CommandError
from edge.hub import overview
from edge.hub.director import Director
from edge.hub.hall import Hall
from edge.hub.remote import Remote
from edge.inbox import MAX_BYTES
from edge.shapes import nearest

USAGE = {
    "status": "",
    "open": "[NAME [LICHESS_ROUND]]",
    "close": "",
    "pairings": "[FILE]",
    "result": "BOARD 1-0|0-1|1/2-1/2|*",
    "take": "TABLE|all",
    "seat": "TABLE BOARD",
    "forget": "TABLE",
    "help": "",
}


class Arbiter:
    def __init__(self, hall: Hall, director: Director, remote: Remote) -> None:
        self._hall, self._director, self._remote = hall, director, remote
        self._rows: tuple[int, list[dict[str, Any]]] = -1, []
        self._orders: dict[str, Callable[..., str]] = {
            "status": self._status,
            "open": director.open,
            "close": director.close,
            "pairings": director.pair,
            "result": self._result,
            "take": director.take,
            "seat": director.seat,
            "forget": director.forget,
            "help": _help,
        }

    @property
    def version(self) -> int:
        return self._hall.version

    def round(self) -> dict[str, Any]:
        with self._hall.lock:
            round_, problems = self._hall.round, filter(None, self._hall.problems.values())
            state = {"is_open": round_.is_open, "is_directed": round_.is_directed}
            return {"name": round_.name, **state, "problems": list(problems)}

    def tables(self) -> list[dict[str, Any]]:
        with self._hall.lock:
            if self._rows[0] != self.version:
                self._rows = self.version, overview.rows(self._hall)
            return self._rows[1]

    def open_round(self, name: str | None = None) -> Future[str]:
        return self._do(self._director.open, name)

    def close_round(self) -> Future[str]:
        return self._do(self._director.close)

    def enter_result(self, table: str, result: str) -> Future[str]:
        return self._do(self._result, table, result)

    def command(self, table: str, name: str, arguments: Mapping[str, object]) -> Future[str]:
        return self._do(self._command, table, name, arguments)

    def order(self, line: str) -> Future[str]:
        return self._do(self._order, line)

    def _do(self, act: Callable[..., str | Future[str]], *arguments: object) -> Future[str]:
        outcome: Future[str] = Future()
        try:
            with self._hall.lock:
                said = act(*arguments)
            if isinstance(said, Future):
                return said
            outcome.set_result(said)
        except CommandError as error:
            outcome.set_exception(error)
        return outcome

    def _order(self, line: str) -> str | Future[str]:
        try:
            name, *words = shlex.split(line[:MAX_BYTES]) or ["status"]
        except ValueError as error:
            raise CommandError("a quote is not closed") from error
        if name in self._orders:
            try:
                inspect.signature(self._orders[name]).bind(*words)
            except TypeError as error:
                raise CommandError(f"say: {name} {USAGE[name]}") from error
            return self._orders[name](*words)
        if name not in KINDS:
            hint = nearest(name[:40], [*USAGE, *KINDS])
            raise CommandError(f"there is no order {name[:40]!r}; {hint}")
        if not words or not all("=" in word for word in words[1:]):
            raise CommandError(f"say: {name} TABLE [KEY=VALUE...]")
        return self._command(words[0], name, dict(_argument(name, word) for word in words[1:]))

    def _command(self, where: str, name: str, arguments: Mapping[str, object]) -> Future[str]:
        return self._remote.send(self._director.table(where).name, name, arguments)

    def _result(self, where: str, result: str) -> str:
        said, round_ = self._director.result(where, result), self._hall.round
        number = self._director.number(where) if result != "*" else 0
        if key := round_.games.get(number):
            with suppress(CommandError):  # so that the table's own PGN has it too, if it listens
                arguments = {"result": round_.results[number], "game_id": key[1]}
                self._remote.send(key[0], "result", arguments)
        return said

    def _status(self) -> str:
        round_, rows = self.round(), self.tables()
        state = "open" if round_["is_open"] else "closed"
        online = sum(row["online"] for row in rows)
        head = f"Round {round_['name']} is {state}. Tables online: {online} of {len(rows)}."
        return "\n".join([head, *round_["problems"], *map(described, rows)])


def described(row: Mapping[str, Any]) -> str:
    players = f"{row['white']} - {row['black']}" if row["white"] else ""
    plies = f"ply {len(row['game']['moves'])}" if row["game"] else ""
    cells = (players, row["result"] or plies, *row["needs_arbiter"])
    link = "online " if row["online"] else "OFFLINE"
    head = f"{row['board'] or '-':>4}  {row['table'] or '-':12}  {link}"
    return "  ".join([head, *filter(None, cells)])


def _argument(command: str, word: str) -> tuple[str, object]:
    """Text is text wherever the command takes text."""
    key, _, text = word.partition("=")
    if key == "moves":
        return key, text.replace(",", " ").split()
    field = KINDS[command].__dataclass_fields__.get(key)
    with suppress(ValueError, RecursionError):
        if field and not _is_text(field.type):
            return key, json.loads(text)
    return key, text


def _is_text(kind: object) -> bool:
    return kind is str or (get_origin(kind) is not tuple and any(map(_is_text, get_args(kind))))


def _help() -> str:
    own = [f"{name} {usage}".strip() for name, usage in USAGE.items()]
    others = ", ".join(name for name in KINDS if name not in USAGE)
    return "\n".join([*own, f"COMMAND TABLE [KEY=VALUE...], for any of: {others}"])
