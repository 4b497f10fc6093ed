"""What an arbiter does to the round. Each act gives a sentence, or raises CommandError."""

import re
from dataclasses import replace
from pathlib import Path

from edge.commands import one_line
from edge.errors import CommandError, InputError
from edge.hub import pairings
from edge.hub.hall import Hall
from edge.hub.pairings import Pairing, round_label
from edge.hub.round import Round
from edge.hub.table import Table
from edge.storage import write_whole

_RESULTS = {"1-0": "1-0", "0-1": "0-1", "*": "*"}
_RESULTS |= dict.fromkeys(("1/2-1/2", "1/2", "½-½", "draw"), "1/2-1/2")


class Director:
    """Hold the hall's lock."""

    def __init__(
        self, hall: Hall, pairings_file: Path | None, archive: Path, can_push: bool
    ) -> None:
        self._hall, self._file, self._archive = hall, pairings_file, archive
        self._can_push = can_push

    def begin(self, name: str | None, is_open: bool) -> None:
        """As the hub starts. A round that has games goes on, unless another is named."""
        before = self._hall.round
        if before.has_begun and round_label(name or before.name) == before.name:
            if self._file and not before.numbers:
                self.pair()
            return
        found = self._read()
        name = round_label(one_line(name or (found and found[0].round) or "1"))
        made = Round(name, self._of_round(found, name), is_open, has_begun=is_open)
        self._change_to(replace(made, seats=before.seats))

    def open(self, name: str | None = None, broadcast_round: str | None = None) -> str:
        before = self._hall.round
        if before.is_open and before.is_directed:
            raise CommandError(f"round {before.name} is open; close it first")
        if broadcast_round and not re.fullmatch(r"[A-Za-z0-9]{8}", broadcast_round):
            raise CommandError("a Lichess round's id is 8 letters and digits")
        if broadcast_round and not self._can_push:
            raise CommandError("start the hub with LICHESS_TOKEN to push a round")
        is_over = before.has_begun and not before.is_open
        if not name and is_over and not before.name.isdecimal():
            raise CommandError("name the round to open")
        name = name or (str(int(before.name) + 1) if is_over else before.name)
        name = round_label(one_line(name[:80]))
        if name == before.name and is_over:
            made, remark = replace(before, is_open=True, is_directed=True), " again"
        else:
            paired = self._of_round(self._read(), name)
            made = Round(name, paired, is_directed=True, seats=before.seats)
            made.id = before.id if name == before.name else made.id
            remark = f", with {len(paired)} pairings" if paired else ""
            if paired and paired == before.pairings and name != before.name:
                remark += ", the same as before; if that is wrong, mend the file and say: pairings"
        made.broadcast_round = broadcast_round or before.broadcast_round
        if before.is_open and name == before.name and before.numbers:
            remark += f". Warm-ups left out: {len(before.numbers)}. If they were real: take all"
        self._change_to(made)
        return f"Round {name} is open{remark}."

    def close(self) -> str:
        round_ = self._hall.round
        if not round_.is_open:
            raise CommandError("no round is open")
        self._hall.rearrange(replace(round_, is_open=False))
        self.save_pgn()
        boards = self._hall.boards(self._hall.numbers())
        left = [str(each.number) for each in boards if each.score.result in (None, "*")]
        remark = f" Boards with no result: {', '.join(left)}." if left else ""
        return f"Round {round_.name} is closed.{remark}"

    def pair(self, file: str | None = None) -> str:
        if not (path := Path(file) if file else self._file):
            raise CommandError("name the pairings file")
        paired = self._of_round(self._read(path), self._hall.round.name)
        self._file, round_ = path, replace(self._hall.round, pairings=paired)
        # Each table's first game goes to the board that is now meant for it.
        before, round_.numbers, tables = round_.numbers, {}, list(self._hall.tables)
        homes = {*round_.paired, *map(round_.home, tables)}
        for key, number in before.items():
            places = round_.home(key[0]), None if number in homes else number
            free = (each for each in places if each and each not in round_.numbers.values())
            round_.numbers[key] = next(free, None) or round_.spare_number(tables, before.values())
        self._hall.rearrange(round_)
        return f"Round {round_.name} has {len(paired)} pairings."

    def result(self, where: str, result: str) -> str:
        """`*` takes it back."""
        round_, number = self._hall.round, self.number(where)
        if result not in _RESULTS:
            raise CommandError("a result is 1-0, 0-1, 1/2-1/2 or *")
        round_.results[number] = _RESULTS[result]
        if result == "*" and number not in round_.numbers.values():
            del round_.results[number]
        self._hall.rearrange(round_)
        if not round_.is_open:
            self.save_pgn()
        return f"Board {number}: {_RESULTS[result]}."

    def take(self, where: str) -> str:
        """Puts a table's latest game on its board."""
        round_, taken = self._hall.round, 0
        for table in self._hall.tables.values() if where == "all" else [self.table(where)]:
            home, score = round_.home(table.name), table.latest and table.latest.score
            is_welcome = home not in round_.games and (home in round_.paired or not round_.paired)
            if score and not score.is_blank and (where != "all" or is_welcome):
                key = table.name, score.id
                earlier = (n for (name, _), n in round_.numbers.items() if name == table.name)
                number = home or next(earlier, None) or round_.spare_number([*self._hall.tables])
                round_.put(key, number)
                taken += 1
        if not taken:
            raise CommandError("there is no game to take")
        self._hall.rearrange(round_)
        return f"Games taken into round {round_.name}: {taken}."

    def seat(self, name: str, board: str) -> str:
        """For this round and those to come."""
        round_, table = self._hall.round, self.table(name)
        if not (board.isdecimal() and (number := pairings.number_in(board))):
            raise CommandError("give the board as a number from 1 to 9999")
        round_.seats = {each: n for each, n in round_.seats.items() if n != number}
        round_.seats[table.name] = number
        if key := next((key for key in round_.numbers if key[0] == table.name), None):
            round_.put(key, number)
        self._hall.rearrange(round_)
        return f"{table.name} is board {number}."

    def forget(self, name: str) -> str:
        table = self.table(name)
        if any(each == table.name for each, _ in self._hall.round.numbers):
            raise CommandError(f"{table.name} has a game in this round")
        self._hall.forget(table)
        return f"{table.name} is forgotten until it is heard again."

    def table(self, where: str) -> Table:
        """By its name, or by its board."""
        hall = self._hall
        if where in hall.tables:
            return hall.tables[where]
        if number := where.isdecimal() and pairings.number_in(where):
            homed = (name for name in hall.tables if hall.round.home(name) == number)
            if name := hall.round.games.get(number, [next(homed, None)])[0]:
                return hall.tables[name]
        raise CommandError(f"no table or board {one_line(where[:64])} has been heard from")

    def number(self, where: str) -> int:
        """A board's own, or that of a table's latest game in the round."""
        round_ = self._hall.round
        if where.isdecimal() and (number := pairings.number_in(where)) in self._hall.numbers():
            return number or 0
        played = [number for (name, _), number in round_.numbers.items() if name == where]
        home = round_.home(where)
        if played or (home and (home in round_.paired or where in self._hall.tables)):
            return played[-1] if played else home or 0
        raise CommandError(f"there is no board {one_line(where[:64])} in round {round_.name}")

    def _change_to(self, made: Round) -> None:
        self.save_pgn()
        under_way = {key for key, score in self._hall.scores().items() if not score.is_blank}
        made.warm_ups = under_way - set(made.numbers)
        self._hall.rearrange(made)

    def save_pgn(self) -> None:
        """What came before the arbiter's `open` has a file of its own: it may have been real."""
        round_, hall = self._hall.round, self._hall
        name = re.sub(r"\W", "_", round_.name[:40], flags=re.ASCII)
        path = self._archive / f"round-{name}-{round_.id}{'' if round_.is_directed else '-all'}.pgn"
        try:
            if round_.numbers or round_.results:
                write_whole(path, "\n".join(b.pgn for b in hall.boards(hall.numbers())).encode())
            hall.report("archive", "")
        except OSError as error:
            hall.report("archive", f"Cannot save {path}: {error.strerror}.")

    def _read(self, path: Path | None = None) -> list[Pairing]:
        try:
            return pairings.read(path) if (path := path or self._file) else []
        except InputError as error:
            raise CommandError(str(error)) from error

    def _of_round(self, found: list[Pairing], name: str) -> tuple[Pairing, ...]:
        own = tuple(each for each in found if each.round in (None, name))
        if found and not own:
            rounds = ", ".join(dict.fromkeys(str(each.round) for each in found))
            raise CommandError(f"the pairings are for round {rounds}, not for round {name}")
        return own
